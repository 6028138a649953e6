/**
 * Hooks get a prompt with all that the host has added to it, a command as its expanded template, and a stop hook's
 * reason unmarked (0.72.0). The transcript has what was typed, but only after the hook, so the words come one event late.
 */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { bestEffort } from "../../error.ts";
import { keyOf } from "../../key.ts";
import type { Machine } from "../../machine.ts";
import type { Occurrence } from "../../session/event.ts";
import { extentOf } from "../../session/transcript.ts";
import { conversationFile, readRecord, removeRecord, writeRecord } from "../../state/records.ts";
import { rowsWith } from "../log.ts";
import { items, type Payload, text } from "../payload.ts";
import { doubtfulPromptOf, promptOf, wordsIn } from "../words.ts";

const START_CONTEXT = /^<hook_context>[\s\S]*<\/hook_context>/;
const MENTIONED_FILES = /\n--- Content from referenced files ---[\s\S]*/;
const OUR_COMMAND = /^<plankeep-command>[\s\S]*?<arguments>([\s\S]*)<\/arguments>/;
/** Enough of a prompt to find its row by. */
const OPENING = 200;

/** A start with no prompt yet, or a prompt whose row is still to be read. */
interface Awaited {
  readonly prompt?: {
    readonly from: number;
    readonly length: number;
    readonly key: string;
    /** No stop hook can have sent the first one after a start. */
    readonly isFirst: boolean;
  };
}

/** One of our commands, in a form from which `ownPart` can get back what the person added. */
export function template(body: string): string {
  return `<plankeep-command>\n${body.trim().replace("$ARGUMENTS", "<arguments>{{args}}</arguments>")}\n</plankeep-command>`;
}

export function noteStart(payload: Payload, machine: Machine): void {
  bestEffort(() => writeRecord<Awaited>(awaitedFile(payload, machine), {}));
}

export function notePrompt(payload: Payload, machine: Machine): Occurrence {
  const [prompt, file] = [text(payload.prompt) ?? "", awaitedFile(payload, machine)];
  const isFirst = readRecord(file) !== undefined;
  removeRecord(file);
  const from = extentOf({ path: text(payload.transcript_path) })?.size;
  if (!from) return doubtfulPromptOf(ownPart(prompt));
  if (promptOf(prompt).kind !== "prompt") return { kind: "working" };
  const opening = prompt.slice(0, OPENING);
  writeRecord<Awaited>(file, { prompt: { from, length: opening.length, key: keyOf(opening), isFirst } });
  return { kind: "prompt" };
}

export function wordsOfLastPrompt(payload: Payload, machine: Machine): Occurrence[] {
  const [file, path] = [awaitedFile(payload, machine), text(payload.transcript_path)];
  const { prompt } = readRecord<Awaited>(file) ?? {};
  if (!prompt || !path) return [];
  removeRecord(file);
  const { from, length, key, isFirst } = prompt;
  const { rows } = rowsWith('"type":"user"', path, from, (extentOf({ path })?.size ?? 0) - from);
  // A compaction logs the history again, with less detail.
  const matches = rows.filter(({ content }) => keyOf(textOf(content).slice(0, length)) === key);
  const row = matches.findLast(({ displayContent }) => displayContent) ?? matches[0];
  if (!row) return [];
  // `displayContent` is there where the model was sent something else than the person saw.
  const said = row.displayContent ? textOf(row.displayContent) : textOf(items(row.content).slice(0, 1));
  const words = (row.displayContent || isFirst || isInHistory(path, said)) && wordsIn(ownPart(said));
  return words ? [{ kind: "answer", words }] : [];
}

/** The terminal keeps what is typed in it, for its up arrow. */
function isInHistory(transcript: string, prompt: string): boolean {
  const history = bestEffort(() => readFileSync(join(transcript, "../../logs.json"), "utf8"));
  return history?.includes(JSON.stringify(prompt.trim())) ?? false;
}

function ownPart(prompt: string): string {
  const own = prompt.replace(MENTIONED_FILES, "").replace(START_CONTEXT, "").trim();
  return OUR_COMMAND.exec(own)?.[1] ?? own;
}

function textOf(parts: unknown): string {
  return items(parts)
    .map((part) => text(part.text) ?? "")
    .join("");
}

function awaitedFile({ session_id }: Payload, machine: Machine): string {
  return conversationFile(machine, String(session_id), "prompt");
}
