/** An error may give a file's path, and with it a plan's name, which is an entry like any other. */
import { dirname, sep } from "node:path";
import { bestEffort, errorCode, errorMessage, PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import { handleOf } from "../plan/files/choose.ts";
import { everyPlace } from "../plan/files/discover.ts";
import { isOurs, type Place, possiblePlaces } from "../plan/files/project.ts";
import { contentKey } from "../trust/content.ts";
import { nameOf } from "../trust/documents.ts";
import { readLabels } from "../trust/labels.ts";
import { maySeeHeld, namesFor } from "./shown.ts";
import { targetProject } from "./target.ts";

interface Part {
  readonly text: string;
  readonly handle: string;
}

/** The same failure, with a plan's handle for each name that the caller may not see. */
export function withoutHeldNames(machine: Machine, error: unknown): unknown {
  const message = errorMessage(error);
  const said = error instanceof PlankeepError ? `${message} ${error.fix}` : message;
  const root = said.includes(sep) && !maySeeHeld(machine) && bestEffort(() => targetProject(machine));
  const places = root
    ? bestEffort(() => [...possiblePlaces(root), ...everyPlace(root, { inPackages: true })])
    : [];
  const hidden = places?.filter((place) => isPathIn(said, place) && isHidden(machine, place)) ?? [];
  if (hidden.length === 0) return error;
  // One name may begin with another, so the longer goes first.
  const parts = hidden.flatMap(partsOf).sort((a, b) => b.text.length - a.text.length);
  const reworded = (text: string) => parts.reduce(withHandle, text);
  // A new error, since the stack and the cause of this one have the path too.
  return error instanceof PlankeepError
    ? new PlankeepError(error.code, reworded(message), reworded(error.fix))
    : Object.assign(new Error(reworded(message)), { code: errorCode(error) });
}

function isPathIn(text: string, place: Place): boolean {
  return (
    text.includes(place.dir) || text.includes(isOurs(place) ? `${sep}${nameOf(place)}` : dirname(place.file))
  );
}

/** A plan that cannot be read may carry a mark, so its name is shown only if it is known to be trusted. */
function isHidden(machine: Machine, place: Place): boolean {
  const label = () => readLabels(machine, place.root).get(contentKey({ text: nameOf(place) ?? "" }));
  return namesFor(machine, place).id !== place.id && bestEffort(label) !== "trusted";
}

/** Each part of another tool's path was worded by someone. */
function partsOf(place: Place): Part[] {
  const name = (nameOf(place) as string).replace(/\.md$/, "");
  return name.split("/").map((text) => ({ text, handle: `@${handleOf(place)}` }));
}

/** In the name of a lock, a dot comes before it. */
function withHandle(message: string, { text, handle }: Part): string {
  const literal = text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  return message.replace(new RegExp(`(?<=[\\\\/]\\.?)${literal}(?!\\w)`, "g"), handle);
}
