import schema from "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json";
import Ajv from "ajv";
import addFormats from "ajv-formats";
import { expect, test } from "vitest";
import { scratch } from "../scratch.ts";
import { frontHook, plugin, skill, WEB } from "./samples.ts";

const FLAWED = { "notes/SKILL.md": skill({ front: WEB + frontHook("head notes.md; notes-cli") }) };

test("the text report draws the flow and gives the fix", () => {
  const { stdout, status } = scratch(FLAWED).run(["audit"]);
  expect(status).toBe(1);
  expect(stdout).toMatchInlineSnapshot(`
    "HIGH  amplification
      notes/SKILL.md:9
        Outside content can be written to notes.md, which is put back into context again and again. It
        comes in without the user being asked.

        source  allowed-tools pre-approves WebFetch
          │     notes/SKILL.md:4
          ▼
        store   "Write what you learn to \`notes.md\`"
          │     notes/SKILL.md:12
          ▼
        sink    every UserPromptSubmit hook prints it as plain output
                notes/SKILL.md:9
                Claude Code gives plain output from UserPromptSubmit to the model.

        Fix: Keep outside content in a file that nothing prints or loads, and put only reviewed text
        from notes.md into context. Have the user asked before outside content comes in.

    MEDIUM  preapproved-web
      notes/SKILL.md:4
        allowed-tools pre-approves WebFetch, so any page can be read without the user being asked.
        Fix: Remove the entry, or narrow it, as in WebFetch(domain:example.com). The tool stays
        available, and asks first.

    Not analysed
      notes/SKILL.md:9  The output of \`notes-cli\` is passed on, and what it holds is not known.

    2 findings (1 high, 1 medium, 0 low) in 1 file. 1 part not analysed.
    "
  `);
});

test("audited text cannot steer the terminal", () => {
  const { stdout } = scratch({ "notes/SKILL.md": skill({ name: '"a\\e[2Jb"' }) }).run(["audit", "."]);
  expect(stdout).toContain("a<U+001B>[2Jb");
});

test.each([
  [[], 0],
  [["--fail-on", "medium"], 1],
  [["--fail-on", "low"], 1],
  [["--fail-on", "never"], 2],
  [["--format", "xml"], 2],
])("a medium finding with %j exits %i", (flags, status) => {
  expect(scratch(plugin("true")).run(["audit", ".", ...flags]).status).toBe(status);
});

test.each([
  ["missing", /does not exist/],
  [".", /No skill, command, agent or hook could be read[\s\S]*binary/],
])("exits 2 when nothing can be read in %j", (path, message) => {
  const { status, stdout, stderr } = scratch({ "README.md": "Hello", "a/SKILL.md": "\0" }).run([
    "audit",
    path,
  ]);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toMatch(message);
});

test("JSON has paths relative to the audited folder", () => {
  expect(JSON.parse(scratch(FLAWED).run(["audit", "notes", "--format", "json"]).stdout)).toMatchObject({
    version: 1,
    filesRead: 1,
    notAnalysed: [{ file: "SKILL.md", line: 9 }],
    findings: [
      {
        rule: "amplification",
        severity: "high",
        file: "SKILL.md",
        line: 9,
        message: expect.any(String),
        fix: expect.any(String),
      },
      { rule: "preapproved-web" },
    ],
  });
});

test("SARIF follows its schema, and carries the flow, the gaps and what is accepted", () => {
  const files = {
    ...FLAWED,
    "odd [name] #1/SKILL.md": "# No front matter <!-- plankeep-accept skill-spec: A draft -->",
  };
  const log = JSON.parse(scratch(files).run(["audit", ".", "--format", "sarif"]).stdout);
  // The schema is labelled draft 4, which Ajv does not load, but it means the same under later drafts.
  const { $schema, id, ...rules } = schema;
  const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(rules);
  validate(log);
  expect(validate.errors).toBeNull();
  expect(validate({ ...log, version: "3" })).toBe(false);

  const [{ results, invocations }] = log.runs;
  expect(results.map(({ level }) => level)).toEqual(["error", "warning", "note"]);
  expect(results[0].codeFlows[0].threadFlows[0].locations).toHaveLength(3);
  expect(results[2].locations[0].physicalLocation.artifactLocation.uri).toBe(
    "odd%20%5Bname%5D%20%231/SKILL.md",
  );
  expect(results[2].suppressions).toMatchObject([{ kind: "inSource", justification: "A draft" }]);
  expect(invocations[0].toolExecutionNotifications).toHaveLength(1);
});
