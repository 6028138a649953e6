import { setFlagsFromString } from "node:v8";
import { beforeLargeInput } from "../../large-input.ts";

/**
 * On a large plan, V8 spends longer on optimising our code than on running it, on threads that compete with ours.
 * Without inlining it takes half as long, and a process that soon ends is no slower for it.
 */
export function tuneForShortRun(): void {
  if (!process.versions.bun) beforeLargeInput(() => setFlagsFromString("--no-turbo-inlining"));
}
