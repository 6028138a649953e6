// The Markdown that a host shows to the model: skills, commands, agents and instruction files.
import { posix } from "node:path";
import { isInstructionFile, type Layout, type Place, reaches } from "./layout.ts";
import type { Spot } from "./report.ts";
import { type FrontMatter, readFrontMatter } from "./structured.ts";
import type { TextFile } from "./text-file.ts";
import { folderOf, type Tree } from "./tree.ts";

export interface Document {
  readonly kind: "skill" | "command" | "agent" | "instructions";
  readonly file: TextFile;
  readonly place: Place;
  readonly front: FrontMatter;
  /** The pages in a skill's folder that it points the agent to. */
  readonly references: readonly TextFile[];
}

type Declared = { readonly place: Place; readonly at: Spot; readonly owner?: Document | undefined };

function kindOf(path: string): Document["kind"] | undefined {
  if (/(^|\/)SKILL\.md$|skills\/[^/]+\/skill\.md$/.test(path)) return "skill";
  if (isInstructionFile(path) || /(^|\/)\.[\w-]+\/rules\/.*\.mdc?$/.test(path)) return "instructions";
  if (!path.endsWith(".md") || /(^|\/)README[^/]*$/i.test(path)) return undefined;
  if (/(^|\/)commands?\//.test(path)) return "command";
  return /(^|\/)agents?\//.test(path) ? "agent" : undefined;
}

export function findDocuments(tree: Tree, layout: Layout): Document[] {
  const paths = tree.only ? [tree.only] : tree.files;
  const skills = paths.filter((path) => kindOf(path) === "skill");
  const pages = new Map(skills.map((path) => [folderOf(path), [] as string[]]));
  const skillOf = (path: string): string[] | undefined =>
    pages.get(folderOf(path)) ?? (path ? skillOf(folderOf(path)) : undefined);
  for (const path of tree.files)
    if (path.endsWith(".md") && kindOf(path) !== "skill") skillOf(path)?.push(path);

  return paths.flatMap((path) => {
    // A page at the top with front matter is there to be copied into a host's folder.
    const isLoose = /^[a-z][^/]*\.md$/.test(path) ? tree.read(path)?.text.startsWith("---") : false;
    const kind = kindOf(layout.full(path)) ?? (isLoose || tree.only?.endsWith(".md") ? "command" : undefined);
    const file = kind && tree.read(path);
    if (!file) return [];
    const front = readFrontMatter(file);
    // Documentation has folders named `agents` and `commands` too.
    if (kind !== "skill" && front.end === 0 && /(^|\/)(docs?|references?)\//.test(path)) return [];
    if (front.tooLong) tree.note(front.spot(), "The front matter is longer than 64 KiB.");
    if (front.broken)
      tree.note(front.broken, "The front matter is not valid YAML, so its keys were read one by one.");

    const own = kind === "skill" ? (pages.get(folderOf(path)) ?? []) : [];
    // Every page is read, for the rule on invisible characters, but only those named count as the skill's words.
    const isNamed = ({ path }: TextFile) =>
      !/(README|CHANGELOG)\.md$/.test(path) && file.text.includes(posix.basename(path));
    const references = own.flatMap((page) => tree.read(page) ?? []).filter(isNamed);
    return { kind, file, place: layout.placeOf(path), front, references };
  });
}

export const pagesOf = ({ file, references }: Document): TextFile[] => [file, ...references];

/** The documents that may be in use when a sink fires. A plugin's instruction files are for its developers. */
export function documentsBeside(documents: readonly Document[], sink: Declared): Document[] {
  const isPlugin = !sink.place.folder && /(hooks|plugin)\.json$/.test(sink.at.file);
  const isInstalled = ({ kind, place }: Document) =>
    reaches(place, sink.place) && (!isPlugin || kind !== "instructions");
  return sink.owner ? [sink.owner] : documents.filter(isInstalled);
}
