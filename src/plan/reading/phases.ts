/** Finds which of a file's headings, lists or tables are its phases. */
import { groupBy } from "../../group-by.ts";
import type { Block } from "../../markdown/blocks.ts";
import { opensWithBox, statusFieldOf } from "./fields.ts";
import { type Item, statesProgress } from "./item.ts";
import { bulletItem, bulletsIn, isStatusSection, sectionItem } from "./items.ts";
import { joinRuns } from "./repeats.ts";
import { columnNames, rowItems, tablesIn } from "./rows.ts";
import { contentOf, isCalled, isShort, LINE_LEVEL, type Section, subsections } from "./sections.ts";
import { opensWith } from "./sign.ts";
import { hasName, isName } from "./words.ts";

interface Candidate {
  readonly run: Item[];
  readonly rank: number;
}

/** How plainly a run of run is presented as the phases. */
const RANK = { labelled: 10, underPhases: 8, numbered: 6, underSteps: 4, unnamed: 0, report: -2, aside: -10 };
/** Stating progress outweighs two ranks. An edit only ever adds it, so edits never change the choice. */
const STATES_PROGRESS = 5;

export function findPhases(sections: readonly Section[]): Item[] {
  const planned = withoutParked(sections);
  const phases = phasesIn(planned);
  return phases.length > 0 || planned === sections ? phases : phasesIn(sections);
}

function phasesIn(sections: readonly Section[]): Item[] {
  const headed = headingRuns(sections);
  const isPhase = new Set(
    headed.filter(({ rank }) => rank === RANK.labelled).flatMap(({ run }) => run.map(({ block }) => block)),
  );
  const isInPhase = (section?: Section): boolean =>
    section?.heading !== undefined && (isPhase.has(section.heading) || isInPhase(section.parent));
  const outside = sections.filter((section) => !isInPhase(section));
  const candidates = [...headed, ...outside.flatMap(runsIn)]
    .map(({ run, rank }) => ({
      run,
      rank: rank + (run.some(statesProgress) ? STATES_PROGRESS : 0),
    }))
    .filter(({ run, rank }) => run.length > 0 && rank > 0);
  const isLabelled = ({ rank }: Candidate) => rank === RANK.labelled + STATES_PROGRESS;
  // Of two listings of the phases, the longer is the whole one. Other ties go to the first.
  const [best, ...others] = candidates.sort(
    (a, b) => b.rank - a.rank || (isLabelled(a) ? phaseCount(b.run) - phaseCount(a.run) : 0),
  );
  if (!best) return [];
  const isPeer = ({ run, rank }: Candidate) =>
    rank === best.rank &&
    rank > STATES_PROGRESS &&
    run[0]?.block.kind === best.run[0]?.block.kind &&
    run[0]?.block.kind !== "heading";
  return joinRuns(
    best.run,
    others.map((other) => ({ run: other.run, isPeer: isPeer(other) })),
  );
}

/** Work under a heading such as "Backlog" is not part of the plan, unless it is all that the file has. */
function withoutParked(sections: readonly Section[]): readonly Section[] {
  const isParked = (section: Section) =>
    section.level > 1 &&
    (section.title.label
      ? section.heading?.text.includes("(") && /\((?:backlog|parked)\)/i.test(section.heading.text)
      : isShort(section) && isCalled(section, "parked"));
  const parked = new Set(sections.filter(isParked).flatMap((section) => [section, ...subsections(section)]));
  return parked.size > 0 ? sections.filter((section) => !parked.has(section)) : sections;
}

/** Headings that count up with the same word: `Phase 1`, `Phase 2`. */
function headingRuns(sections: readonly Section[]): Candidate[] {
  const titled = sections.filter(({ level }) => level === 1);
  const labelled = sections.filter(
    (section) => section.title.label && !(titled.length === 1 && section === titled[0]),
  );
  const seriesOf = ({ title, level }: Section) => {
    const series = title.label?.series;
    return series === "phase" ? `${series} ${level === LINE_LEVEL}` : `${series} ${level}`;
  };
  return groupBy(labelled, seriesOf).map((members) => {
    const outermost = outermostOf(members);
    const run = withoutMentions(outermost.map(sectionItem));
    const { title, level, parent } = outermost[0] as Section;
    const series = title.label?.series ?? "";
    const context = rankOf(parent as Section);
    if (run.length === 1 && (level === LINE_LEVEL || series !== "phase")) return { run: [], rank: 0 };
    if (series === "phase")
      return {
        run,
        rank: run.length > 1 || context === RANK.underPhases ? RANK.labelled : RANK.numbered,
      };
    const isCounted = isName(series, "step") || run.filter(statesProgress).length > run.length / 2;
    return { run, rank: Math.max(isCounted ? RANK.numbered : RANK.unnamed, context) };
  });
}

/** `Phase 1.1` under `Phase 1` is a part of it. But a lone heading over a whole run only introduces it. */
function outermostOf(run: Section[]): Section[] {
  if (run.every(({ parent }) => parent === run[0]?.parent)) return run;
  const members = new Set(run);
  const isNested = ({ parent }: Section): boolean =>
    parent !== undefined && (members.has(parent) || isNested(parent));
  const outermost = run.filter((section) => !isNested(section));
  return outermost.length === 1 && run.length > 2 ? outermostOf(run.slice(1)) : outermost;
}

/**
 * Some headings only speak of a phase, as in a log. They have no tasks or status, and either repeat a number
 * or stand at another level than most and run on into words, as `Phase 3 notes` does.
 */
