import type { Block, Span } from "../../markdown/blocks.ts";
import type { Check } from "../model.ts";
import { fieldOf } from "./fields.ts";
import { isName } from "./words.ts";

export interface CheckLine extends Check {
  readonly line: Span;
  readonly commandSpan: Span;
  /** The stored result with the space before it, or the empty place for one. */
  readonly resultSpan: Span;
}

const CODE = /^(`{1,9})(?!`)(.+?)(?<!`)\1(?!`)/;
const RESULT =
  / {1,99}\((passed|failed) +(\d{4}-\d\d-\d\dT[\d:.]{5,12}Z)(?:, +(\d+) +files?)?(?:, +#([\w-]+))?(, +closed)?\)/;

export function checkOf(block: Block): CheckLine | undefined {
  const field = block.text[0] === "[" || !/check/i.test(block.text) ? undefined : fieldOf(block);
  if (!field || !isName(field.name, "check")) return undefined;
  const [code, , command] = CODE.exec(field.value.text) ?? [];
  if (!code || !command?.trim()) return undefined;
  const stored = RESULT.exec(field.value.text.slice(code.length));
  const resultSpan = { at: field.value.at + code.length + (stored?.index ?? 0), text: stored?.[0] ?? "" };
  const result = stored
    ? {
        passed: stored[1] === "passed",
        at: stored[2] as string,
        files: stored[3] ? Number(stored[3]) : undefined,
        fingerprint: stored[4],
        closed: stored[5] ? true : undefined,
      }
    : undefined;
  return {
    line: field.value,
    commandSpan: { at: field.value.at, text: code },
    command: command.trim(),
    result,
    resultSpan,
  };
}
