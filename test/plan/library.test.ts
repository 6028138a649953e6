import { expect, test } from "vitest";
import { changeStatus, createPlan, editPlan, findProject, loadPlan, placeById } from "../../dist/library.js";
import { scratch } from "../scratch.ts";

test("the built library makes, edits and reads a plan", () => {
  const { root } = scratch();
  createPlan(root, { goal: "Goal", phases: [{ title: "A", tasks: [{ text: "a" }] }] }, 0);
  const place = placeById(findProject(root, {}), "root");
  editPlan(place, [changeStatus({ ids: ["1.1"], status: "complete" })]);
  expect(loadPlan(place).phases).toMatchObject([{ title: "A", status: "complete" }]);
});
