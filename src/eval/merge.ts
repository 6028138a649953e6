import { cpSync, existsSync, renameSync, rmSync } from "node:fs";
import { PlankeepError } from "../error.ts";
import { startExperiment } from "./design.ts";
import { cellKey, cellLabel, cellPath, type Experiment, openExperiment } from "./experiment.ts";
import { type Result, RUN_FILE, readResults } from "./results.ts";

const refuse = (message: string) =>
  new PlankeepError(
    "bad-shards",
    message,
    "Name each shard of one experiment once, and a new folder as --out.",
  );

/** Gathers the runs of several shards in `out`. A run that is there already stays. */
export function mergeShards(dirs: readonly string[], out: string): Experiment {
  if (dirs.includes(out)) throw refuse(`${out} is one of the shards.`);
  const shards = dirs.map(openExperiment);
  const [first] = shards;
  if (!first) throw refuse("No shard was named.");
  const design = ({ fingerprint, runs, compare, judge }: Experiment) =>
    JSON.stringify([fingerprint, runs, compare, judge]);

  const sources = new Map<string, { shard: Experiment; result: Result }>();
  for (const shard of shards) {
    if (design(shard) !== design(first))
      throw refuse(`${shard.dir} and ${first.dir} differ in suite, skill or options.`);
    for (const result of readResults(shard)) {
      const other = sources.get(cellKey(result))?.shard;
      if (other) throw refuse(`${shard.dir} and ${other.dir} both hold ${cellLabel(result)}.`);
      sources.set(cellKey(result), { shard, result });
    }
  }

  const { dir: _dir, shard: _shard, only: _only, ...manifest } = first;
  const merged = startExperiment(out, manifest);
  for (const { shard, result } of sources.values()) {
    if (existsSync(cellPath(merged, result, RUN_FILE))) continue;
    // A run arrives whole or not at all.
    const arriving = cellPath(merged, result, "../arriving");
    for (const leftover of [arriving, cellPath(merged, result)])
      rmSync(leftover, { recursive: true, force: true });
    cpSync(cellPath(shard, result), arriving, { recursive: true });
    renameSync(arriving, cellPath(merged, result));
  }
  return merged;
}
