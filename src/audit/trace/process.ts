import { posix } from "node:path";
import type { Spot } from "../report.ts";
import { type Cargo, carrying, followedBy, NOTHING, type Value } from "./value.ts";

/** Paths that start with this lie in the audited tree. All others lie in the user's project or home. */
export const TREE = "/@tree/";

export type Language = "shell" | "javascript" | "python";

/** Program text: a file of the tree, or a command written inside another file. */
export interface Code {
  readonly text: string;
  readonly path?: string;
  spot(offset: number): Spot;
}

export interface Setting {
  /** Where the hook is declared. */
  readonly at: Spot;
  readonly event: string;
  /** The folder of the plugin or project, and that of the skill. */
  readonly root: string;
  readonly skill?: string | undefined;
}

export interface Output {
  readonly out: Value;
  readonly err: Value;
}

export interface Input {
  readonly args: readonly Value[];
  readonly stdin: Value;
  env(name: string): Value;
}

/** What the readers of each language ask of the trace that they are part of. */
export interface System {
  /** The host's name for the event being handled. */
  readonly event: string;
  /**
   * Whether a text is the event's name or part of the hook's command. Only such a text is sure to be there:
   * any other may share its variable with "nothing", which values do not record.
   */
  isGiven(text: string): boolean;
  /** Follows a program, whose name is the first argument. */
  launch(input: Input, at: Spot): Output;
  follow(language: Language, code: Code, input: Input): Output;
  /** The script that a path means, wherever the author expects it to be installed. */
  locate(path: Value): Code | undefined;
  open(path: string): Code | undefined;
  /** Whether the tree has a Python file or folder of this name. */
  hasPackage(name: string): boolean;
  /** Leaves one gap for a package from elsewhere, however many files import it. */
  usesPackage(name: string, at: Spot): void;
  wrote(path: Value, content: Value, at: Spot): void;
  exited(status: Value): void;
  /** Leaves a gap in the report, and stands in for the output of what was not followed. */
  unfollowed(at: Spot, reason: string): Output;
  parse<T>(language: Language, code: Code, parser: (text: string, path?: string) => T): T;
  /** Counts a step, and tells whether the trace may go on. */
  step(): boolean;
  readonly steps: number;
}

export const SILENCE: Output = { out: NOTHING, err: NOTHING };

export const printing = (out: Value): Output => ({ out, err: NOTHING });

export function inTurn(outputs: readonly Output[]): Output {
  return outputs.reduce((a, b) => {
    if (a === SILENCE || b === SILENCE) return a === SILENCE ? b : a;
    return { out: followedBy(a.out, b.out), err: followedBy(a.err, b.err) };
  }, SILENCE);
}

export function contentOf(path: Value, at: Spot): Value {
  const paths = path.texts.filter((text) => text !== "" && !text.startsWith("/dev/"));
  return carrying(paths.map((text): Cargo => ({ kind: "file", name: posix.normalize(text), at })));
}

export const inline = (text: string, at: Spot): Code => ({ text, spot: () => at });

/** A table whose rows each stand for several names, separated by spaces. */
export function byName<T>(rows: readonly (readonly [names: string, value: T])[]): ReadonlyMap<string, T> {
  return new Map(rows.flatMap(([names, value]) => names.split(" ").map((name) => [name, value] as const)));
}
