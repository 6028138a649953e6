/**
 * The one door. A hook can send only `Vouched` text, and only this file makes any: from wording that is written
 * in our source, from numbers and statuses, from our own paths, and from text that the seal does not hold.
 */
import { type Machine, shellWord, typedCommand } from "../machine.ts";
import type { Verdict } from "../plan/checks/verdict.ts";
import { DOUBTS, type Doubt, type Status } from "../plan/model.ts";
import { shorten } from "../shorten.ts";
import { readRecord, writeRecord } from "../state/records.ts";
import type { Cause } from "./exposure.ts";
import { acceptedPlanFile } from "./words.ts";

const CONTROLS_AND_BREAKS = /[^ -~\u00a0-\u2027\u202a-\uffff]+/g;
/** An id that is a code and says nothing, such as `2.3`, `T014`, `R1` or `2.c88`. */
const WORDLESS_ID = /^(?!.*[A-Za-z]{6})[A-Za-z\d.-]{1,24}$/;

declare const vouched: unique symbol;

export type Vouched = string & { readonly [vouched]: true };

/** Text that anyone may have worded, with the seal's verdict on it. */
export interface Judged {
  readonly text: string;
  readonly isTrusted: boolean;
}

/** Tags a template whose holes take nothing that a file or a tool could have worded. */
export function say(
  wording: TemplateStringsArray,
  ...holes: readonly (Vouched | Status | Verdict | number)[]
): Vouched {
  return String.raw({ raw: wording }, ...holes) as Vouched;
}

/** Joins the parts that are present. `undefined` when none is. */
export function joined(
  parts: readonly (Vouched | undefined | false)[],
  separator: "\n" | "; " | ", " | " " = "\n",
): Vouched | undefined {
  return (parts.filter(Boolean).join(separator) as Vouched) || undefined;
}

/** Trusted text, on one line and within a size. */
export function admit({ text, isTrusted }: Judged, maxBytes: number): Vouched | undefined {
  if (!isTrusted) return undefined;
  return shorten(text.slice(0, maxBytes + 1).replace(CONTROLS_AND_BREAKS, " "), maxBytes) as Vouched;
}

/** Puts text that has passed the door in private state, with a key for all that it was made from. */
export function keepVouched(file: string, madeFrom: string, text: Vouched): void {
  writeRecord(file, { madeFrom, text });
}

/** That text again, unless it was made from something else. */
export function keptVouched(file: string, madeFrom: string): Vouched | undefined {
  const kept = readRecord<{ madeFrom?: unknown; text?: unknown }>(file);
  return kept?.madeFrom === madeFrom && typeof kept.text === "string" ? (kept.text as Vouched) : undefined;
}

export function wordlessId(id: string): Vouched | undefined {
  return WORDLESS_ID.test(id) ? (id as Vouched) : undefined;
}

export function describeDoubt({ kind, line }: Doubt): Vouched {
  return say`line ${line} has ${DOUBTS[kind] as Vouched}`;
}

const CAUSES: Record<Exclude<Cause["kind"], "call">, Vouched> = {
  "outside-call": say`an outside call`,
  "held-text": say`reading held text`,
  "saved-file": say`reading a file that came from outside`,
  "hosted-search": say`a web search by the model's provider`,
  "hidden-search": say`web searches that the host does not show`,
  unobserved: say`work that plankeep could not follow from its start`,
  missed: say`tool calls that plankeep may have missed`,
  error: say`a hook error`,
  unknown: say`outside contact that is not on record here`,
};

export function describeCause(cause: Cause): Vouched {
  if (cause.kind !== "call") return CAUSES[cause.kind] ?? CAUSES.unknown;
  return say`a ${identifier(cause.tool)} call${cause.command ? say` (${identifier(cause.command)})` : say``}`;
}

/** The name of a tool or program that a clean conversation chose. */
export function identifier(name: string): Vouched {
  return String(name)
    .replace(/[^\w .:/@-]/g, "_")
    .slice(0, 60) as Vouched;
}

/** Our own launcher, as a shell word. Its path comes from the user's environment and from no file. */
export function launcherCommand(machine: Machine): Vouched {
  return typedCommand(machine) as Vouched;
}

export function acceptedPlanWord(machine: Machine, conversation: string): Vouched {
  return shellWord(machine, acceptedPlanFile(machine, conversation)) as Vouched;
}

/** An error's message can quote a file or a path, so only its code comes through. */
export function describeErrorCode(code: string | undefined): Vouched {
  return code !== undefined && /^(E[A-Z]{2,12}|[a-z-]{3,24})$/.test(code)
    ? (code as Vouched)
    : say`unexpected`;
}
