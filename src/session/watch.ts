/** The seal's half of a hook: who is clean, who is at work, and which plans to check because of it. */

import type { Reading } from "../calls/reading.ts";
import type { Machine } from "../machine.ts";
import type { Place } from "../plan/files/project.ts";
import { endShift, HOUR, recordShift, shiftOf, shiftsBy, shiftsIn } from "../trust/at-work.ts";
import { judge, placesNamedBy } from "../trust/judge.ts";
import { reviewAll } from "../trust/review.ts";
import {
  type Cause,
  type Contact,
  noteContact,
  type Standing,
  standingOf,
  startClean,
} from "../trust/standing.ts";
import { type HookEvent, isWork } from "./event.ts";
import { type Gap, gapBefore } from "./trace.ts";

const UNOBSERVED: Cause = { kind: "unobserved" };

export interface Scene {
  readonly machine: Machine;
  readonly event: HookEvent;
  readonly root: string;
  /** Present before a tool call. */
  readonly reading?: Reading;
}

/** Gives the conversation's first outside contact, or `undefined` while it is clean. */
export async function keepWatch(scene: Scene, current?: Place): Promise<Contact | undefined> {
  const { machine, event, root } = scene;
  if (event.kind === "start" && (event.source === "fresh" || event.source === "clear")) {
    startClean(machine, event.conversation);
  }
  const standing = standingOf(machine, event.conversation);
  const gap = gapBefore(machine, event, root, standing !== undefined);
  const past = pastContact(event, standing, gap);
  let contact = standing?.contact ?? past;
  if (!contact) {
    const cause = standing ? await causeNow(scene, current) : UNOBSERVED;
    contact = cause && { cause, since: machine.now() };
  }

  if (contact) {
    if (!standing?.contact) contact = noteContact(machine, event.conversation, contact);
    // A turn that has no shift on record went unwatched, as when it moves to another project.
    const unwatched = standing?.contact && gap.wasWorking ? standing.contact : past;
    if (isWork(event)) await extendShifts(scene, contact, unwatched, gap);
    else await checkShifts(scene, unwatched, gap.background);
  }
  if (event.kind === "start" || event.kind === "prompt") await retireExpiredShifts(scene);
  gap.close();
  return contact;
}

/** Contact that we learn of late. Plans that have changed since then are suspect. */
function pastContact(event: HookEvent, standing: Standing | undefined, gap: Gap): Contact | undefined {
  const beganAt = event.beganAt ?? gap.beganAt;
  // At a start, such as a fork's, the plans are as the user left them.
  if (standing || event.kind === "start" || beganAt === undefined) return gap.contact;
  return { cause: UNOBSERVED, since: beganAt };
}

/** What ends a conversation's clean state at this very event. */
async function causeNow(
  { machine, event, root, reading }: Scene,
  current?: Place,
): Promise<Cause | undefined> {
  return event.doubt ?? (reading && judge(machine, reading, root, current));
}

async function extendShifts(
  { machine, event, root, reading }: Scene,
  { cause }: Contact,
  unwatched: Contact | undefined,
  { home, background }: Gap,
): Promise<void> {
  const written = reading?.writes.flatMap((path) => placesNamedBy(path, root)) ?? [];
  const until = machine.now() + HOUR;
  for (const project of new Set([root, home, ...written.map((place) => place.root)])) {
    const shift = shiftOf(machine, event.conversation, project);
    const open = shift && shift.until >= machine.now() ? shift : undefined;
    // What is in the plans by now is vouched for. Only what comes after is suspect.
    if (!open) await reviewAll(machine, project, unwatched);
    const mayWrite = reading !== undefined && reading.call.kind !== "read" && reading.call.kind !== "local";
    recordShift(machine, event.conversation, {
      root: project,
      cause,
      until,
      mayHaveWritten: (open?.mayHaveWritten ?? unwatched !== undefined) || mayWrite,
      busyUntil: background || reading?.background ? until : (open?.busyUntil ?? 0),
    });
  }
}

/** Checks what a conversation has written. A stop then ends its shifts, unless it left work running. */
async function checkShifts(
  { machine, event, root }: Scene,
  unwatched: Contact | undefined,
  background: boolean,
): Promise<void> {
  const shifts = shiftsBy(machine, event.conversation);
  const unchecked = event.kind === "start" || unwatched ? [root] : [];
  for (const project of new Set([...unchecked, ...shifts.map((shift) => shift.root ?? root)])) {
    await reviewAll(machine, project, unwatched);
  }
  if (event.kind === "start") return;
  const leftWork = background || (event.kind === "stop" && event.background);
  for (const shift of shifts) {
    const busyUntil = leftWork ? machine.now() + HOUR : shift.busyUntil;
    if (busyUntil <= machine.now()) endShift(shift);
    else if (shift.root) {
      const { cause, mayHaveWritten } = shift;
      recordShift(machine, event.conversation, {
        root: shift.root,
        cause,
        mayHaveWritten,
        busyUntil,
        until: busyUntil,
      });
    }
  }
}

async function retireExpiredShifts({ machine, root }: Scene): Promise<void> {
  const expired = shiftsIn(machine, root).filter(({ until }) => until < machine.now());
  if (expired.length > 0) await reviewAll(machine, root);
  for (const shift of expired) endShift(shift);
}
