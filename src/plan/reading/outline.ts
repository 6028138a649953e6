import { meetLargeInput } from "../../large-input.ts";
import type { Block } from "../../markdown/blocks.ts";
import { firstIndex } from "../../markdown/lines.ts";
import type { Format, NoteKind } from "../model.ts";
import { type Body, type Revision, readBody, reviseBody } from "./body.ts";
import { type Finding, textDoubts } from "./doubts.ts";
import { cursor } from "./formats/cursor.ts";
import { execPlan } from "./formats/execplan.ts";
import { kiro } from "./formats/kiro.ts";
import { openSpec } from "./formats/openspec.ts";
import { specKit } from "./formats/spec-kit.ts";
import { superpowers } from "./formats/superpowers.ts";
import { type Goal, statedGoal, titleOf } from "./goal.ts";
import { identify } from "./ids.ts";
import type { Item } from "./item.ts";
import { type NoteList, readNotes } from "./notes.ts";
import { findPhases } from "./phases.ts";
import type { Section } from "./sections.ts";
import { type Claim, claimIn, type Overall, overallStatus, pointerIn } from "./summary.ts";
import { isKnown, type Title } from "./title.ts";

export interface ReadOptions {
  /** Whose folder the file lies in. The text alone says how it is laid out. */
  readonly format?: Format;
  /** The name of the plan's folder. */
  readonly name?: string;
}

/** A plan as its file lays it out. */
export interface Outline extends Body {
  readonly goal?: Goal;
  readonly overall?: Overall;
  readonly pointer?: Title;
  readonly claim?: Claim;
  readonly phases: readonly Item[];
  readonly notes: Readonly<Record<NoteKind, NoteList>>;
  readonly findings: readonly Finding[];
}

/** Each gives the phases of a file in its own tool's layout, and none for any other file. */
const READERS: ((sections: readonly Section[], source: string) => Item[])[] = [
  specKit,
  execPlan,
  superpowers,
  kiro,
  openSpec,
  findPhases,
];
const NO_TITLE = /^(?:implementation )?(?:tasks|plan)$/i;
const WORTH_KEEPING = 16_384;
const LARGE = 200_000;
const FRONT_MATTER = /^---[ \t]*[\r\n]+[\w-]+:.*?[\r\n]---[ \t]*(?=[\r\n]|$)/s;

/** One command reads the same text several times: to choose the plan, to edit it, and to label it. */
let recent: { readonly title?: string; readonly outline: WeakRef<Outline> }[] = [];

/** A `revision` makes it quicker, and uses up the earlier reading. */
export function readOutline(
  source: string,
  { format, name }: ReadOptions = {},
  revision?: Revision,
): Outline {
  const title = format === "openspec" || format === "kiro" ? name : undefined;
  const known = recent.find((each) => each.title === title && each.outline.deref()?.source === source);
  if (known) return known.outline.deref() as Outline;
  if (revision) recent = recent.filter((each) => each.outline.deref() !== revision.earlier);
  if (source.length > LARGE) meetLargeInput();
  const outline = outlineOf(source, title, revision);
  // A weak reference holds on until the event loop turns, so many small plans in a row would pile up.
  if (source.length > WORTH_KEEPING)
    recent = [{ title, outline: new WeakRef(outline) }, ...recent.slice(0, 1)];
  return outline;
}

/** `folderTitle` is the goal of a file that has no title. */
function outlineOf(source: string, folderTitle: string | undefined, revision?: Revision): Outline {
  const frontMatter = FRONT_MATTER.exec(source)?.[0] ?? "";
  const todos = cursor(frontMatter);
  const revised = revision?.earlier.bodyAt === frontMatter.length ? reviseBody(source, revision) : undefined;
  const body = revised ?? readBody(source, frontMatter, todos !== undefined);
  const { sections } = body;
  const phases =
    todos?.phases ??
    READERS.reduce<Item[]>((found, read) => (found.length > 0 ? found : read(sections, source)), []);
  identify(phases);

  const isOutside = outsideOf(phases);
  // The rest of the file: what is neither a phase nor a part of one.
  const outside = sections.filter(({ heading }) => !heading || isOutside(heading));
  const rest = outside.filter(({ title, level }) => level === 1 || !title.label || !isKnown(title.label));
  const front = rest.map((section) => ({ ...section, blocks: section.blocks.filter(isOutside) }));
  const [file, first] = sections as [Section, Section?];
  const stated = todos?.goal ?? statedGoal(front, phases[0]?.block.at ?? source.length);
  const notes = readNotes(
    rest.filter((section) => section !== first || section.level > 1),
    isOutside,
  );
  const noted = new Set(Object.values(notes).flatMap((list) => list.sections));
  const top = sections.find((section) => section.heading && !noted.has(section));
  const isTitle =
    top && (outside.includes(top) || (top.level === 1 && !top.title.label && phases.length === 1));
  const title = titleOf(file, isTitle ? top : undefined, frontMatter.length);
  return {
    ...body,
    goal:
      stated ??
      (folderTitle && (first?.level !== 1 || NO_TITLE.test(first.title.text))
        ? { text: folderTitle }
        : title),
    overall: overallStatus(front),
    pointer: pointerIn(front),
    claim: claimIn(front),
    phases,
    notes,
    findings: textDoubts(source, body.hidden),
  };
}

/** Nothing is written into a file in the middle of a merge, or one that is not valid text. */
export function isWritable({ findings }: Outline): boolean {
  return !findings.some(({ kind }) => kind === "conflict" || kind === "invalid-text");
}

/** Whether an item is written in YAML, where a comment or a remark would become part of its text. */
export function isYaml({ bodyAt }: Outline, { at }: { readonly at: number }): boolean {
  return at < bodyAt;
}

export function outsideOf(phases: readonly Item[]): (block: Block) => boolean {
  return ({ at }) =>
    at < (phases[firstIndex(phases, ({ end }) => end >= at)]?.block.at ?? Number.POSITIVE_INFINITY);
}
