import type { Env } from "../machine.ts";

export interface ToolUse {
  readonly tool: string;
  /** The call's arguments, as JSON. */
  readonly input: string;
  readonly result?: string;
}

/** One thing that an agent did: a call, or words to the user. */
export type Act = ToolUse | { readonly said: string };

/** The ways in which a conversation loses its past without the host being started again. */
export type Reset = "compact" | "clear";

/** What a host's output tells of one prompt. A figure that the host does not report is absent, never zero. */
export interface Transcript {
  readonly reply: string;
  readonly acts: readonly Act[];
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
  readonly dialogue?: Dialogue;
  /** The file that makes a folder a plugin, and the arguments that load one. */
  readonly plugin?: { readonly manifest: string; args(dir: string): string[] };
  /** How to point a host that speaks the Messages API at a server which may take hours to answer. */
  readonly relay?: { readonly args: readonly string[]; env(url: string): Env };
}

/** How to give one process several prompts. `read` then gives tokens and cost as totals since the last clear. */
export interface Dialogue {
  readonly args: readonly string[];
  /** The line of input that carries what a person would type. */
  message(text: string): string;
  endsTurn(line: string): boolean;
  /** What to type, and text in the output that proves that it took effect. */
  readonly resets: Readonly<Record<Reset, { readonly command: string; readonly proof: string }>>;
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
