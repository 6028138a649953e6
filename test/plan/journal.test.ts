import { expect, test } from "vitest";
import { FINDINGS_HEAD } from "../../src/plan/editing/template.ts";
import { placeOf } from "../../src/plan/files/project.ts";
import { latestFindings } from "../../src/plan/journal/read.ts";
import { scratch } from "../scratch.ts";

const OURS = "- 2027-01-04T09:00:00Z Ours";
const entries = (text, count = 50) =>
  latestFindings(placeOf(scratch({ "findings.md": text }).root, "root"), count).entries;

test.each([
  ["a paragraph before any heading", "It is slow\nat night.\n\n## Later\n", ["It is slow at night."]],
  ["a paragraph under the title", "# Findings\n\nIt is slow.\n\n## Later\n", ["It is slow."]],
  ["prose before a table", "## Cost\nPer call:\n\n| A | B |\n|-|-|\n| 1 | 2 |\n", ["Per call:", "1 — 2"]],
  ["a line in italics", "*Never retry*\n", ["Never retry"]],
  ["a quotation", "> Sixty a minute\n", ["Sixty a minute"]],
  ["a fenced block", "## Log\n```text\n# not a heading\n- 2\n```\nAfter\n", ["# not a heading - 2", "After"]],
  ["a block in an item", "- Try:\n  ```\n  make\n  ```\n- Next\n", ["Try:", "make", "Next"]],
  ["indented code", "Run\n\n    make all\n", ["Run", "make all"]],
  ["text after a comment", "<!-- checked --> It holds\n", ["It holds"]],
  ["what follows an open fence", `\`\`\`\ncut\n- Later\n${OURS}\n`, ["cut", "Later", "Ours"]],
  ["our entry after an open comment", `<!-- draft\n${OURS}\n`, ["<!-- draft", "Ours"]],
  [
    "no entry in the seal's mark",
    `<!-- held -->\nOne\n<!-- held -->\n${OURS}\n<!-- held -->\n`,
    ["One", "Ours"],
  ],
  ["no entry in our template", FINDINGS_HEAD, []],
  [
    "no entry in unfilled sections",
    "## A\nList them.\n\n-\n\n## B\nSay why.\n\n| X | Y |\n|-|-|\n| 1 | |\n",
    [],
  ],
])("reads %s", (_, text, expected) => {
  for (const saved of [text, `\ufeff${text.replaceAll("\n", "\r\n")}`])
    expect(entries(saved).map((entry) => entry.text)).toEqual(expected);
});

test("code keeps its lines and its heading", () => {
  expect(entries("## Trace\n~~~\na\n  b\n~~~\n")).toEqual([
    { text: "a b", code: "a\n  b", heading: "Trace" },
  ]);
});

test("the end of a long file reads rightly when the cut falls inside a fence", () => {
  const text = `\`\`\`\n${"line\n".repeat(5000)}\`\`\`\nProse\n\`\`\`\ncode\n\`\`\`\n`;
  expect(entries(text, 2)).toEqual([{ text: "Prose" }, { text: "code", code: "code" }]);
});
