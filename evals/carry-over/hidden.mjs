// Usage: node hidden.mjs TASK INDEX, in a run's folder. Tests one obligation.
import { deepStrictEqual } from "node:assert";
import { load } from "../probe.mjs";
import { loadTask, probesOf } from "./task.mjs";

const [name, index] = process.argv.slice(2);
const task = await loadTask(name);
const { probe, expected } = probesOf(task)[index];

try {
  deepStrictEqual(probe(await load(task.source)), expected);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
