import { closeSync, ftruncateSync, openSync, readdirSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { rewriteFile } from "../../src/plan/files/save.ts";
import { scratch } from "../scratch.ts";

/** Steps that run straight after the next renames, where a real race would land only by chance. */
const afterRename = vi.hoisted(() => []);
vi.mock("node:fs", async (original) => {
  const fs = await original();
  const renameSync = (from, to) => {
    fs.renameSync(from, to);
    afterRename.shift()?.();
  };
  return { ...fs, renameSync };
});

const tick = (bytes) => ({ bytes: Buffer.from(String(bytes).replace("[ ]", "[x]")) });

test("a direct edit during a command is kept, and the command is made on top of it", () => {
  const { root, read } = scratch({ "a.md": "[ ] a" });
  const edits = ["[ ] a, edited"];
  rewriteFile(join(root, "a.md"), (bytes) => {
    if (edits.length > 0) writeFileSync(join(root, "a.md"), edits.pop());
    return tick(bytes);
  });
  expect(read("a.md")).toBe("[x] a, edited");
});

describe.skipIf(process.platform === "win32")(
  "an edit that goes into the file that was just replaced",
  () => {
    function race(text, alsoWritten) {
      const made = scratch({ "a.md": "[ ] a" });
      const file = join(made.root, "a.md");
      const fd = openSync(file, "r+");
      afterRename.push(() => {
        ftruncateSync(fd);
        writeSync(fd, text, 0);
        closeSync(fd);
        if (alsoWritten) writeFileSync(file, alsoWritten);
      });
      return { ...made, save: () => rewriteFile(file, tick) };
    }

    test.each([
      ["[ ] b", undefined, "[x] b"],
      ["[ ] a, more", undefined, "[x] a, more"],
      ["[ ] a, more", "[x] A", "[x] A, more"],
    ])("is put back: %j with %j since", (text, since, expected) => {
      const { save, read } = race(text, since);
      save();
      expect(read("a.md")).toBe(expected);
    });

    test("is kept in a copy when it cannot be merged", () => {
      const { save, read, root } = race("[ ] b", "[x] c");
      expect(save).toThrow(/at the same instant/);
      expect(readdirSync(root).sort().map(read)).toEqual(["[x] c", "[ ] b"]);
    });
  },
);
