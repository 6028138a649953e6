import { expect, test } from "vitest";
import { scratch } from "../scratch.ts";
import { auditOf, flowsOf, frontHook, plugin, skill, WEB } from "./samples.ts";

const SKILL = "skills/notes/SKILL.md";
const REASON = "Only our own wiki is fetched";
const flawed = (comment = "") => ({
  [SKILL]: skill({
    front:
      WEB +
      frontHook("cat notes.md").replace("\n          command", `\n          ${comment}\n          command`),
  }),
});
const baseline = (...accepted) => ({ ...flawed(), ".plankeep-audit.json": JSON.stringify({ accepted }) });
const ENTRY = { rule: "amplification", file: SKILL, reason: REASON };

test("a comment accepts the finding of one rule", () => {
  const [flow, other] = auditOf(flawed(`# plankeep-accept amplification: ${REASON}`)).findings;
  expect(flow.accepted).toEqual({ by: "comment", file: SKILL, line: 9, reason: REASON });
  expect(other).not.toHaveProperty("accepted");
});

test("a comment may stand at a leg of the flow", () => {
  const files = plugin("sh show.sh", {
    "show.sh": `cat notes.md # plankeep-accept amplification: ${REASON}`,
  });
  expect(flowsOf(files)[0].accepted).toMatchObject({ file: "show.sh", reason: REASON });
});

test("a comment with no reason accepts nothing, and says so", () => {
  const { findings, notAnalysed } = auditOf(flawed("# plankeep-accept amplification"));
  expect(findings[0]).not.toHaveProperty("accepted");
  expect(notAnalysed).toMatchObject([{ line: 9, reason: expect.stringMatching(/no reason/) }]);
});

test.each([
  [{}, REASON],
  [{ store: "notes.md" }, REASON],
  [{ store: "plan.md" }, undefined],
  [{ file: "SKILL.md" }, undefined],
  [{ rule: "skill-spec" }, undefined],
])("a baseline entry with %j gives %j", (change, reason) => {
  expect(flowsOf(baseline({ ...ENTRY, ...change }))[0].accepted?.reason).toBe(reason);
});

test.each([
  [baseline({ ...ENTRY, reason: " " }), /accepted\.0\.reason/],
  [baseline({ ...ENTRY, rule: "amplify" }), /accepted\.0\.rule/],
  [{ ...flawed(), ".plankeep-audit.json": "{\n[" }, /line 2 is not JSON/],
])("a bad baseline is refused with its cause", (files, cause) => expect(() => auditOf(files)).toThrow(cause));

test("an accepted finding is still shown, and fails only a strict audit", () => {
  const { run } = scratch(baseline(ENTRY));
  expect(run(["audit"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(`high amplification: ${REASON}`),
  });
  expect(run(["audit", "--strict"]).status).toBe(1);
});
