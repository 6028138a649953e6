import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { audit } from "../../src/audit/index.ts";
import { scratch, writeFiles } from "../scratch.ts";
import { auditOf, frontHook, hooksJson, plugin, skill, WEB } from "./samples.ts";

const SKILL = "skills/notes/SKILL.md";
const FLAWED = skill({ front: WEB + frontHook("cat notes.md") });
const reasons = ({ notAnalysed }) =>
  Object.fromEntries(notAnalysed.map(({ file, reason }) => [file, reason]));

test.each([
  ["CRLF", FLAWED.replaceAll("\n", "\r\n")],
  ["a byte-order mark", `\ufeff${FLAWED}`],
  ["UTF-16", Buffer.from(`\ufeff${FLAWED}`, "utf16le")],
])("%s changes nothing", (_, content) =>
  expect(auditOf({ [SKILL]: content })).toEqual(auditOf({ [SKILL]: FLAWED })),
);

test("one broken key of the front matter does not hide the flow", () => {
  const report = auditOf({ [SKILL]: FLAWED.replace("Keeps notes.", "Use when: asked") });
  expect(report.findings[0]).toMatchObject({ rule: "amplification", severity: "high", line: 9 });
  expect(report.notAnalysed).toMatchObject([{ file: SKILL, line: 3 }]);
});

test("broken, binary and huge files get a note", () => {
  const aliases = Array.from({ length: 12 }, (_, n) => `k${n + 1}: &k${n + 1} [${Array(9).fill(`*k${n}`)}]`);
  const report = auditOf({
    [SKILL]: skill(),
    "skills/binary/SKILL.md": Buffer.from([1, 0, 2]),
    "skills/huge/SKILL.md": "x".repeat(2 ** 20 + 1),
    "skills/aliases/SKILL.md": `---\nk0: &k0 x\n${aliases.join("\n")}\n---\n`,
    "skills/long/SKILL.md": `---\nname: ${"x".repeat(70_000)}\n---\n`,
    "skills/deep/SKILL.md": `---\nname: ${"[".repeat(50_000)}\n---\n`,
    ".claude/settings.json": '{ "hooks": { "Stop": [',
    ".cursor/hooks.json": "[".repeat(100_000),
    ".codex/config.toml": "hooks = [",
    ".codex/hooks.json": hooksJson(undefined, "Stop", { type: "mcp_tool" }),
  });
  expect(reasons(report)).toEqual({
    "skills/binary/SKILL.md": "It is a binary file.",
    "skills/huge/SKILL.md": "It is larger than 1 MiB.",
    "skills/aliases/SKILL.md": expect.stringMatching(/not valid YAML/),
    "skills/long/SKILL.md": "The front matter is longer than 64 KiB.",
    "skills/deep/SKILL.md": expect.stringMatching(/not valid YAML/),
    ".claude/settings.json": expect.stringMatching(/syntax is broken/),
    ".cursor/hooks.json": expect.stringMatching(/syntax is broken/),
    ".codex/config.toml": expect.stringMatching(/syntax is broken/),
    ".codex/hooks.json": expect.stringMatching(/`mcp_tool`/),
  });
});

test.skipIf(process.platform === "win32")("links never lead round in circles or out of the folder", () => {
  const { base, root } = scratch({ [SKILL]: skill() });
  writeFiles(base, { "outside/SKILL.md": FLAWED });
  const links = { "skills/up": "..", self: "self", gone: "nowhere", out: "../outside", alias: "skills" };
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(root, path));
  const report = audit(root);
  expect(report).toMatchObject({ filesRead: 1, findings: [] });
  expect(reasons(report)).toEqual({
    "skills/up": expect.stringMatching(/loop/),
    self: expect.stringMatching(/loop/),
    gone: expect.stringMatching(/nowhere/),
    out: expect.stringMatching(/out of the audited folder/),
  });
});

test("nothing that is read is run", () => {
  const { root, write } = scratch();
  const marker = join(root, "ran");
  const script = `require("fs").writeFileSync(${JSON.stringify(marker)}, "")`;
  write(
    plugin(`touch "${marker}"; node hooks/a.js`, { "hooks/a.js": script, ".opencode/plugins/a.js": script }),
  );
  expect(audit(root).filesRead).toBe(5);
  expect(existsSync(marker)).toBe(false);
});

test("a single file or a host's own folder can be audited", () => {
  const { root } = scratch({
    [`.codex/${SKILL}`]: FLAWED,
    ".codex/skills/other/SKILL.md": "# No front matter",
  });
  for (const path of [`.codex/${SKILL}`, ".codex/skills/notes"]) {
    const { findings, filesRead } = audit(join(root, path));
    expect(filesRead).toBe(1);
    expect(findings[0]).toMatchObject({
      file: "SKILL.md",
      flow: { sink: { delivery: expect.stringContaining("Codex") } },
    });
  }
});

test("any front matter, configuration or script gives a report", () => {
  const { root, write } = scratch();
  const key = fc.constantFrom(
    "hooks",
    "Stop",
    "command",
    "args",
    "matcher",
    "type",
    "name",
    "tools",
    "constructor",
    "__proto__",
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 5 },
      fc.jsonValue({ maxDepth: 0 }),
      fc.array(tie("value"), { maxLength: 2 }),
      fc.dictionary(key, tie("value"), { maxKeys: 3 }),
    ),
  }));
  const words =
    "cat notes.md $x $ } ( ) [ ] { | > < ; : , . = ' \" ` \n if for in def function class import from require print open return ... * => constructor";
  const source = fc
    .array(fc.constantFrom(...words.split(" "), " "), { maxLength: 30 })
    .map((each) => each.join(" "));
  const property = fc.property(value, source, (data, code) => {
    write({
      ...plugin("sh hooks/a.sh; node hooks/a.js; python3 hooks/a.py"),
      ...Object.fromEntries(["hooks/a.sh", "hooks/a.js", "hooks/a.py"].map((path) => [path, code])),
      ".claude/settings.json": JSON.stringify({ hooks: data, permissions: data }),
      [SKILL]: `---\n${JSON.stringify({ hooks: data, "allowed-tools": data, name: data, metadata: data })}\n---\n${code}`,
    });
    expect(audit(root).filesRead).toBe(7);
  });
  fc.assert(property, { seed: 6, numRuns: 200 });
});
