import type { Machine } from "../machine.ts";
import { everyPlace } from "../plan/files/discover.ts";
import { type Place, possiblePlaces } from "../plan/files/project.ts";
import { labelsStamp } from "./labels.ts";
import type { Circumstances, Looked } from "./relabel.ts";
import { glanceAt, isCurrent, lastSeen } from "./seen.ts";

/** Brings a plan's labels and marks up to date with its files. Unless those have changed, it loads no parser. */
export async function lookAt(
  machine: Machine,
  place: Place,
  how: Circumstances = {},
): Promise<Looked | undefined> {
  const glance = glanceAt(place);
  if (!Object.values(glance.stamps).some(Boolean)) return undefined;
  const seen = lastSeen(machine, place);
  const isSettled =
    seen && !seen.owesMarks && (seen.held === 0 || seen.labels === labelsStamp(machine, place.root));
  if (isSettled && isCurrent(seen, glance)) return { ...seen, place };
  return (await import("./relabel.ts")).relabel(machine, place, how);
}

/** Due when an exposed conversation begins or ends its work in a project, and before it commits. */
export async function lookAtAll(machine: Machine, root: string, how?: Circumstances): Promise<Looked[]> {
  const places = new Map([...possiblePlaces(root), ...everyPlace(root)].map((place) => [place.file, place]));
  const looked: Looked[] = [];
  for (const place of places.values()) {
    const each = await lookAt(machine, place, how);
    if (each) looked.push(each);
  }
  return looked;
}
