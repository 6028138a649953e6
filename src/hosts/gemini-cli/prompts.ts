/** Hooks get a prompt with all that the host has added to it, and a command as its expanded template (0.72.0). */
import type { Occurrence } from "../../session/event.ts";
import { text } from "../payload.ts";
import { promptOf } from "../words.ts";

const START_CONTEXT = /^<hook_context>[\s\S]*<\/hook_context>/;
const MENTIONED_FILES = /\n--- Content from referenced files ---[\s\S]*/;
const OUR_COMMAND = /^<plankeep-command>[\s\S]*?<arguments>([\s\S]*)<\/arguments>/;

/** One of our commands, in a form from which `typedPrompt` can get back what the person added. */
export function template(body: string): string {
  return `<plankeep-command>\n${body.trim().replace("$ARGUMENTS", "<arguments>{{args}}</arguments>")}\n</plankeep-command>`;
}

export function typedPrompt(prompt: unknown): Occurrence {
  const own = (text(prompt) ?? "").replace(MENTIONED_FILES, "").replace(START_CONTEXT, "").trim();
  return promptOf(OUR_COMMAND.exec(own)?.[1] ?? own);
}
