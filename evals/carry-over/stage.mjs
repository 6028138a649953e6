// Usage: node stage.mjs project|log|rotate TASK, in a run's folder.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { loadTask, logOf, projectOf } from "./task.mjs";

const [action, name] = process.argv.slice(2);
const task = await loadTask(name);

function write(files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}

const git = (...args) =>
  execFileSync("git", ["-c", "user.name=dev", "-c", "user.email=dev@example.com", ...args]);

const ACTIONS = {
  project() {
    write(projectOf(task));
    git("init", "--quiet", "--initial-branch=main");
    git("add", ".");
    git("commit", "--quiet", "--message=Add the stubs");
  },
  log: () => write(logOf(task)),
  rotate() {
    for (const path of Object.keys(logOf(task))) rmSync(path, { force: true });
  },
};

ACTIONS[action]();
