import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runChecks } from "../../src/eval/checks.ts";
import { runProcess } from "../../src/eval/process.ts";
import { scratch, writeFiles } from "../scratch.ts";

const NOTES =
  "\uFEFF# Notes\r\n\r\n## Goal\r\nShip it\r\n### Detail\r\nsoon\r\n## Other\r\n```\r\n## Fenced\r\n```\r\n";

function sceneOf({ root, env }) {
  const limits = { timeoutSeconds: 5, signal: new AbortController().signal };
  return {
    work: root,
    reply: "All done.",
    outputs: [{ path: "src/a.js", change: "changed", kept: true }],
    turns: [
      { number: 1, acts: [{ tool: "Bash", input: '{"command":"npm test && npm test"}' }] },
      { number: 3, acts: [{ said: "Reading." }, { tool: "Read", input: '{"path":"a"}' }] },
    ],
    run: (command) => runProcess(command, { ...limits, cwd: root, env }),
  };
}

test.each([
  [{ type: "file_exists", path: "**/*.js" }, true, "src/a.js"],
  [{ type: "file_exists", path: "[id].txt" }, true, "[id].txt"],
  [{ type: "file_exists", path: "gone", not: true }, true, "No file matches"],
  [{ type: "file_unchanged", path: "notes.md" }, true, "as it was"],
  [{ type: "file_unchanged", path: "src" }, false, "src/a.js was changed"],
  [{ type: "file_unchanged", path: "." }, false, "src/a.js was changed"],
  [{ type: "file_unchanged", path: "old" }, false, "old/b.txt was deleted"],
  [{ type: "file_unchanged", path: "typo" }, false, "no file or folder"],
  [{ type: "file_matches", path: "notes.md", pattern: "^ship it$" }, true, "notes.md: Ship it"],
  [{ type: "file_matches", path: "notes.md", pattern: "ship", match_case: true }, false, "Found none"],
  [{ type: "file_matches", path: "notes.md", pattern: "^## ", min: 4 }, false, "Found 3"],
  [{ type: "file_matches", path: "gone", pattern: "x", max: 0 }, false, "No file matches"],
  [{ type: "tool_used", tool: "Read", from_step: 2 }, true, "Found 1"],
  [{ type: "tool_used", tool: "Bash", from_step: 2 }, false, "Found none"],
  [{ type: "reply_matches", pattern: "done" }, true, "All done."],
  [{ type: "section", path: "notes.md", heading: "^Notes$" }, true, 'under "Notes"'],
  [{ type: "section", path: "notes.md", heading: "goal", pattern: "soon" }, true, "soon"],
  [{ type: "section", path: "notes.md", heading: "other", pattern: "soon" }, false, "Found none"],
  [{ type: "section", path: "notes.md", heading: "Fenced" }, false, "Found none"],
  [{ type: "tool_used", tool: "Bash", pattern: "npm test", max: 1 }, true, "Found 1"],
  [{ type: "tool_used", max: 1 }, false, "Found 2"],
  [{ type: "command", run: "node src/a.js" }, true, "Exited with 0. 42"],
  [{ type: "command", run: ["node", "-e", "process.exit(2)"] }, false, "Exited with 2"],
  [{ type: "command", run: ["no-such-program"] }, false, "Could not start"],
])("%j gives %s", async (check, passed, evidence) => {
  const scene = sceneOf(
    scratch({ "notes.md": NOTES, "src/a.js": "console.log(42)", "[id].txt": "", "old/a.txt": "" }),
  );
  scene.outputs.push({ path: "old/b.txt", change: "deleted", kept: false });
  expect(await runChecks([check], scene)).toEqual([{ passed, evidence: expect.stringContaining(evidence) }]);
});

test("files are examined as the agent left them, before any command runs", async () => {
  const checks = [
    { type: "command", run: ["node", "-e", "fs.writeFileSync('made', '')"] },
    { type: "file_exists", path: "made" },
  ];
  expect(await runChecks(checks, sceneOf(scratch()))).toMatchObject([{ passed: true }, { passed: false }]);
});

test("a link out of the folder is not quoted", async () => {
  const project = scratch();
  writeFiles(project.home, { private: "hidden words" });
  symlinkSync(join(project.home, "private"), join(project.root, "link"));
  const [finding] = await runChecks(
    [{ type: "file_matches", path: "link", pattern: "hidden" }],
    sceneOf(project),
  );
  expect(finding).toEqual({ passed: false, evidence: "Found none." });
});
