import type { Machine } from "../machine.ts";
import { type Place, possiblePlaces } from "../plan/files/project.ts";
import { ledgerStamp } from "./ledger.ts";
import { seal, sealOf } from "./mark.ts";
import { glanceAt, isCurrent, lastSighting, type Sighting } from "./sighting.ts";
import type { Cause, Contact } from "./standing.ts";

export interface Review extends Sighting {
  readonly sealedBy?: Cause;
  /** Changes whenever what may be recited does: with the plan's text, its seal, or an approval. */
  readonly edition: string;
}

/**
 * Brings the seal up to date with a plan's files. Unless they have moved, this loads no parser.
 * `unwatched` is contact that no shift was on record for.
 */
export async function review(
  machine: Machine,
  place: Place,
  unwatched?: Contact,
): Promise<Review | undefined> {
  const glance = glanceAt(place);
  if (!glance) return undefined;
  let sighting = lastSighting(machine, place);
  if (!sighting || !isCurrent(sighting, glance)) {
    const { settle } = await import("./settle.ts");
    sighting = settle(machine, place, unwatched);
  }
  const sealedBy = sealOf(machine, place);
  if (sealedBy) seal(machine, place, sealedBy);
  const edition = `${sighting?.revision}${sealedBy ? ledgerStamp(machine, place) : ""}`;
  return sighting && { ...sighting, sealedBy, edition };
}

/** Reviews every plan in a project, as is due when a shift begins or ends. */
export async function reviewAll(machine: Machine, root: string, unwatched?: Contact): Promise<void> {
  const failures: unknown[] = [];
  for (const place of possiblePlaces(root)) {
    // One plan's failure must not leave the others unchecked.
    await review(machine, place, unwatched).catch((error) => failures.push(error));
  }
  if (failures.length > 0) throw failures[0];
}
