// The projects that are timed: a usual one, and three that are each large in one way.
import { world } from "../test/rig/index.mjs";
import { table } from "./report.mjs";

export const GOAL = "Move invoice export from the nightly batch to a streaming endpoint";

const STAGES = ["Survey", "Design", "Build", "Verify", "Release"];
const VERBS = ["List", "Measure", "Rewrite", "Test", "Document", "Review", "Remove"];
const THINGS = [
  "the CSV writer",
  "currency rounding",
  "the retry queue",
  "tax codes",
  "paging",
  "the audit log",
];

export const range = (length) => Array.from({ length }, (_, index) => index);
const chore = (n) => `${VERBS[n % VERBS.length]} ${THINGS[n % THINGS.length]} in \`src/export/part-${n}.ts\``;

function phase(index, current) {
  const status = index < current ? "complete" : index === current ? "in_progress" : "pending";
  const tasks = range(4).map((n) => `- [${index < current ? "x" : " "}] ${chore(index * 4 + n)}\n`);
  return `### Phase ${index + 1}: ${STAGES[index % STAGES.length]}\n${tasks.join("")}- **Status:** ${status}\n\n`;
}

export function plan({ phases = 5, current = 1, goal = GOAL } = {}) {
  const decisions = range(6).map((n) => `| ${chore(n)} first | The later steps depend on it |\n`);
  return [
    `# Task Plan: Invoice export\n\n## Goal\n${goal}\n\n## Phases\n\n`,
    ...range(phases).map((index) => phase(index, current)),
    `## Decisions Made\n| Decision | Rationale |\n|---|---|\n${decisions.join("")}\n`,
    "## Errors Encountered\n| Error | Attempt | Resolution |\n|---|---|---|\n| Export timed out | 1 | Paged the query |\n",
  ].join("");
}

function journal(title, bytes) {
  const lines = [`# ${title}\n\n`];
  for (let size = 0; size < bytes; size += lines.at(-1).length) {
    lines.push(`- ${chore(lines.length)}: ${lines.length % 97} rows differ from the batch\n`);
  }
  return lines.join("");
}

function planFiles({ folder = "", journalBytes = 4000, ...shape } = {}) {
  return {
    [`${folder}task_plan.md`]: plan(shape),
    [`${folder}findings.md`]: journal("Findings", journalBytes),
    [`${folder}progress.md`]: journal("Progress Log", journalBytes),
  };
}

const finishedPlan = (n) =>
  planFiles({ folder: `.planning/2025-06-01-job-${n}/`, current: 5, goal: chore(n) });

export const PROJECTS = {
  Usual: () => planFiles(),
  "1 MB plan": () => planFiles({ phases: 3750 }),
  "50 MB notes": () => planFiles({ journalBytes: 25e6 }),
  "500 plans": () => Object.assign(planFiles(), ...range(499).map(finishedPlan)),
};

export const HUGE_RESULT = "A line of what some tool printed.\n".repeat(600_000);

/** Edits the plan as a person would, and returns its new goal. */
export function editGoal(place, files, round) {
  const goal = `${GOAL} by week ${round}`;
  place.write({ "task_plan.md": files["task_plan.md"].replace(GOAL, goal) });
  return goal;
}

/** Runs `act` in a new world that holds `files`. */
export async function inWorld(files, act) {
  const place = world({ files });
  try {
    return await act(place);
  } finally {
    await place.close();
  }
}

/** A table with a column for each project. `measure` gives one column, as cells by their row's name. */
export async function tableByProject(measure) {
  const columns = [];
  for (const [name, make] of Object.entries(PROJECTS)) {
    const files = make();
    columns.push(await inWorld(files, (place) => measure(place, files, name)));
  }
  const rows = Object.keys(columns[0]).map((name) => [name, ...columns.map((column) => column[name])]);
  return table(["", ...Object.keys(PROJECTS)], rows);
}
