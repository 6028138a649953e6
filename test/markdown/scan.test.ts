import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { readBlocks } from "../../src/markdown/blocks.ts";
import { scanBlocks } from "../../src/markdown/scan.ts";

const OPENINGS = ["", " ", "  ", "   ", "    ", "\t", "- ", "* ", "1. ", "2. ", "10) ", "-   ", "-\t", "> "];
const BODIES = [
  ...["", "", "text", "[ ] task", "# One", "### Three", "####### Seven", "#", "-", "1.", "01. one"],
  ...["```", "```js", "````", "~~~", "``` a`b", "---", "--", "===", "***", "_ _ _"],
  ...["| a | b |", "a | b", "a |", "| a \\| b |", "|", "|---|---|", "--- | :-:", "|-|"],
  ...["<!-- open", "<!-- closed -->", "end -->", "<pre>", "</pre>"],
];
const KINDS = {
  paragraph_open: "paragraph",
  heading_open: "heading",
  table_open: "table",
  fence: "fence",
  code_block: "code",
  html_block: "html",
};

const markdownIt = new MarkdownIt({ html: true }).disable(["reference", "inline"]);

function scanned(lines) {
  const found = [];
  scanBlocks(lines, {
    openItem: (line, list) => found.push(`item ${line} of ${list}`),
    leaf: ({ kind, first, stop }) => found.push(`${kind} ${first}-${stop}`),
  });
  return found;
}

function parsed(lines) {
  const lists = [];
  return markdownIt.parse(lines.join("\n"), {}).flatMap(({ type, map }) => {
    if (type.endsWith("list_open")) lists.push(map[0]);
    if (type.endsWith("list_close")) lists.pop();
    if (type === "list_item_open") return `item ${map[0]} of ${lists.at(-1)}`;
    return type in KINDS ? `${KINDS[type]} ${map.join("-")}` : [];
  });
}

test("blocks stand on the lines where markdown-it finds them", () => {
  const line = fc
    .tuple(fc.array(fc.constantFrom(...OPENINGS), { maxLength: 3 }), fc.constantFrom(...BODIES))
    .map(([openings, body]) => openings.join("") + body);
  const agrees = (lines) => void expect(scanned(lines)).toEqual(parsed(lines));
  fc.assert(fc.property(fc.array(line, { maxLength: 10 }), agrees), { seed: 20270104, numRuns: 5000 });
});

test.each([
  ["a bullet with no space", ["-[ ] a"], ["item 0 of 0", "paragraph 0-1"]],
  ["a typed bullet", ["•a"], ["item 0 of 0", "paragraph 0-1"]],
  ["hashes with no space", ["##Build"], ["heading 0-1"]],
  ["a list within a tag", ["<details>", "- a"], ["paragraph 0-1", "item 1 of 1", "paragraph 1-2"]],
])("%s is read as it was meant", (_, lines, expected) => {
  expect(scanned(lines)).toEqual(expected);
});

test("no line is lost in a list of any depth", () => {
  const lines = Array.from({ length: 200 }, (_, depth) => `> ${"  ".repeat(depth)}- step ${depth}`);
  expect(readBlocks(lines.join("\n")).map(({ text }) => text)).toEqual(lines.map((_, n) => `step ${n}`));
});