function withoutMentions(run: Item[]): Item[] {
  if (run.every(statesProgress)) return run;
  const [usual = []] = groupBy(run, ({ block }) => block.level).sort((a, b) => b.length - a.length);
  const inLine = run.filter(
    (part) =>
      part.block.level === usual[0]?.block.level ||
      statesProgress(part) ||
      /[:：—–]| - /.test(part.label?.span.text ?? ""),
  );
  const kept = groupBy(inLine, ({ label }) => label?.number.text).flatMap((namesakes) => {
    const stated = namesakes.filter(statesProgress);
    return stated.length > 0 ? stated : namesakes.slice(0, 1);
  });
  return kept.sort((a, b) => a.block.at - b.block.at);
}

/** The runs that a section holds directly: its tables, its subsections and its list. */
function runsIn(section: Section): Candidate[] {
  const rank = rankOf(section);
  const tables = rank === RANK.aside ? [] : tablesIn(section.blocks);
  return [
    ...tables.map((rows) => tableRun(rows, rank)),
    subsectionRun(section, rank),
    listRun(section, rank),
  ];
}

function tableRun(rows: readonly Block[], rank: number): Candidate {
  const names = columnNames(rows[0] as Block).slice(0, 2);
  const isOfPhases = names.some((name) => isName(name, "phase"));
  const run = rowItems(rows, isOfPhases);
  if (isOfPhases || isPhaseRun(run)) return { run, rank: RANK.labelled };
  return {
    run,
    rank: names.some((name) => hasName(name, "step")) ? Math.max(rank, RANK.underSteps) : rank,
  };
}

/** Headings with no numbers. Under a `Phases` heading all of them count; elsewhere, those with tasks or a status. */
function subsectionRun({ children }: Section, rank: number): Candidate {
  const isListed = rank === RANK.underPhases;
  const parts = children.filter(
    (part) =>
      !holdsPhases(part) &&
      (isListed || !(isCalled(part, "criteria") || isCalled(part, "goal"))) &&
      !isStatusSection(part) &&
      !(isShort(part) && isCalled(part, "parked")),
  );
  const run =
    isListed || parts.length > 1
      ? parts.map(sectionItem).filter((part) => isListed || statesProgress(part))
      : [];
  return { run: isListed || run.length > 1 ? run : [], rank };
}

function holdsPhases({ title, children }: Section): boolean {
  return title.label?.series === "phase" || children.some(holdsPhases);
}

function listRun({ blocks }: Section, rank: number): Candidate {
  const items = bulletsIn(blocks)
    .filter((item) => !statusFieldOf(item))
    .map(bulletItem);
  const isNumbered = ({ block }: Item) => /\d/.test(block.opening);
  const isTicked = ({ block, signs }: Item) => signs[0] !== undefined && opensWith(block, signs[0]);
  if (isPhaseRun(items)) {
    return {
      run: items.filter((item) => item.label?.series === "phase" || isTicked(item)),
      rank: RANK.labelled,
    };
  }
  // Plain bullets among numbered or ticked ones are notes.
  const steps = withoutLeftovers(items.filter((item) => isNumbered(item) || isTicked(item)));
  const isRun = rank === RANK.underPhases || items.filter(statesProgress).length > items.length / 2;
  return { run: steps.length === 0 && isRun ? items : steps, rank };
}

/** Numbers that start again, with no progress on any of them, are what is left of an older list. */
function withoutLeftovers(steps: readonly Item[]): Item[] {
  const startsOver = (step: Item, index: number) =>
    /^\s*1[.)]/.test(step.block.opening) && /[02-9]/.test(steps[index - 1]?.block.opening ?? "");
  const again = steps.findIndex(startsOver);
  const isLeftover = again > 0 && steps.some(statesProgress) && !steps.slice(again).some(statesProgress);
  return steps.slice(0, isLeftover ? again : undefined);
}

function rankOf(section: Section): number {
  // The file's title names its subject, not what its parts are.
  if (section.level <= 1 && (section.level === 0 || section.parent?.children.length === 1))
    return RANK.unnamed;
  if (isOneOfSeveral(section)) return RANK.unnamed;
  const isCurrent = isCalled(section, "current");
  if (isCalled(section, "phases") && !isCurrent && !section.title.label) return RANK.underPhases;
  const asides = ["goal", "decisions", "errors", "aside", "criteria"] as const;
  if (!section.title.label && asides.some((name) => isCalled(section, name))) return RANK.aside;
  if (isCalled(section, "status")) return RANK.report;
  return isCalled(section, "steps") && !section.title.label ? RANK.underSteps : RANK.unnamed;
}

/** "Design Phase" and "Backend Implementation" do not head the whole plan if their neighbours have checklists too. */
function isOneOfSeveral(section: Section): boolean {
  const { title, parent } = section;
  if (title.label || !/^(?!all |implementation )\S+ (?:phase|implementation|tasks|work)$/i.test(title.text))
    return false;
  const hasBoxes = (each: Section) => !isCalled(each, "criteria") && contentOf(each).some(opensWithBox);
  const isLabelled = contentOf(section).some(({ text }) => /phase \d/i.test(text));
  return (
    !isLabelled &&
    hasBoxes(section) &&
    (parent as Section).children.some((each) => each !== section && hasBoxes(each))
  );
}

function phaseCount(run: readonly Item[]): number {
  return run.filter(({ label }) => label?.series === "phase").length;
}

function isPhaseRun(run: readonly Item[]): boolean {
  return phaseCount(run) > 1 && phaseCount(run) >= run.length / 2;
}
