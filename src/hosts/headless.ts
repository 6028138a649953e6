import type { Env } from "../machine.ts";

export interface ToolUse {
  readonly tool: string;
  /** The call's arguments, as JSON. */
  readonly input: string;
}

/** What a host's output tells of one run. A figure that the host does not report is absent, never zero. */
export interface Transcript {
  readonly reply: string;
  readonly toolUses: readonly ToolUse[];
  /** Input and output together, cached input included. */
  readonly tokens?: number;
  readonly costUsd?: number;
  readonly model?: string;
  /** Why the run did not complete. A host can fail and still exit 0. */
  readonly failure?: string;
}

/** How to give a host one prompt, on stdin, with nobody there to answer questions. */
export interface Headless {
  args(model: string | undefined, env: Env): string[];
  /** The credential and endpoint variables to pass through. `*` matches any characters. */
  variables(model: string | undefined): string[];
  /** Switches that keep the host from updating itself or reporting home. */
  readonly env: Readonly<Record<string, string>>;
  read(stdout: string): Transcript;
}

export function modelArgs(model: string | undefined): string[] {
  return model ? ["--model", model] : [];
}

export function jsonLines<Event>(stdout: string): Event[] {
  return stdout.split("\n").flatMap((line) => {
    try {
      return line.startsWith("{") ? [JSON.parse(line)] : [];
    } catch {
      // A host that is stopped mid-write leaves half a line.
      return [];
    }
  });
}

/** The sum of the figures that are known, or `undefined` when none is. */
export function total(figures: readonly (number | undefined)[]): number | undefined {
  const known = figures.filter((figure) => figure !== undefined);
  return known.length > 0 ? known.reduce((sum, figure) => sum + figure) : undefined;
}
