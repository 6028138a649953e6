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

const RUNS = { seed: Number(process.env.SEED ?? 7), numRuns: Number(process.env.RUNS ?? 50) };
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

const calls = (window, ...made) => ({ kind: "calls", window, calls: made });
const edit = (by) => ({ kind: "edit", plan: 0, field: "task", by });
const outside = calls(0, { kind: "outside", which: 0 });
const writes = calls(0, edit("unseen"));
const stop = { kind: "stop", window: 0 };
const person = (does) => ({ kind: "person", plan: 0, does });
const git = (does) => ({ kind: "git", window: 0, does });
const withoutMarks = () =>
  passing(rules, "labelOf", (labelOf, entry, evidence) => labelOf({ ...entry, marked: false }, evidence));

/** Each rule, a way to take it away, and a short story that then goes wrong. */
test.each([
  ["a trusted label stays", knownOnly((label) => label !== "trusted"), OVERHOLD, [outside]],
  [
    "a held label stays",
    knownOnly((label) => label === "trusted"),
    LEAK,
    [outside, writes, stop, person("unmark")],
  ],
  ["a marked line stays held", withoutMarks, LEAK, [outside, writes, git("clone")]],
  [
    "the user's words are trusted",
    withEvidence(() => ({ isUsersWords: () => false })),
    OVERHOLD,
    [outside, calls(0, { kind: "quote", plan: 0 })],
  ],
  [
    "what a clean call carries is trusted",
    withEvidence(() => ({ isCarried: () => false })),
    OVERHOLD,
    [outside, calls(1, edit("command"))],
  ],
  [
    "what arrives from the remote is trusted",
    withEvidence(() => ({ hasArrived: () => false })),
    OVERHOLD,
    [outside, git("pull")],
  ],
  [
    "what is written during exposed work is held",
    withEvidence(() => ({ suspicion: () => undefined })),
    LEAK,
    [outside],
  ],
  [
    "anything else is trusted",
    withEvidence(() => ({ suspicion: () => ({ cause: { kind: "missed" } }) })),
    OVERHOLD,
    [person("edit")],
  ],
  ["work expires", withWork({ until: Number.POSITIVE_INFINITY }), OVERHOLD, [{ kind: "abandon", window: 0 }]],
  [
    "work that expired unchecked still holds",
    withWork({ mayWrite: false }),
    LEAK,
    [
      { kind: "jump", hours: -3 },
      { kind: "abandon", window: 0 },
    ],
  ],
  [
    "work covers every folder that a call enters",
    callWith({ projects: [] }),
    LEAK,
    [outside, git("worktree")],
  ],
  [
    "work in the background outlasts a stop",
    callWith({ background: false }),
    LEAK,
    [outside, { kind: "background", window: 0, plan: 0 }],
  ],
  ["an outside call exposes", callWith({ outside: undefined }), LEAK, [outside]],
  [
    "reading held text exposes",
    callWith({ readsOutside: undefined }),
    LEAK,
    [{ kind: "research", window: 0, plan: 0, through: "findings" }],
  ],
  [
    "reading a saved file exposes",
    callWith({ readsOutside: undefined }),
    LEAK,
    [{ kind: "research", window: 0, plan: 0, through: "download" }],
  ],
  [
    "missed calls expose",
    withFacts(({ gap }) => ({ gap: { ...gap, exposure: undefined } })),
    LEAK,
    [{ kind: "crash", window: 0 }],
  ],
  [
    "a scheduled prompt is not the user's",
    withFacts(({ text }) => ({ text: { ...text, scheduledBy: undefined } })),
    LEAK,
    [
      outside,
      calls(0, { kind: "aside", channel: "schedule" }),
      { kind: "machinePrompt", window: 1, form: "paste" },
    ],
  ],
])("the property fails without the rule: %s", async (_, takeAway, failure, story) => {
  await play(story);
  takeAway();
  await expect(play(story)).rejects.toThrow(failure);
});
