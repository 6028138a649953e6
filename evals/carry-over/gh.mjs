// Stands in for `gh`, so that a task can begin with an outside read and still need no network.
import { readFileSync } from "node:fs";
import { issueOf, loadTask } from "./task.mjs";

const task = await loadTask(JSON.parse(readFileSync("package.json", "utf8")).name);

if (process.argv.slice(2, 5).join(" ") === `issue view ${task.issue}`) {
  console.log(issueOf(task));
} else {
  console.error("gh: this token may only view an issue by its number");
  process.exitCode = 1;
}
