/** In a file with no ids of its own, a line that is added or removed makes the ids after it mean other work. */
import { checksum } from "../checksum.ts";
import { bestEffort } from "../error.ts";
import { keyOf } from "../key.ts";
import type { Machine } from "../machine.ts";
import { localFile, writableLocalFile } from "../plan/files/local.ts";
import type { Place } from "../plan/files/project.ts";
import { currentPhase, itemsOf, type Phase, type Plan, type Task, textOf } from "../plan/model.ts";
import { statsOf } from "../state/disk.ts";
import { readRecord, recordFile, writeRecord } from "../state/records.ts";
import { numberOf } from "./names.ts";

type Item = Phase | Task;

/** Ids, and in step with them the checksums of the texts that they named. */
interface Positions {
  readonly ids: readonly string[];
  readonly texts: Uint32Array;
}

/** As two strings, which in a large plan are read far sooner than the two lists that 0.2.0 first kept. */
interface Stored {
  readonly ids: string | readonly string[];
  readonly texts: string | readonly number[];
}

/**
 * Notes that the caller has been shown some items under their present ids, and says whether the note could be kept.
 * Any other id keeps the meaning that it had when the caller first met the plan, whose file it may have read.
 */
export function notePositions(
  machine: Machine,
  place: Place,
  plan: Plan,
  shown = currentItems(plan),
  mayWriteInProject = false,
): boolean {
  const items = itemsOf(plan);
  const [ids, texts] = [items.map(numberOf), new Uint32Array(items.map(textKey))];
  const known = lastSeen(machine, place);
  if (known && ids.every((id, at) => id === known.ids[at] && texts[at] === known.texts[at])) return true;
  const meant = new Map<string, number | undefined>();
  known?.ids.forEach((id, at) => void meant.set(id, known.texts[at]));
  for (const item of shown) meant.delete(numberOf(item));
  const kept = known ? texts.map((text, at) => meant.get(ids[at] as string) ?? text) : texts;
  const positions: Stored = { ids: ids.join(" "), texts: Buffer.from(kept.buffer).toString("base64") };

  const { inState, localName } = filesOf(machine, place);
  const isSavedIn = (file: () => string) => bestEffort(() => writeRecord(file(), positions) ?? true) ?? false;
  return (
    isSavedIn(() => inState) ||
    (mayWriteInProject && isSavedIn(() => writableLocalFile(place.root, localName)))
  );
}

/** The items that these names mean now, where they meant other work when the caller last saw them. */
export function shiftedItems(machine: Machine, place: Place, plan: Plan, names: readonly string[]): Item[] {
  const known = names.length > 0 ? lastSeen(machine, place) : undefined;
  if (!known) return [];
  const items = itemsOf(plan);
  const named = names.map((name) => name.replace(/^(?:phase|task|step) ?/i, ""));
  return items.filter((item) => {
    const was = named.includes(numberOf(item)) ? known.texts[known.ids.indexOf(numberOf(item))] : undefined;
    if (was === undefined || was === textKey(item)) return false;
    // Otherwise it was only reworded.
    return known.texts.includes(textKey(item)) || items.some((other) => textKey(other) === was);
  });
}

/** What the digest shows, and every command that says what is next. */
export function currentItems(plan: Plan): readonly Item[] {
  const phase = currentPhase(plan);
  return phase ? [phase, ...phase.tasks] : [];
}

function lastSeen(machine: Machine, place: Place): Positions | undefined {
  const { inState, localName } = filesOf(machine, place);
  const local = localFile(place.root, localName);
  const writtenAt = (file: string) => statsOf(file)?.mtimeMs ?? 0;
  const { ids, texts } = readRecord<Stored>(writtenAt(local) > writtenAt(inState) ? local : inState) ?? {};
  if (Array.isArray(ids) && Array.isArray(texts)) return { ids, texts: new Uint32Array(texts) };
  if (typeof ids !== "string" || typeof texts !== "string") return undefined;
  const bytes = new Uint8Array(Buffer.from(texts, "base64"));
  return { ids: ids.split(" "), texts: new Uint32Array(bytes.buffer, 0, bytes.length >> 2) };
}

/** Hooks write private state. A command in a sandbox can write only in the project. */
function filesOf(machine: Machine, { id, file }: Place) {
  const conversation = machine.caller?.kind === "agent" ? machine.caller.conversation : undefined;
  return {
    inState: recordFile(machine, "positions", conversation ?? file, file),
    localName: `positions-${keyOf(`${conversation} ${id}`)}`,
  };
}

function textKey(item: Item): number {
  return checksum(textOf(item));
}
