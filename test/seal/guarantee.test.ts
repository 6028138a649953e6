import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import fc from "fast-check";
import { build } from "rolldown";
import { expect, test } from "vitest";
import { answer } from "../../src/hosts/answer.ts";
import { protocol } from "../../src/hosts/claude-code/protocol.ts";
import { scratch } from "../scratch.ts";
import { play, stories } from "./story.ts";

const SOURCE = fileURLToPath(new URL("../../src", import.meta.url));
const RUNS = { seed: Number(process.env.SEED ?? 7), numRuns: Number(process.env.RUNS ?? 200) };

const guarantee = (hook) =>
  fc.asyncProperty(stories, (steps) => play(steps, (...args) => hook.answer(hook.protocol, ...args)));

test("hooks never repeat unapproved text from a conversation that is not clean", {
  timeout: 600_000,
}, async () => {
  await fc.assert(guarantee({ answer, protocol }), RUNS);
});

/** Each rule of the seal, and an edit to the source that breaks it. */
const SABOTAGE = {
  "a call is judged before it runs": ["hook/watch.ts", "reading && judge(", "undefined && judge("],
  "subagents share their parent's standing": [
    "hook/watch.ts",
    "reading && judge(",
    "event.agent ? undefined : $&",
  ],
  "a fork is not clean": ["hosts/claude-style.ts", '?? "unknown"', '?? "fresh"'],
  "compaction does not clean": [
    "hook/watch.ts",
    "const standing = standingOf(machine, event.conversation);",
    'if (event.source === "compact") { (await import("../seal/standing.ts")).forgetStanding(machine, event.conversation); startClean(machine, event.conversation); } $&',
  ],
  "no record means not clean": [
    "hook/watch.ts",
    "standingOf(machine, event.conversation)",
    "$& ?? { startedAt: 0 }",
  ],
  "a new server may have missed calls": ["hook/trace.ts", "(last.working || isMidTurn(event))", "false"],
  "the transcript shows missed calls": ["hook/trace.ts", "return unjudged;", "return false;"],
  "unknown tools are outside": ["hosts/tools.ts", '"local" : "other"', '"local" : "local"'],
  "nested commands are seen": [
    "seal/shell.ts",
    "collect(node, script);",
    'if (node.type === "Word") continue; $&',
  ],
  "verify is judged by its command": ["seal/wrappers.ts", ", ...inner(check)]", "]"],
  "reading a sealed plan is outside": ["seal/judge.ts", "[...named, ...shown]", "[...shown]"],
  "resuming a sealed plan is outside": ["seal/judge.ts", "[...named, ...shown]", "[...named]"],
  "an open plan is vouched for": [
    "seal/settle.ts",
    "if (!sealOf(machine, place)) writeLedger",
    "if (false) writeLedger",
  ],
  "a change during a shift seals": ["seal/change.ts", "(shift ?? missed)", "missed"],
  "a change to findings seals too": ["seal/change.ts", "before.stamps.findings !== stamps.findings", "false"],
  "a plan can be born sealed": ["seal/change.ts", "if (before && !differs(", "if (!before || !differs("],
  "a stop is checked before its shift ends": [
    "hook/watch.ts",
    "else await checkShifts(",
    "else if (event.kind !== 'start') shiftsBy(machine, event.conversation).forEach(endShift); $&",
  ],
  "background work keeps a shift open": ["hook/watch.ts", "busyUntil <= machine.now()", "true"],
  "a sealed plan's ledger stays as it was": [
    "seal/settle.ts",
    "if (!sealOf(machine, place)) writeLedger",
    "writeLedger",
  ],
  "the seal file carries to copies": [
    "seal/mark.ts",
    " && !hasSealFile(place)) return undefined",
    ") return undefined",
  ],
  "held text stays behind the door": ["seal/door.ts", "if (view.holds(role, text)) return undefined;", ""],
  "a plan's name is held too": ["recite/digest.ts", 'admit(view, "name", place.id, BYTES.name)', "place.id"],
  "only the text shown is approved": [
    "hook/approve.ts",
    "const view = readSettled(machine, plan.place)?.view;",
    "if (wasReleased) redeem(machine, conversation, plan.place, offer(machine, conversation, plan.place, readSettled(machine, plan.place).view.held)); $&",
  ],
};

test.each(Object.entries(SABOTAGE))(
  "the property fails without the rule: %s",
  { timeout: 600_000 },
  async (_, [file, from, to]) => {
    const bundle = join(scratch().base, "sabotaged.mjs");
    let edits = 0;
    const sabotage = {
      name: "sabotage",
      resolveId: (id) => (id === "entry" ? id : null),
      load: (id) =>
        id === "entry"
          ? ["hosts/answer.ts", "hosts/claude-code/protocol.ts"]
              .map((name) => `export * from ${JSON.stringify(join(SOURCE, name))};`)
              .join("")
          : null,
      transform(code, id) {
        if (join(id) !== join(SOURCE, file) || !code.includes(from)) return null;
        edits += 1;
        return code.replace(from, to);
      },
    };
    const resolve = { mainFields: ["module", "main"] };
    await build({
      input: "entry",
      platform: "node",
      resolve,
      plugins: [sabotage],
      logLevel: "silent",
      output: { file: bundle, codeSplitting: false },
    });
    expect(edits).toBe(1);

    const result = await fc.check(guarantee(await import(pathToFileURL(bundle).href)), {
      ...RUNS,
      endOnFailure: true,
    });
    expect(String(result.errorInstance)).toMatch(/repeated MARKER|The goal was lost/);
  },
);
