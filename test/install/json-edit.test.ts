import fc from "fast-check";
import { expect, test } from "vitest";
import { withEntries, withoutEntries } from "../../src/install/entries.ts";
import { jsonFormat } from "../../src/install/json-edit.ts";

const ENTRIES = [
  { path: ["hooks", "Stop"], value: { command: "ours" }, inList: true },
  { path: ["hooks", "Start"], value: "ours", inList: true },
  { path: ["plugins", "plankeep"], value: { enabled: true } },
];

const gap = fc.constantFrom("", " ", "\n", "\r\n\t", " /* note, ] */ ", " // note, }\n  ");
const container = (open, members, close) =>
  fc
    .tuple(members, fc.array(gap, { minLength: 12, maxLength: 12 }), fc.boolean())
    .map(([items, [...gaps], trailing]) => {
      const body = items.map((item) => gaps.pop() + item + gaps.pop()).join(",");
      return `${open}${body}${trailing && body ? "," : ""}${gaps.pop()}${close}`;
    });
const object = (members) =>
  container(
    "{",
    fc
      .record(members, { requiredKeys: [] })
      .map((all) => Object.entries(all).map(([key, text]) => `"${key}": ${text}`)),
    "}",
  );
const scalar = fc.constantFrom("1", '"a // b"', "null", "{}");
const list = container("[", fc.array(scalar, { maxLength: 3 }), "]");
const configs = object({
  first: scalar,
  hooks: object({ Stop: list, Other: list }),
  plugins: object({ theirs: scalar }),
  last: list,
});

const open = (text) => ({ path: "config.json", format: jsonFormat, exists: true, text, bom: "" });
const notesIn = (text) => text.match(/note/g)?.length;
/** Containers that end up empty are dropped along with our entries. */
const leaves = (data) =>
  JSON.stringify([data.first, data.hooks?.Stop ?? [], data.hooks?.Other, data.plugins?.theirs, data.last]);

test("entries go into any JSON with comments, and come out again", () => {
  const property = fc.property(configs, (text) => {
    const installed = withEntries(open(text), ENTRIES, undefined);
    const data = jsonFormat.parse(installed.text);
    expect([data.hooks.Stop.at(-1), data.hooks.Start, data.plugins.plankeep]).toEqual([
      { command: "ours" },
      ["ours"],
      { enabled: true },
    ]);
    expect(notesIn(installed.text)).toBe(notesIn(text));
    expect(withEntries(open(installed.text), ENTRIES, installed.receipt)).toEqual(installed);
    expect(withoutEntries(open(installed.text), ENTRIES, installed.receipt)).toBe(text);

    const afterEdit = withoutEntries(open(`${installed.text}\n`), ENTRIES, installed.receipt);
    expect(afterEdit).not.toMatch(/ours|plankeep/);
    expect(leaves(jsonFormat.parse(afterEdit))).toBe(leaves(jsonFormat.parse(text)));
    expect(notesIn(afterEdit)).toBe(notesIn(text));
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});
