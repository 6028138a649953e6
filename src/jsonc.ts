import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";

/** JSON as people write it, with comments and trailing commas. `undefined` when the text holds no value. */
export function parseJsonc(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return value;
  const line = text.slice(0, first.offset).split("\n").length;
  throw new SyntaxError(`${printParseErrorCode(first.error)} on line ${line}`);
}
