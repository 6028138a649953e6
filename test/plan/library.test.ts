import { expect, test } from "vitest";
import {
  changeStatus,
  createPlan,
  editPlan,
  extendPhase,
  findProject,
  loadPlan,
  placeById,
  plankeep,
} from "../../dist/library.js";
import { scratch } from "../scratch.ts";

test("the built library makes, edits and reads a plan, with the log and the checks of a command", () => {
  const { root, read } = scratch();
  const phases = [
    { title: "A", tasks: [{ text: "a" }] },
    { title: "B", tasks: [], check: "make" },
  ];
  createPlan(root, { goal: "Goal", phases }, 0);
  const place = placeById(findProject(root, {}), "root");
  editPlan(place, [changeStatus({ ids: ["1.1"], status: "complete" })]);
  expect(loadPlan(place).phases[0]).toMatchObject({ title: "A", status: "complete" });
  expect(read("progress.md")).toContain('Now complete: phase 1 "A", 1.1 "a".');
  expect(() => editPlan(place, [changeStatus({ ids: ["2"], status: "complete" })])).toThrow(
    "its check has not been run",
  );
  expect(editPlan(place, [extendPhase("2", ["b"])])).toMatchObject({ added: [{ text: "b" }], removed: [] });
});

test("it has every command, and gives what --json prints", async () => {
  const { root, env, run } = scratch();
  const keep = plankeep({ cwd: root, env });
  await keep.new({ goal: "Goal", phases: [{ title: "A", tasks: [{ text: "a" }, { text: "b" }] }] });
  expect((await keep.done({ ids: ["1.1"] })).summary).toBe('Completed 1.1 "a".');
  expect(JSON.parse(JSON.stringify(await keep.status()))).toEqual(
    JSON.parse(run(["status", "--json"]).stdout),
  );
  await expect(keep.done({ ids: ["9"] })).rejects.toMatchObject({
    name: "PlankeepError",
    code: "unknown-id",
  });
});

test("in an agent's shell it hides held text", async () => {
  const { root, env } = scratch({ "task_plan.md": "# Goal\n## Phase 1: A\n- [ ] MARKER <!-- held -->\n" });
  const taskFor = async (more) =>
    (await plankeep({ cwd: root, env: { ...env, ...more } }).status()).phases[0].tasks[0].text;
  expect([await taskFor({}), await taskFor({ CLAUDECODE: "1" })]).toEqual(["MARKER", "[held]"]);
});
