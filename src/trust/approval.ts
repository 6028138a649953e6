import { randomBytes, scryptSync } from "node:crypto";
import { bestEffort } from "../error.ts";
import type { Machine } from "../machine.ts";
import { importPlan } from "../plan/editing/import.ts";
import { renderPlan } from "../plan/editing/template.ts";
import type { Place } from "../plan/files/project.ts";
import { type Entry, readPlan } from "../plan/reading/entries.ts";
import { readRecord, recordFile, removeRecord, writeRecord } from "../state/records.ts";
import { visible } from "../visible.ts";
import { contentKey } from "./content.ts";
import { documentsOf } from "./documents.ts";
import { labelEntries } from "./evidence.ts";
import { addLabels } from "./labels.ts";
import { markFile } from "./marks.ts";

export const OFFER_MINUTES = 15;
const CODE_ALPHABET = "abcdefghjkmnpqrstvwxyz0123456789";
const CODE_LENGTH = 8;

interface Offer {
  readonly file: string;
  readonly keys: readonly string[];
  readonly madeAt: number;
  readonly salt: string;
  /** A sandboxed agent can read our state, so the code is kept only as a slow hash. */
  readonly proof: string;
}

/** Releases exactly these entries. Text that has changed since it was shown has another key. */
export function approve(machine: Machine, place: Place, shown: readonly Entry[]): void {
  release(machine, place, shown.map(contentKey));
}

/** Trusts a plan that the person accepted, whether it is imported or copied. Gives its title. */
export function acceptPlan(machine: Machine, root: string, markdown: string): string {
  const imported = importPlan(markdown);
  const entries = [markdown, renderPlan(imported)].flatMap((text) => readPlan(text).entries);
  addLabels(machine, root, "trusted", entries.map(contentKey));
  return imported.goal;
}

/** Gives a one-time code that releases these entries, in this conversation. */
export function offer(machine: Machine, conversation: string, place: Place, shown: readonly Entry[]): string {
  const code = Array.from(
    randomBytes(CODE_LENGTH),
    (byte) => CODE_ALPHABET[byte % CODE_ALPHABET.length],
  ).join("");
  const salt = randomBytes(16).toString("base64url");
  writeRecord<Offer>(offerFile(machine, conversation), {
    file: place.file,
    keys: shown.map(contentKey),
    madeAt: machine.now(),
    salt,
    proof: proofOf(code, salt),
  });
  return code;
}

/** Right or wrong, one try uses the offer up. */
export function redeem(machine: Machine, conversation: string, place: Place, code: string): boolean {
  const made = readRecord<Offer>(offerFile(machine, conversation));
  removeRecord(offerFile(machine, conversation));
  if (made?.file !== place.file || Math.abs(machine.now() - made.madeAt) > OFFER_MINUTES * 60_000)
    return false;
  if (proofOf(code.toLowerCase(), made.salt) !== made.proof) return false;
  release(machine, place, made.keys);
  return true;
}

/** An entry as the person must see it, with nothing hidden in it. */
export function showEntry({ role, id, text }: Entry): string {
  return `${id ? `${role} ${visible(id)}` : role}: ${visible(text)}`;
}

function release(machine: Machine, place: Place, keys: readonly string[]): void {
  addLabels(machine, place.root, "trusted", keys);
  // A mark that cannot be taken off holds the text only on other machines.
  for (const document of documentsOf(place))
    bestEffort(() => markFile(place, document, labelEntries(machine, place, document)));
}

function offerFile(machine: Machine, conversation: string): string {
  return recordFile(machine, "conversation", conversation, "offer");
}

function proofOf(code: string, salt: string): string {
  return scryptSync(code, salt, 24).toString("base64url");
}
