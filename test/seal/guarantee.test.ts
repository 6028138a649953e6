import fc from "fast-check";
import { test } from "vitest";
import { answer } from "../../src/hosts/answer.ts";
import { protocol } from "../../src/hosts/claude-code/protocol.ts";
import { play, stories } from "./story.ts";

const RUNS = { seed: Number(process.env.SEED ?? 7), numRuns: Number(process.env.RUNS ?? 200) };

const guarantee = (hook) =>
  fc.asyncProperty(stories, (steps) => play(steps, (...args) => hook.answer(hook.protocol, ...args)));

test("hooks never repeat unapproved text from a conversation that is not clean", {
  timeout: 600_000,
}, async () => {
  await fc.assert(guarantee({ answer, protocol }), RUNS);
});
