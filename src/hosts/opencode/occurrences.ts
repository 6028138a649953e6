import type { Occurrence } from "../../session/event.ts";
import { fields, items, text } from "../payload.ts";
import { answerOf, promptOf, unpicked } from "../words.ts";
import type { Command, Part, ToolResult, ToolUse } from "./api.ts";

/** A command's message holds its expanded template, so its words are what was typed to run it. */
export function messageOf(
  parts: readonly Part[],
  command: Command | undefined,
  isFromPlugin?: (message: string) => boolean,
): Occurrence {
  const own = parts.filter((part) => !part.synthetic);
  if (!command && own.length === 0) return { kind: "working" };
  const prefix = command ? `/${command.command} ` : "";
  const said = command?.arguments ?? own.flatMap((part) => text(part.text) ?? []).join("\n");
  return isFromPlugin?.(prefix + said) ? { kind: "prompt" } : promptOf(prefix + unquoted(said));
}

export function outcomeOf({ tool, args }: ToolUse, result: ToolResult | undefined): Occurrence {
  const { command, questions } = fields(args);
  const { exit, answers } = fields(result?.metadata);
  if (tool === "bash" && typeof command === "string" && typeof exit === "number") {
    return { kind: "result", command, failed: exit !== 0, output: result?.output };
  }
  if (tool !== "question") return { kind: "working" };
  const replies = items(answers).map((picks) => Object.values(picks));
  return answerOf(items(questions).flatMap((question, index) => unpicked(question, replies[index] ?? [])));
}

/** `run` puts an argument that has spaces in quotes (1.19.5). */
function unquoted(prompt: string): string {
  const isQuoted = prompt.startsWith('"') && prompt.endsWith('"') && !/(?<!\\)"/.test(prompt.slice(1, -1));
  return isQuoted ? prompt.slice(1, -1).replaceAll('\\"', '"') : prompt;
}
