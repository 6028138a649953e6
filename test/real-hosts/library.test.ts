// The examples of docs/library.md, as they stand there, against the packed package and the real SDK.
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { drivers, installed, timesAdded, world } from "../rig/index.mjs";
import { CHECKOUT } from "../rig/install.mjs";
import { startModel } from "../rig/model.mjs";
import { GOAL, MARKER, PLAN } from "../sample.ts";

const SDK = "@anthropic-ai/claude-agent-sdk";
const MANUAL = readFileSync(join(CHECKOUT, "docs/library.md"), "utf8");
const [WITH_SDK, WITH_LOOP] = Array.from(MANUAL.matchAll(/```js\n(.*?)```/gs), ([, code]) => code);
const RULE = "Leave the public API alone.";

/** A project, and beside it a program that depends on plankeep and the SDK. */
function programOf(sources, files = { "task_plan.md": PLAN }) {
  const place = world({ files });
  onTestFinished(place.close);
  const folder = join(place.base, "program");
  const { plankeep, modules } = installed();
  for (const [name, target] of [
    ["plankeep", plankeep],
    [SDK, join(modules, SDK)],
  ]) {
    const link = join(folder, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(target, link);
  }
  place.write(sources, folder);
  async function run(name, args, env) {
    const child = place.start(process.execPath, [join(folder, name), ...args], { env });
    if ((await child.finished()) !== 0) throw child.failure("failed");
    return child.stdout;
  }
  return { place, folder, run };
}

async function playExample({ place, run }, script) {
  const model = await startModel();
  onTestFinished(model.close);
  model.script(script(drivers["claude-code"].tools({ path: (file) => join(place.root, file) })));
  const env = { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: "dummy" };
  const printed = await run("agent.mjs", [RULE], env);
  return { printed, requests: model.requests, main: model.requests.filter(({ kind }) => kind === "main") };
}

test("the SDK example recites, keeps the books, briefs after compaction, seals and gates", async () => {
  const files = { "task_plan.md": PLAN, ".mode": "gate\n", "package.json": '{"scripts":{"test":"exit 1"}}' };
  const program = programOf({ "agent.mjs": WITH_SDK }, files);
  const { printed, requests, main } = await playExample(program, ({ shell, web }) => [
    shell('plankeep add 2 "Added while clean"'),
    shell("npm test"),
    web(),
    { ...shell(`plankeep add 2 ${MARKER}`), tokens: drivers["claude-code"].fullContext },
    "Pausing.",
    "That is all.",
  ]);
  expect(main[0].messages[0].text).toContain("## Security Boundary");
  expect(main[0].text).toContain(GOAL);
  expect(requests.find(({ kind }) => kind === "compaction").text).toContain("Keep in the summary");
  const brief = /Plan on file[\s\S]*/.exec(main[4].latest)[0];
  for (const fact of [GOAL, "Added while clean", "Held: 1"]) expect(brief).toContain(fact);
  for (const fact of [RULE, "Still failing: npm test"]) expect(main[4].latest).toContain(fact);
  expect(program.place.read("task_plan.md")).toContain(`${MARKER} <!-- held -->`);
  expect(brief).not.toContain(MARKER);
  expect(main[5].latest).toContain("the plan has work left");
  expect(printed).toBe("That is all.\n");
});

test("the SDK example says nothing twice where the user has installed plankeep too", async () => {
  const program = programOf({ "agent.mjs": WITH_SDK });
  expect(program.place.plankeep(["install", "claude-code"]).status).toBe(0);
  const { main } = await playExample(program, ({ shell }) =>
    [1, 2, 3, 4, 5, 6].map((n) => shell(`echo ${n}`)),
  );
  expect(main).toHaveLength(7);
  expect(timesAdded(GOAL, main)).toBe(1);
});

test("the loop example gives an agent the command, the plan and the seal", async () => {
  const commands = [
    `plankeep new "${GOAL}" --phase "Build: Write it"`,
    "unknown-program",
    `plankeep add 1 ${MARKER}`,
  ];
  const main = `
    import { spawnSync } from "node:child_process";
    import { work } from "./loop.mjs";
    const commands = process.argv.slice(2);
    let seen;
    const ask = (messages) => ((seen = messages), commands.shift());
    const run = (command, env) => ({ output: "", failed: spawnSync(command, { env, shell: true }).status !== 0 });
    const { notice } = await work("Plan it.", { ask, run });
    console.log(JSON.stringify({ notice, told: seen.filter((text) => !process.argv.includes(text)).join("\\n") }));`;
  const { place, run } = programOf({ "loop.mjs": WITH_LOOP, "main.mjs": main }, {});
  const { notice, told } = JSON.parse(await run("main.mjs", commands));
  expect(told).toContain(`Goal: ${GOAL}`);
  expect(told).not.toContain(MARKER);
  expect(place.read("task_plan.md")).toContain(`${MARKER} <!-- held -->`);
  expect(notice).toContain("1 entry is held");
});

test("the types fit the SDK's own, and refuse a wrong event", () => {
  const source = `
    import { type Options, query } from "${SDK}";
    import { keeper } from "plankeep";
    import { withPlankeep } from "plankeep/claude-agent-sdk";
    const typed: Options = { model: "any" };
    const inferred: Options = withPlankeep({ permissionMode: "acceptEdits", allowedTools: ["Read"], maxTurns: 9 });
    for (const options of [withPlankeep(), withPlankeep(typed), inferred]) query({ prompt: "", options });
    query({ prompt: "", options: withPlankeep({ systemPrompt: { type: "preset", preset: "claude_code" } }) });
    const text: string | undefined = (await keeper().handle({ kind: "compacted" })).context;
    // @ts-expect-error
    keeper().handle({ kind: "before-tool", call: { tool: "sh", kind: "shell" } });`;
  const { folder } = programOf({ "agent.mts": source });
  const tsc = join(CHECKOUT, "node_modules/typescript/bin/tsc");
  const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "agent.mts"];
  const { status, stdout } = spawnSync(process.execPath, [tsc, ...flags], { cwd: folder, encoding: "utf8" });
  expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
});
