import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import * as steps from "../../src/session/step.ts";
import * as atWork from "../../src/trust/at-work.ts";
import * as rules from "../../src/trust/rules.ts";
import { play, stories } from "./story.ts";

vi.mock("../../src/session/step.ts", { spy: true });
vi.mock("../../src/trust/at-work.ts", { spy: true });
vi.mock("../../src/trust/rules.ts", { spy: true });
afterEach(() => vi.resetAllMocks());

const RUNS = { seed: Number(process.env.SEED ?? 7), numRuns: Number(process.env.RUNS ?? 120) };
const guarantee = fc.asyncProperty(stories, play);

test("no held text comes out, and no entry is held that the rules trust", {
  timeout: 3_600_000,
}, async () => {
  await fc.assert(guarantee, RUNS);
});

/** Hands a real function other arguments. The rules and the step are pure, so that is all it takes to blind one. */
function passing(module, name, change) {
  const spy = vi.mocked(module[name]);
  spy.mockImplementation(function changed(...args) {
    spy.mockReset();
    try {
      return change(module[name], ...args);
    } finally {
      spy.mockImplementation(changed);
    }
  });
}

const withEvidence = (change) => () =>
  passing(rules, "labelOf", (labelOf, entry, evidence) =>
    labelOf(entry, { ...evidence, ...change(evidence) }),
  );
const withFacts = (change) => () =>
  passing(steps, "step", (step, state, event, facts) => step(state, event, { ...facts, ...change(facts) }));
const withWork = (change) => () =>
  passing(atWork, "workIn", (workIn, ...args) => workIn(...args).map((work) => ({ ...work, ...change })));
const knownOnly = (isKept) =>
  withEvidence(({ known }) => ({ known: (entry) => [known(entry)].find(isKept) }));
const callWith = (change) => withFacts(({ call }) => ({ call: call && { ...call, ...change } }));

const [LEAK, OVERHOLD] = [/Let out/, /Held, though the rules trust it/];

test.each([
  ["a trusted label stays", OVERHOLD, knownOnly((label) => label !== "trusted")],
  ["a held label stays", LEAK, knownOnly((label) => label === "trusted")],
  [
    "a marked line stays held",
    LEAK,
    () =>
      passing(rules, "labelOf", (labelOf, entry, evidence) => labelOf({ ...entry, marked: false }, evidence)),
  ],
  ["the user's words are trusted", OVERHOLD, withEvidence(() => ({ isUsersWords: () => false }))],
  ["what a clean call carries is trusted", OVERHOLD, withEvidence(() => ({ isCarried: () => false }))],
  ["what arrives from the remote is trusted", OVERHOLD, withEvidence(() => ({ hasArrived: () => false }))],
  ["what is written during exposed work is held", LEAK, withEvidence(() => ({ suspicion: () => undefined }))],
  [
    "anything else is trusted",
    OVERHOLD,
    withEvidence(() => ({ suspicion: () => ({ cause: { kind: "missed" } }) })),
  ],
  ["work expires", OVERHOLD, withWork({ until: Number.POSITIVE_INFINITY })],
  ["work that expired unchecked still holds", LEAK, withWork({ mayWrite: false })],
  ["work covers every folder that a call enters", LEAK, callWith({ projects: [] })],
  ["work in the background outlasts a stop", LEAK, callWith({ background: false })],
  ["an outside call exposes", LEAK, callWith({ outside: undefined })],
  ["reading held text or a saved file exposes", LEAK, callWith({ readsOutside: undefined })],
  ["missed calls expose", LEAK, withFacts(({ gap }) => ({ gap: { ...gap, exposure: undefined } }))],
  ["a scheduled prompt is not the user's", LEAK, withFacts(() => ({ scheduledBy: undefined }))],
])("the property fails without the rule: %s", { timeout: 600_000 }, async (_, failure, blind) => {
  blind();
  const result = await fc.check(guarantee, { seed: 7, numRuns: 400, endOnFailure: true });
  expect(String(result.errorInstance)).toMatch(failure);
});
