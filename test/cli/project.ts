import { execFileSync, spawn } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { BIN, scratch } from "../scratch.ts";

export const AGENT = { env: { CLAUDECODE: "1" } };
export const TWO_PHASES = [
  "new",
  "Add limits",
  "--phase",
  "Design: sketch; review",
  "--phase",
  "Build: store",
];

/** A scratch project with shorthands for running the built CLI. */
export function project(files = {}) {
  const made = scratch(files);
  // The search for the project ends here, whatever the folders above hold.
  mkdirSync(join(made.root, ".planning"), { recursive: true });
  const ok = (args, options) => {
    const { status, stdout, stderr } = made.run(args, options);
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    return stdout;
  };
  return {
    ...made,
    ok,
    json: (args = ["status"], options = {}) => JSON.parse(ok([...args, "--json"], options)),
    /** Gives the error's text. */
    refused(args, options = {}, exitCode = 1) {
      const { status, stderr } = made.run(args, options);
      expect(status, stderr).toBe(exitCode);
      return stderr;
    },
    start(args) {
      const child = spawn(process.execPath, [BIN, ...args], {
        cwd: made.root,
        env: made.env,
        stdio: "ignore",
      });
      return { child, exit: new Promise((resolve) => child.on("close", resolve)) };
    },
    git: (...args) =>
      execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
        cwd: made.root,
        env: made.env,
        stdio: "pipe",
      }),
  };
}
