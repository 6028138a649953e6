import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ifPresent } from "../../error.ts";
import { findPlace } from "./choose.ts";
import { ACTIVE_FILE, isArchived, isOurs, type Place } from "./project.ts";
import { decodeText } from "./read.ts";

/** The id in `.planning/.active_plan`, which may name a plan that is gone. */
export function activeId(root: string): string | undefined {
  const bytes = ifPresent(() => readFileSync(join(root, ACTIVE_FILE)));
  return (bytes && decodeText(bytes).trim()) || undefined;
}

export function activePlace(root: string): Place | undefined {
  const id = activeId(root);
  const place = id === undefined ? undefined : findPlace(root, id);
  return place?.root === root && !(isOurs(place) && isArchived(place)) ? place : undefined;
}
