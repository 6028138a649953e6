/** Everything that commands print goes through here: in colour for a terminal, plain for a pipe. */
import { fstatSync, writeSync } from "node:fs";
import { styleText } from "node:util";
import { errorCode } from "../error.ts";
import type { Env } from "../machine.ts";

export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";

export interface Output {
  /** Whether colours and bars are wanted. */
  readonly rich: boolean;
  /** Makes text harmless, and styles it for a terminal. */
  paint(style: Style | undefined, text: string): string;
  /** A progress bar and a space, or nothing in a pipe. */
  bar(done: number, total: number, width?: number): string;
}

const STDOUT = 1;
/** Control characters, line separators, the marks that reorder text, and the tags that hide it. */
const UNSAFE = /[^\n -~\u00a0-\u2027\u202f-\u2065\u206a-\u{dffff}]/gu;

export function output(env: Env, rich = wantsColour(env)): Output {
  const paint = (style: Style | undefined, text: string) =>
    rich && style ? styleText(style, harmless(text), { validateStream: false }) : harmless(text);
  return {
    rich,
    paint,
    bar(done, total, width = 20) {
      const filled = total > 0 ? Math.floor((done / total) * width) : 0;
      return rich ? `${paint("green", "█".repeat(filled))}${paint("dim", "░".repeat(width - filled))} ` : "";
    },
  };
}

/** Spells out the characters that a terminal would act on. */
export function harmless(text: string): string {
  return text.replace(UNSAFE, (unsafe) =>
    unsafe
      .split("")
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
      .join(""),
  );
}

/** Prints text, which may hold anything that a user wrote. */
export function print(text: string): void {
  printPainted([harmless(text)]);
}

/** The escapes that `harmless` writes are JSON's own, so the value stays the same. */
export function printJson(value: unknown): void {
  print(JSON.stringify(value, undefined, 2));
}

/** Prints lines in which users' text has been through `paint`. */
export function printPainted(lines: readonly string[]): void {
  let rest = Buffer.from(`${lines.join("\n")}\n`);
  try {
    // Setting up `process.stdout` for a pipe takes longer than most commands do.
    while (!isTerminal() && rest.length > 0) rest = rest.subarray(writeSync(STDOUT, rest));
  } catch (error) {
    if (errorCode(error) === "EPIPE") return;
    if (errorCode(error) !== "EAGAIN") throw error;
  }
  if (rest.length > 0) process.stdout.on("error", ignoreClosedPipe).write(rest);
}

function ignoreClosedPipe(error: Error): void {
  if (errorCode(error) !== "EPIPE") throw error;
}

function wantsColour(env: Env): boolean {
  if (env.FORCE_COLOR) return env.FORCE_COLOR !== "0";
  return !env.NO_COLOR && env.TERM !== "dumb" && isTerminal();
}

export function isTerminal(): boolean {
  return fstatSync(STDOUT).isCharacterDevice() && process.stdout.isTTY === true;
}
