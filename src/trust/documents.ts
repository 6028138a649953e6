/** A plan's entries lie in its own file and, for another tool's plan, in our side file too. */

import { ifPresent } from "../error.ts";
import { decodeText } from "../markdown/splice.ts";
import { readOptionsOf } from "../plan/files/load.ts";
import { isOurs, type Place, ROOT_ID } from "../plan/files/project.ts";
import { fileInProject, readPlanBytes } from "../plan/files/read.ts";
import { readPlan } from "../plan/reading/entries.ts";
import type { ReadOptions } from "../plan/reading/outline.ts";

export const MARK = "<!-- held -->";
export const MARKS = / ?<!--\s*held\b[^>]*>/gi;

export interface Document {
  readonly file: string;
  readonly text: string;
  readonly options: ReadOptions;
}

export function documentsOf(place: Place): Document[] {
  return [place.file, place.sideFile].flatMap((file) => {
    const bytes = file && ifPresent(() => readPlanBytes(fileInProject(place, file)));
    return bytes ? documentOf(place, file, bytes) : [];
  });
}

export function documentOf(place: Place, file: string, bytes: Uint8Array): Document {
  const options = file === place.file ? { ...readOptionsOf(place), name: nameOf(place) } : {};
  return { file, text: decodeText(bytes), options };
}

/** The part of a plan's path that someone worded. */
export function nameOf(place: Place): string | undefined {
  if (!isOurs(place)) return place.path;
  return place.id === ROOT_ID ? undefined : place.id.replace(/^archive\//, "");
}

let remembered: { document: Document; read: ReturnType<typeof readPlan> } | undefined;

/** One event or command asks about the same text several times, and a resident process many. */
export function read(document: Document): ReturnType<typeof readPlan> {
  const { file, text, options } = document;
  if (remembered?.document.file !== file || remembered.document.text !== text)
    remembered = { document, read: readPlan(text, options) };
  return remembered.read;
}
