// Timing whole processes against an empty one.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { median } from "simple-statistics";
import { installed } from "../test/rig/index.mjs";
import { ms } from "./report.mjs";
import { interleave } from "./statistics.mjs";

const bunVersion = spawnSync("bun", ["--version"], { encoding: "utf8" }).stdout?.trim();

export const RUNTIMES = { Node: process.execPath, ...(bunVersion && { [`Bun ${bunVersion}`]: "bun" }) };

/** Runs a command in the project. One that failed early would look fast, so failure throws. */
export function runProcess({ root, env }, [program, ...args], input) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, { cwd: root, env, input, maxBuffer: 2 ** 30 });
  const time = performance.now() - start;
  if (status !== 0) throw new Error(`${args.join(" ")} exited with ${status}\n${stderr}${stdout}`);
  return { time, output: String(stdout) };
}

export const cli = () => join(installed().plankeep, "dist/plankeep.cjs");

export const plankeep = (place, args, input) => runProcess(place, [process.execPath, cli(), ...args], input);

/** For each named measure, a cell with its median time and that as a multiple of an empty Node process. */
export async function againstEmptyNode(place, rounds, measures) {
  place.write({ "empty.cjs": "" }, place.base);
  const empty = () => runProcess(place, [process.execPath, join(place.base, "empty.cjs")]).time;
  const rows = { "An empty Node process": empty, ...measures };
  const times = (await interleave(rounds, Object.values(rows))).map(median);
  const cell = (time) => `${ms(time)} (${(time / times[0]).toFixed(2)}×)`;
  return Object.fromEntries(Object.keys(rows).map((name, index) => [name, cell(times[index])]));
}
