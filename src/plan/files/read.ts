import { readFileSync, readSync, realpathSync, statSync } from "node:fs";
import { resolve, sep } from "node:path";
import { ifPresent, PlankeepError } from "../../error.ts";
import { decodeText } from "../../markdown/splice.ts";
import type { Place } from "./project.ts";

export const MAX_PLAN_BYTES = 4 * 1024 * 1024;

export { decodeText };

/** The real path of one of a plan's files, refusing a link that leads out of the project. `name` may be absolute. */
export function fileInProject({ root, dir }: Place, name: string): string {
  const file = realpathSync.native(resolve(dir, name));
  if (file.startsWith(root.endsWith(sep) ? root : root + sep)) return file;
  throw new PlankeepError(
    "outside-project",
    `${resolve(dir, name)} is a link to ${file}, which is outside the project.`,
    "Replace the link with the file itself.",
  );
}

export function readPlanBytes(file: string): Buffer {
  const stats = statSync(file);
  if (!stats.isFile()) {
    throw new PlankeepError("not-a-file", `${file} is not a regular file.`, "Move it out of the way.");
  }
  if (stats.size > MAX_PLAN_BYTES) {
    throw new PlankeepError(
      "plan-too-large",
      `${file} has ${stats.size} bytes, and a plan may have at most 4 MiB.`,
      "Move notes and logs to findings.md or progress.md, which have no limit.",
    );
  }
  return readFileSync(file);
}

/** A file that a user has named. */
export function readNamedFile(file: string): Buffer {
  const bytes = ifPresent(() => readPlanBytes(file));
  if (bytes) return bytes;
  throw new PlankeepError(
    "no-file",
    `There is no file ${file}.`,
    "Check the path, which is taken from the current folder.",
  );
}

export function readPlanText(place: Place, file = place.file): string {
  return decodeText(readPlanBytes(fileInProject(place, file)));
}

export function readAt(fd: number, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(fd, bytes, 0, length, position));
}
