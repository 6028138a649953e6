/** The user's words: what they typed, kept in private state. They are safe to repeat whatever the agent has read. */
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Machine } from "../machine.ts";
import type { Place } from "../plan/files/project.ts";
import { withoutSecrets } from "../secrets.ts";
import { replace } from "../state/disk.ts";
import { ownerDir, readRecord, recordFile, shelfDir, writeRecord } from "../state/records.ts";

/** No host shows what was pasted, and few people type more than this many characters. */
const LONGEST_TYPED = 1000;
const OPENING = 300;
const MOST_KEPT = 200;
const MOST_KEPT_CHARACTERS = 32_000;
const FENCED = /^[ \t]*(```|~~~|""")[\s\S]*?(?:^[ \t]*\1.*$|(?![\s\S]))|```[\s\S]*?(?:```|(?![\s\S]))/gm;
const QUOTED = /^[ \t]*>.*$|<([a-z][\w-]*)[^<>\n]*>\n[\s\S]*?(?:<\/\1>|(?![\s\S]))/gm;

/** A conversation's id, or a plan that turns have worked on. */
type Owner = string | Place;

/** The part of a prompt that the person surely typed, without its secrets. */
export function typedPart(prompt: string): string {
  const head = prompt
    .trimStart()
    .slice(0, 8 * LONGEST_TYPED)
    .replace(/\r\n?/g, "\n");
  const own = withoutSecrets(head).replace(FENCED, "").replace(QUOTED, "").trim();
  if (prompt.length <= LONGEST_TYPED) return own.replace(/\n\s*\n/g, "\n");
  const [line = ""] = own.split("\n", 1);
  const opening =
    line.length > OPENING
      ? line.slice(0, OPENING).replace(/(?<=[.!?:。！？：])[^.!?:。！？：]*$|[\ud800-\udbff]$/, "")
      : line;
  return opening && `${opening} …`;
}

/** Oldest first. */
export function readWords(machine: Machine, owner: Owner): readonly string[] {
  const words = readRecord<{ words: unknown }>(wordsFile(machine, owner))?.words;
  return Array.isArray(words) ? words : [];
}

/** Keeps the first, which is the request, and then as many of the newest as the limits allow. */
export function addWords(machine: Machine, owner: Owner, added: readonly string[]): void {
  if (added.length === 0) return;
  const [first = "", ...later] = [...readWords(machine, owner), ...added];
  let room = MOST_KEPT_CHARACTERS;
  const newest = [...new Set(later.reverse())].slice(0, MOST_KEPT - 1).filter((text) => {
    room -= text.length;
    return room >= 0 && text !== first;
  });
  writeRecord(wordsFile(machine, owner), { words: [first, ...newest.reverse()] });
}

export function dropWords(machine: Machine, owner: Owner, dropped: readonly string[]): void {
  const words = readWords(machine, owner);
  const kept = words.filter((text) => !dropped.includes(text));
  if (kept.length < words.length) writeRecord(wordsFile(machine, owner), { words: kept });
}

/** Where a plan that the user accepted waits to be imported. No part of the path is an agent's wording. */
export function acceptedPlanFile(machine: Machine, conversation: string): string {
  return join(ownerDir(machine, "words", conversation), "accepted-plan.md");
}

export function keepAcceptedPlan(machine: Machine, conversation: string, markdown: string): void {
  replace(acceptedPlanFile(machine, conversation), markdown);
}

/** Erases the words that are kept with one plan, or all of them. */
export function forgetWords(machine: Machine, place?: Place): void {
  const dir = place ? ownerDir(machine, "words", place.file) : shelfDir(machine, "words");
  rmSync(dir, { recursive: true, force: true });
}

function wordsFile(machine: Machine, owner: Owner): string {
  return recordFile(machine, "words", typeof owner === "string" ? owner : owner.file);
}
