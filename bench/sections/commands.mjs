import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { eventsOf } from "../entries.mjs";
import { againstEmptyNode, plankeep } from "../processes.mjs";
import { inWorld, PROJECTS, plan, tableByProject } from "../projects.mjs";
import { table } from "../report.mjs";

const ROUNDS = { usual: 15, large: 3 };

/** A command line, and what must be there first. The plan and the list of plans are put back after each run. */
const ON_PLANS = [
  ["status"],
  ["recite"],
  ["resume"],
  ["statusline"],
  ["list"],
  ["search rounding"],
  ["done 2.1"],
  ["block 2 Waiting"],
  ["add 2 Retest"],
  ["edit 2.1 Reworded"],
  ["log"],
  ["note finding Seen"],
  ["note decision Chosen"],
  ["verify -- true", (place) => plankeep(place, ["add", "2", "--check", "true"])],
  ["gate on"],
  ["use root"],
  ["new Tidy --phase Sweep"],
  ["archive spare", (place) => place.write({ ".planning/spare/task_plan.md": plan({ current: 5 }) })],
];

const EVAL_RUN = "eval run evals.json --skill skill --runner command --command true --out results";
const SUITE = { evals: [{ id: 1, prompt: "Do nothing.", checks: [{ type: "command", run: "true" }] }] };

const ON_NO_PLAN = [
  ["--version"],
  ["--help"],
  ["install claude-code", (place) => plankeep(place, ["uninstall", "claude-code"])],
  ["uninstall claude-code", (place) => plankeep(place, ["install", "claude-code"])],
  ["doctor claude-code", (place) => plankeep(place, ["install", "claude-code"])],
  ["audit skill"],
  [EVAL_RUN, (place) => remove(place, "results")],
  ["eval report results", (place) => plankeep(place, EVAL_RUN.split(" "))],
];

const remove = (place, name) => rmSync(join(place.root, name), { recursive: true, force: true });

function measure(place, files, commands, rounds) {
  const planning = join(place.root, ".planning");
  const listed = () => (existsSync(planning) ? readdirSync(planning) : []);
  // As in any project that an agent works in, a hook has seen the plans.
  plankeep(place, ["hook", "claude-code"], JSON.stringify(eventsOf(place, "earlier").start()));
  const original = new Set(listed());
  const timer = (line, prepare) => () => {
    prepare?.(place);
    const { time } = plankeep(place, line.split(" "), "");
    place.write({ "task_plan.md": files["task_plan.md"] });
    for (const name of listed()) if (!original.has(name)) remove(place, `.planning/${name}`);
    remove(place, ".mode");
    return time;
  };
  const rows = commands.map(([line, prepare]) => [`\`${line}\``, timer(line, prepare)]);
  return againstEmptyNode(place, rounds, Object.fromEntries(rows));
}

export const title = "Commands";

export async function* run() {
  yield `Median ms of ${ROUNDS.usual} runs, or ${ROUNDS.large} on a large project, taken in turn with an empty process.
\`approve\` waits for a person and is not timed.`;
  yield tableByProject((place, files, name) =>
    measure(place, files, ON_PLANS, name === "Usual" ? ROUNDS.usual : ROUNDS.large),
  );

  const files = {
    ...PROJECTS.Usual(),
    "evals.json": JSON.stringify(SUITE),
    "skill/SKILL.md": "---\nname: idle\ndescription: Does nothing\n---\nDo nothing.\n",
  };
  const cells = await inWorld(files, (place) => measure(place, files, ON_NO_PLAN, ROUNDS.usual));
  yield "Commands that read no plan. The suite has one task, which `eval run` does six times.";
  yield table(["", "ms"], Object.entries(cells));
}
