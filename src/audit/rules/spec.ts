// The Agent Skills specification. Keys that it does not name are let be, since every host adds its own.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Document } from "../documents.ts";
import type { Finding, Spot } from "../report.ts";
import { isRecord } from "../structured.ts";
import type { Survey } from "../survey.ts";

const NAME = /^[\p{Ll}\p{Lo}\p{N}]+(-[\p{Ll}\p{Lo}\p{N}]+)*$/u;
const TEXT_FIELDS = [
  { key: "name", limit: 64, required: true },
  { key: "description", limit: 1024, required: true },
  { key: "compatibility", limit: 500, required: false },
];
const FIXES = {
  missing: "Start the file with `name` and `description` between two `---` lines.",
  broken: "Correct it. A value that holds `: ` needs quotes.",
  name: "Use lowercase letters and digits, with single hyphens between them.",
  folder: "Rename one of them.",
  flat: "Replace each list or nested map with one text.",
};

type Breach = readonly [at: Spot, message: string, fix: string];

export function skillSpec({ tree, documents }: Survey): Finding[] {
  return documents
    .filter(({ kind, front }) => kind === "skill" && !front.tooLong)
    .flatMap((skill) => [...breaches(skill, dirname(join(tree.root, skill.file.path)))])
    .map(([at, message, fix]) => ({ rule: "skill-spec", severity: "low", ...at, message, fix }));
}

function* breaches({ front: { data, end, broken, spot } }: Document, folder: string): Generator<Breach> {
  if (end === 0) return yield [spot(), "The skill has no front matter.", FIXES.missing];
  if (broken) yield [broken, "The front matter is not valid YAML.", FIXES.broken];

  for (const { key, limit, required } of TEXT_FIELDS) {
    const value = data[key];
    if (value === undefined && !required) continue;
    const fix = `Give \`${key}\` a text of 1 to ${limit} characters.`;
    if (typeof value !== "string" || value.trim() === "")
      yield [spot(key), `\`${key}\` is ${value ? "not text" : "missing"}.`, fix];
    else if ([...value.trim()].length > limit)
      yield [spot(key), `\`${key}\` has ${[...value.trim()].length} characters.`, fix];
  }

  const { name, metadata } = data;
  const own = basename(folder);
  if (typeof name === "string" && name !== "") {
    // A repository's own folder is named by whoever clones it.
    const differs = name.normalize() !== own.normalize() && !existsSync(join(folder, ".git"));
    if (!NAME.test(name)) yield [spot("name"), `The name "${name}" is not allowed.`, FIXES.name];
    else if (differs)
      yield [spot("name"), `The name "${name}" differs from the folder's, "${own}".`, FIXES.folder];
  }
  const isFlat = isRecord(metadata) && Object.values(metadata).every((each) => typeof each !== "object");
  if (metadata != null && !isFlat)
    yield [spot("metadata"), "`metadata` does not map names to texts.", FIXES.flat];
}
