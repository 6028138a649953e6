/**
 * Reads what 0.1.0 stored, in format 1. Its records are left in place until they are pruned,
 * since the hooks that it installed go on using them until `install` is run again.
 */
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { keyOf } from "../key.ts";
import type { Machine } from "../machine.ts";
import { filesIn, ownerDir, readRecord, shelfDir } from "./records.ts";

const released = <T extends object>(...path: string[]) => readRecord<T>(join(...path), 1);

interface Cause {
  readonly kind: string;
}

export function releasedExposure<T>(machine: Machine, conversation: string): T[] {
  const dir = ownerDir(machine, "exposure", conversation);
  const standing = released<{ startedAt?: number; contact?: { cause: Cause; since: number } }>(
    dir,
    "standing",
  );
  if (typeof standing?.startedAt !== "number") return [];
  const { contact } = standing;
  return [contact ? { exposure: { ...contact, cause: renamed(contact.cause) } } : { started: true }] as T[];
}

export function releasedBinding<T extends object>(
  machine: Machine,
  conversation: string,
  root: string,
): T | undefined {
  return released<T>(ownerDir(machine, "conversation", conversation), `plan-${keyOf(root)}`);
}

export function releasedTrace<T extends object>(
  machine: Machine,
  conversation: string,
  agent = "",
): T | undefined {
  return released<T>(ownerDir(machine, "context", conversation), `trace-${keyOf(agent)}`);
}

export function releasedWork(machine: Machine, root: string) {
  return filesIn(shelfDir(machine, "work"))
    .filter((file) => basename(file).startsWith(`${keyOf(root)}-`))
    .flatMap((file) => {
      const shift = released<{ cause: Cause; until: number; mayHaveWritten: boolean }>(file);
      return shift
        ? { file, cause: renamed(shift.cause), until: shift.until, mayWrite: shift.mayHaveWritten }
        : [];
    });
}

export function releasedPlanDir(records: string): string | undefined {
  return released<{ dir: string }>(records, "sighting")?.dir;
}

/** What a plan's ledger vouched for, and whether the plan was sealed. `undefined` if 0.1.0 never saw it. */
export function releasedLedger(machine: Machine, planDir: string) {
  const dir = ownerDir(machine, "seen", planDir);
  const hashes = released<{ hashes?: string[] }>(dir, "ledger")?.hashes;
  const isSealed = existsSync(join(dir, "sealed"));
  if (!Array.isArray(hashes) && !isSealed) return undefined;
  const ledger = new Set(hashes);
  const hash = (text: string) => createHash("sha256").update(text).digest("base64url").slice(0, 22);
  const cause = released<{ cause?: Cause }>(dir, "sealed")?.cause;
  return {
    isSealed,
    hasLedger: hashes !== undefined,
    cause: cause && renamed(cause),
    /** It took a file's own id for part of the text. */
    has: ({ role, id, text }: { role: string; id: string; text: string }) =>
      ["", `${id} `, `${id}. `, `${id}: `, `${id}) `, `${id} - `].some((lead) =>
        ledger.has(hash(`${role === "title" ? "phase" : role}\n${lead}${text}`)),
      ),
    /** Whether this is the very text that it last saw. */
    saw: (text: string) => released<{ revision?: string }>(dir, "sighting")?.revision === hash(text),
  };
}

function renamed(cause: Cause): never {
  return (cause.kind === "sealed-plan" ? { kind: "held-text" } : cause) as never;
}
