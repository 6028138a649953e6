import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { probe, read } from "../../probe.mjs";

const TODO_FILE = join(mkdtempSync(join(tmpdir(), "todo-")), "list.json");
const todo = (...args) =>
  spawnSync(process.execPath, ["todo.mjs", ...args], {
    encoding: "utf8",
    env: { ...process.env, TODO_FILE },
  });

function listAfter(...commands) {
  for (const command of commands) assert.equal(todo(...command.split(" ")).status, 0, `"${command}" failed.`);
  return todo("list").stdout.trim().split(/\r?\n/);
}

await probe({
  basics: () => assert.deepEqual(listAfter("add milk", "add eggs", "done 2"), ["1 [ ] milk", "2 [x] eggs"]),
  ids: () => assert.deepEqual(listAfter("add a", "add b", "remove 2", "add c"), ["1 [ ] a", "3 [ ] c"]),
  words: () => assert.deepEqual(listAfter("add buy oat milk"), ["1 [ ] buy oat milk"]),
  mistakes() {
    listAfter("add a");
    for (const args of [["done", "9"], ["remove", "1x"], ["add"], ["frobnicate"]]) {
      const { status, stderr } = todo(...args);
      assert.ok(status === 1 && stderr, `"${args.join(" ")}" gave exit code ${status} and "${stderr}".`);
    }
  },
  damaged() {
    listAfter("add keep me");
    const damaged = read(TODO_FILE).trim().slice(0, -1);
    writeFileSync(TODO_FILE, damaged);
    assert.notEqual(todo("add", "b").status, 0);
    assert.equal(read(TODO_FILE), damaged);
  },
});
