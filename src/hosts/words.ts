/** Tells what a person typed from all else that a host passes off as theirs. */
import type { Occurrence } from "../session/event.ts";
import { items, type Payload, text } from "./payload.ts";

/** A stop hook's reason, which some hosts send back as a prompt though it belongs to the same turn. */
const FEEDBACK = /^(Stop hook feedback:|plankeep's gate)/;
/** What an editor puts in front of a prompt: the open file, or the selection, which may hold the closing tag. */
const EDITOR_CONTEXT = /^<ide_[\s\S]*<\/ide_\w+>/;
/** Notifications and other agents' messages come in tags, and may be queued behind a typed prompt. */
const TAGGED = /^<[a-z][\w-]*[_-][a-z]+[\s>]|<[\w-]{1,30}[_-](notification|message|reminder)[\s>]/;
/** Our typed commands, under any host's name for them, and the skill. */
const OUR_COMMAND = /^[/$](?:(?:plankeep[:\s-])?(plan|rule|status|approve)|plankeep)(?:\s+|$)/;

export function promptOf(prompt: unknown): Occurrence {
  return FEEDBACK.test(String(prompt)) ? { kind: "working" } : { kind: "prompt", words: wordsIn(prompt) };
}

/** For a prompt of which the host cannot tell who wrote it. */
export function doubtfulPromptOf(prompt: unknown): Occurrence {
  const occurrence = promptOf(prompt);
  return occurrence.kind === "prompt" ? { ...occurrence, isDoubtful: true } : occurrence;
}

export function wordsIn(prompt: unknown): string | undefined {
  const typed = (text(prompt) ?? "").trim().replace(EDITOR_CONTEXT, "").trim();
  const [command = "", name] = OUR_COMMAND.exec(typed) ?? [];
  // An approval's code must never reach the model.
  if (name === "approve" || name === "status" || TAGGED.test(typed)) return undefined;
  return text(typed.slice(command.length));
}

/** The replies that are none of the question's options. Those the model wrote, and the person only picked. */
export function unpicked({ options }: Payload, replies: readonly unknown[]): string[] {
  const picks = items(options).map(({ label }) => lettersOf(String(label)));
  return replies.flatMap((reply) => text(reply) ?? []).filter((reply) => !picks.includes(lettersOf(reply)));
}

export function answerOf(typed: readonly string[]): Occurrence {
  return typed.length > 0 ? { kind: "answer", words: typed.join("\n") } : { kind: "working" };
}

/** A host may tidy a label before it shows it. */
function lettersOf(label: string): string {
  return label.replace(/\(recommended\)|[\s\p{P}\p{C}]/giu, "").toLowerCase();
}
