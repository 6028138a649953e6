import { readFileSync } from "node:fs";
import { availableParallelism, cpus, loadavg, release, totalmem, type } from "node:os";
import { join } from "node:path";
import { installed } from "../test/rig/index.mjs";

const line = (cells) => `| ${cells.join(" | ")} |`;

export const table = (head, rows) => [line(head), line(head.map(() => "---")), ...rows.map(line)].join("\n");

export const count = (number) => Math.round(number).toLocaleString("en-US");
export const ms = (time) => (Math.abs(time) >= 100 ? count(time) : time.toFixed(Math.abs(time) >= 1 ? 1 : 2));
export const interval = ({ median, low, high }) => `${ms(median)} (${ms(low)} to ${ms(high)})`;

const manifest = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

export function describeMachine() {
  const { modules, plankeep } = installed();
  const { node, ...pinned } = manifest(join(modules, "..")).dependencies;
  const versions = Object.entries({ plankeep: manifest(plankeep).version, ...pinned });
  return [
    `${cpus()[0].model}, ${availableParallelism()} cores, ${count(totalmem() / 2 ** 30)} GiB, ${type()} ${release()}.`,
    `Load average at the start: ${loadavg()[0].toFixed(1)}.`,
    `plankeep runs on Node ${process.versions.node}, and the hosts that need Node on ${node}.`,
    `${versions.map((pair) => pair.join(" ")).join(", ")}.`,
  ].join("\n");
}
