import { bestEffort } from "../error.ts";
import type { Machine } from "../machine.ts";
import type { Place } from "../plan/files/project.ts";
import { readPlanText } from "../plan/files/read.ts";
import { type Shift, shiftsIn } from "./at-work.ts";
import { hashOf } from "./fields.ts";
import { type Glance, glanceAt, lastSighting, type Sighting } from "./sighting.ts";
import type { Cause, Contact } from "./standing.ts";

export interface Change {
  readonly glance: Glance;
  readonly before?: Sighting;
  /** Absent when the plan file is missing or cannot be read. */
  readonly text?: string;
  readonly revision?: string;
  /** Present when the change may be the work of a conversation that is not clean. */
  readonly suspect?: Cause;
}

/**
 * Compares a plan with its last sighting, writing nothing.
 *
 * The order of reads takes the place of a lock. A shift is recorded before its conversation can write, and
 * ends only after its writes were checked. So when we read the text first, then the shifts, and the seal
 * last of all, any suspect text that we hold shows up as either a shift or a seal.
 */
export function examine(machine: Machine, place: Place, unwatched?: Contact): Change | undefined {
  const first = glanceAt(place);
  if (!first) return undefined;
  // An unreadable plan must still be sealed. Whoever goes on to recite it reports the error.
  const text = bestEffort(() => readPlanText(place));
  const revision = text === undefined ? undefined : hashOf(text);
  const latest = glanceAt(place) ?? first;
  const shifts = shiftsIn(machine, place.root);
  const before = lastSighting(machine, place);
  const change = { glance: first, before, text, revision };
  if (before && !differs(before, latest, revision)) return change;
  const shift = shifts.find((candidate) => accountsFor(candidate, latest, before, machine.now()));
  const missed = unwatched && latest.changedAt >= unwatched.since ? unwatched : undefined;
  return { ...change, suspect: (shift ?? missed)?.cause };
}

/** The plan's text is compared, so touching it is no change. The other two may be too large to read. */
function differs(before: Sighting, { stamps }: Glance, revision: string | undefined): boolean {
  const planDiffers =
    revision === undefined ? before.stamps.plan !== stamps.plan : before.revision !== revision;
  return (
    planDiffers || before.stamps.findings !== stamps.findings || before.stamps.progress !== stamps.progress
  );
}

function accountsFor(shift: Shift, glance: Glance, before: Sighting | undefined, now: number): boolean {
  if (Math.min(now, glance.changedAt) <= shift.until) return true;
  // The shift ran out unchecked, and this later edit may sit on top of one of its own.
  return shift.mayHaveWritten && (before !== undefined || glance.bornAt <= shift.until);
}
