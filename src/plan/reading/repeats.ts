/** Many plans list their phases once as an overview and again with details. Both describe one phase. */
import type { Item } from "./item.ts";

export interface OtherRun {
  readonly run: readonly Item[];
  /** It is presented just as the chosen run is, so what it does not repeat goes on with the plan. */
  readonly isPeer: boolean;
}

export function joinRuns(chosen: readonly Item[], others: readonly OtherRun[]): Item[] {
  const phases = [...chosen];
  if (others.length === 0) return phases;
  const known = new Set(phases.flatMap((phase) => [phase, ...phase.tasks]).map(({ block }) => block));
  const byTitle = indexBy(
    phases,
    ({ label, text }) => label && `${label.number.text} ${text.slice(0, 4).toLowerCase()}`,
  );
  const byNumber = indexBy(phases, ({ label }) => label?.number.text);
  for (const { run, isPeer } of others) {
    // A table of the same numbers is an overview, however it words the titles.
    const isOverview =
      run[0]?.block.kind === "row" &&
      phases[0]?.block.kind !== "row" &&
      run.length === chosen.length &&
      run.every((item) => byNumber(item) !== undefined);
    const seen = new Set<number>();
    for (const item of run.filter(({ block }) => !known.has(block))) {
      const index = isOverview ? byNumber(item) : byTitle(item);
      if (index !== undefined && !seen.has(index) && seen.add(index))
        phases[index] = withRepeat(phases[index] as Item, item);
      else if (isPeer) phases.push(item);
    }
  }
  return phases.sort((a, b) => a.block.at - b.block.at);
}

function indexBy(
  phases: readonly Item[],
  keyOf: (item: Item) => string | undefined,
): (item: Item) => number | undefined {
  const indexes = new Map(phases.map((phase, index) => [keyOf(phase), index] as const).reverse());
  indexes.delete(undefined);
  return (item) => indexes.get(keyOf(item));
}

function withRepeat(phase: Item, repeat: Item): Item {
  return {
    ...phase,
    repeats: [...phase.repeats, repeat],
    echoes: [...phase.echoes, ...repeat.signs, ...repeat.echoes],
    tasks: phase.tasks.length > 0 ? phase.tasks : repeat.tasks,
    checks: [...phase.checks, ...repeat.checks],
  };
}
