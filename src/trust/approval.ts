import { randomBytes, scryptSync } from "node:crypto";
import type { Machine } from "../machine.ts";
import type { Place } from "../plan/files/project.ts";
import {
  claimRecord,
  conversationFile,
  planFile,
  readRecord,
  removeRecord,
  replaceRecord,
} from "../state/store.ts";
import { visible } from "../visible.ts";
import { type Field, fieldHash } from "./fields.ts";
import { readLedger, writeLedger } from "./ledger.ts";

const TOLD_OF_HELD_TEXT = "told";
const OFFER = "offer";
export const OFFER_MINUTES = 15;
const CODE_ALPHABET = "abcdefghjkmnpqrstvwxyz0123456789";
const CODE_LENGTH = 8;

interface Offer {
  readonly dir: string;
  readonly hashes: readonly string[];
  readonly expires: number;
  readonly salt: string;
  /** A sandboxed agent can read our state, so the code is kept only as a slow hash. */
  readonly proof: string;
}

/** Releases exactly these fields. Text that has changed since it was shown hashes differently. */
export function approve(machine: Machine, place: Place, shown: readonly Field[]): void {
  release(machine, place, shown.map(fieldHash));
}

/** Gives a one-time code that releases these fields, in this conversation. */
export function offer(machine: Machine, conversation: string, place: Place, shown: readonly Field[]): string {
  const code = Array.from(
    randomBytes(CODE_LENGTH),
    (byte) => CODE_ALPHABET[byte % CODE_ALPHABET.length],
  ).join("");
  const salt = randomBytes(16).toString("base64url");
  replaceRecord<Offer>(conversationFile(machine, conversation, OFFER), {
    dir: place.dir,
    hashes: shown.map(fieldHash),
    expires: machine.now() + OFFER_MINUTES * 60_000,
    salt,
    proof: proofOf(code, salt),
  });
  return code;
}

/** Right or wrong, one try uses the offer up. */
export function redeem(machine: Machine, conversation: string, place: Place, code: string): boolean {
  const file = conversationFile(machine, conversation, OFFER);
  const made = readRecord<Offer>(file);
  removeRecord(file);
  if (made?.dir !== place.dir || made.expires < machine.now()) return false;
  if (proofOf(code.toLowerCase(), made.salt) !== made.proof) return false;
  release(machine, place, made.hashes);
  return true;
}

/** True once per batch of held text, for whoever is to tell the user. An approval starts a new batch. */
export function claimAnnouncement(machine: Machine, place: Place): boolean {
  return claimRecord(planFile(machine, place, TOLD_OF_HELD_TEXT), {});
}

/** A field as the person must see it, with nothing hidden in it. */
export function showField({ role, id, text }: Field): string {
  return `${id ? `${role} ${id}` : role}: ${visible(text)}`;
}

function release(machine: Machine, place: Place, hashes: readonly string[]): void {
  writeLedger(machine, place, new Set([...readLedger(machine, place), ...hashes]));
  removeRecord(planFile(machine, place, TOLD_OF_HELD_TEXT));
}

function proofOf(code: string, salt: string): string {
  return scryptSync(code, salt, 24).toString("base64url");
}
