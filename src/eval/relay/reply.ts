// What an answering agent types. Commands and files go in as they are, since JSON's escapes cost tokens and cause slips.
import * as v from "valibot";
import { bestEffort } from "../../error.ts";
import type { Reply, Tool } from "./messages.ts";

const CALL_LINE = /^@call[ \t]+(\S+)[ \t]*(.*)(?:\r?\n|$)/m;

/** A reply that was not sent, with the reason to give its author. */
export class Refusal extends Error {}

export function parseReply(typed: string, tools: readonly Tool[]): Reply {
  const [text = "", ...rest] = typed.split(CALL_LINE);
  const calls = Array.from({ length: rest.length / 3 }, (_, nth) => {
    const [name = "", json = "", body = ""] = rest.slice(nth * 3);
    return { name, input: inputOf(toolNamed(name, tools), json.trim(), body) };
  });
  if (!text.trim() && calls.length === 0) throw new Refusal("The reply is empty.");
  return { text: text.trim(), calls };
}

function toolNamed(name: string, tools: readonly Tool[]): Tool {
  const tool = tools.find((each) => each.name === name);
  if (tool) return tool;
  throw new Refusal(
    `There is no tool ${name}. There are: ${tools.map((each) => each.name).join(", ") || "none"}.`,
  );
}

/** The lines under a call are its first required argument that the JSON leaves out. */
function inputOf({ name, input_schema }: Tool, json: string, body: string): object {
  const given = bestEffort(() => v.parse(v.record(v.string(), v.unknown()), JSON.parse(json || "{}")));
  if (!given) throw new Refusal(`What follows "@call ${name}" on its line is not a JSON object.`);
  const [open, ...missing] = input_schema?.required?.filter((key) => !(key in given)) ?? [];
  const lines = body.replace(/(\r?\n)+$/, "");
  if (!open && lines.trim()) throw new Refusal(`${name} has no argument left for the lines under its call.`);
  if (!open) return given;
  if (!lines.trim()) throw new Refusal(`${name} needs ${[open, ...missing].join(", ")}.`);
  if (missing.length > 0)
    throw new Refusal(`${name} needs all but one of ${[open, ...missing].join(", ")} as JSON on its line.`);
  return { ...given, [open]: lines.includes("\n") ? `${lines}\n` : lines };
}
