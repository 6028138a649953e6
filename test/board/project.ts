import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { placeOf } from "../../src/plan/files/project.ts";
import { approve } from "../../src/trust/approval.ts";
import { viewSeal } from "../../src/trust/view.ts";
import { BIN } from "../scratch.ts";

/** A plan in the usual template. Each phase is its title, its status and then its lines. */
export function planText(goal, ...phases) {
  const sections = phases.map(([title, status, ...lines], index) =>
    [`### Phase ${index + 1}: ${title}`, ...lines.map((line) => `- ${line}`), `- **Status:** ${status}`].join(
      "\n",
    ),
  );
  return `# Task Plan\n\n## Goal\n${goal}\n\n## Phases\n\n${sections.join("\n\n")}\n`;
}

export const simplePlan = (goal) => planText(goal, ["Build", "in_progress", "[x] Draft it", "[ ] Polish it"]);

export const numbered = (count, line) => Array.from({ length: count }, (_, index) => line(index + 1));

export function approveAll({ machine, root }, id = "root") {
  const place = placeOf(root, id);
  approve(machine, place, viewSeal(machine, place).held);
}

/** Marks a line's text as held, as a commit from another machine would bring it. */
export const held = (line) => `${line} <!-- held -->`;

/** Runs the built `plankeep board` for one test, and gives the first line that it prints. */
export async function spawnBoard({ root, env }, args = []) {
  const child = spawn(process.execPath, [BIN, "board", ...args], {
    cwd: root,
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const stop = async () => {
    child.kill();
    await exited;
  };
  onTestFinished(stop);
  const { value: url } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  if (!url) throw new Error("`plankeep board` ended without printing an address.");
  return { url, stop };
}
