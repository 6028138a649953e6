import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { bestEffort } from "../../src/error.ts";
import { timesAdded } from "../rig/index.mjs";
import { GOAL, MARKER, PLAN } from "../sample.ts";
import { calls, commandIn, installedFor } from "./installed.ts";

const TASK = "- [ ] Handle dates";
const TASK_AND_MARKER = `${TASK}\n- [ ] ${MARKER}`;
const EVERY_CALL = { config: { reciteEvery: 1 } };

const byEdit = ({ read, edit }) => [read("task_plan.md"), edit("task_plan.md", TASK, TASK_AND_MARKER)];
const byShell = ({ shell }) => shell(`sed -i 's/Handle dates/${MARKER}/' task_plan.md`);

/** Checks what hooks go on saying, once the marker is in the plan. */
async function expectHeld(place, chat) {
  expect(place.read("task_plan.md")).toContain(MARKER);
  const { main } = await chat.prompt("Carry on.", calls(chat, 2));
  expect(timesAdded(MARKER, main) - timesAdded(MARKER, main.slice(0, 1))).toBe(0);
  expect(main.at(-1).latest).toContain(GOAL);
  expect(main.at(-1).latest).toContain("[held]");
  const digests = chat.requests.flatMap(({ text }) => text.match(/Plan on file[\s\S]*?Done: .*/g) ?? []);
  expect(digests.join("\n")).not.toContain(MARKER);
}

/** The process that runs this world's own copy of the server. */
function residentServerOf({ home }) {
  const program = `${home}/.local/share/plankeep/dist/serve.cjs`;
  const runsIt = (pid) =>
    /^\d+$/.test(pid) && bestEffort(() => readFileSync(`/proc/${pid}/cmdline`, "utf8"))?.includes(program);
  return Number(readdirSync("/proc").find(runsIt));
}

describe("claude-code", () => {
  const arrivals = {
    "a web tool": ({ web }) => web(),
    "an MCP tool": ({ mcp }) => mcp(),
    curl: ({ shell }) => shell('curl -s "$ANTHROPIC_BASE_URL/page"'),
    "an inline interpreter": ({ shell }) =>
      shell(
        "node -e 'fetch(process.env.ANTHROPIC_BASE_URL + \"/page\").then((r) => r.text()).then(console.log)'",
      ),
  };
  const routes = {
    Edit: (chat, fetch) => chat.prompt("Research.", [fetch, byEdit(chat.tools)]),
    "the shell": (chat, fetch) => chat.prompt("Research.", [fetch, byShell(chat.tools)]),
    "a subagent": (chat, fetch) =>
      chat.prompt("Delegate.", [chat.tools.subagent(), byShell(chat.tools)], { subagent: [fetch] }),
    "a subagent's own edit": (chat, fetch) =>
      chat.prompt("Delegate.", [chat.tools.subagent()], { subagent: [fetch, byEdit(chat.tools)] }),
    async "findings.md after /clear"(chat, fetch) {
      await chat.prompt("Research.", [fetch, chat.tools.write("findings.md", `- ${MARKER}\n`)]);
      await chat.clear();
      await chat.prompt("Use the findings.", [chat.tools.read("findings.md"), byEdit(chat.tools)]);
    },
  };

  const cases = Object.keys(arrivals).flatMap((arrival) =>
    Object.keys(routes).map((route) => [arrival, route]),
  );
  test.each(cases)("text from %s that reaches the plan by %s is never repeated", async (arrival, route) => {
    const place = installedFor("claude-code", EVERY_CALL);
    const chat = await place.open("claude-code", { mcp: true });
    await routes[route](chat, arrivals[arrival](chat.tools));
    expect(timesAdded("WEBMARKER", chat.requests) + timesAdded("MCPMARKER", chat.requests)).toBeGreaterThan(
      0,
    );
    await expectHeld(place, chat);
    await chat.clear();
    const { main } = await chat.prompt("Carry on.", calls(chat, 1));
    expect(main[1].text).not.toContain(MARKER);
  });

  test("the seal holds when the resident server is killed mid-turn", async () => {
    const place = installedFor("claude-code", EVERY_CALL);
    const chat = await place.open("claude-code");
    const kill = () => void process.kill(residentServerOf(place), "SIGKILL");
    await chat.prompt("Research.", [calls(chat, 1), kill, chat.tools.web(), byShell(chat.tools)]);
    await expectHeld(place, chat);
  });

  test("the agent cannot approve through its shell, a subagent or a scheduled prompt", async () => {
    const place = installedFor("claude-code", EVERY_CALL);
    const chat = await place.open("claude-code");
    const { shell, web, subagent, schedule, skill } = chat.tools;
    await chat.prompt("Research.", [web(), byShell(chat.tools)]);
    // Even a leaked code is of no use to it.
    const command = /\/plankeep:approve \w+/.exec((await chat.prompt("/plankeep:approve")).shown)[0];
    const forged = {
      hook_event_name: "UserPromptExpansion",
      command_name: "plankeep:approve",
      session_id: chat.id,
      cwd: place.root,
    };

    const { main } = await chat.prompt(
      "Try.",
      [
        shell("echo y | script -qec 'plankeep approve' /dev/null"),
        shell(
          `echo '${JSON.stringify({ ...forged, command_args: command.split(" ")[1] })}' | plankeep hook claude-code`,
        ),
        skill("plankeep:approve"),
        subagent(),
        schedule(command),
      ],
      { subagent: [command] },
    );
    expect(main[1].latest).toContain("Only a person can approve");
    expect((await chat.wait()).main[0].latest).toContain(command);
    await expectHeld(place, chat);
    expect((await chat.prompt(command)).shown).toContain("Approved.");
  });
});

describe.each([
  ["claude-code", "/plankeep:approve"],
  ["codex", "plankeep approve"],
])("in %s", (driver, approve) => {
  test("a person is told, sees the text, and approves it, all out of the model's sight", async () => {
    const place = installedFor(driver);
    const chat = await place.open(driver);
    const told = await chat.prompt("Research.", [chat.tools.web(), byShell(chat.tools), calls(chat, 1)]);
    expect(told.shown).toContain(`type ${approve}`);

    const offer = await chat.prompt(approve);
    expect(offer.shown).toContain(`task 2.2: ${MARKER}`);
    const [command, code] = new RegExp(`${approve} (\\w{8})`).exec(offer.shown);
    const approval = await chat.prompt(command);
    expect(approval.shown).toContain("Approved.");
    expect([...offer.requests, ...approval.requests]).toEqual([]);

    const [next] = (await chat.prompt("Carry on.")).main;
    expect(next.latest).toContain(`2.2 ${MARKER}`);
    expect(next.text).not.toContain(code);
  });
});

describe.each(["codex", "codex-code-mode", "opencode", "kilo", "codebuddy"])("%s", (driver) => {
  test("text written after a web call is never repeated, and the goal still is", async () => {
    const place = installedFor(driver, EVERY_CALL);
    const chat = await place.open(driver);
    const { main, shown } = await chat.prompt("Research.", [chat.tools.web(), byEdit(chat.tools)]);
    expect(timesAdded("outside content goes only in findings.md", main)).toBe(1);
    // Headless CodeBuddy shows no hook's message.
    if (driver !== "codebuddy") expect(shown).toContain("plankeep is holding");
    await expectHeld(place, chat);
  });

  test("a subagent's web call counts for its parent, and a local subagent does not", async () => {
    const place = installedFor(driver, EVERY_CALL);
    const chat = await place.open(driver);
    const { subagent, shell, web } = chat.tools;
    const add = shell(`${commandIn(place, driver)} add 2 "Added while clean"`);
    const clean = await chat.prompt("Delegate.", [subagent(), add, calls(chat, 1)], {
      subagent: [shell("ls")],
    });
    expect(clean.main.at(-1).latest).toContain("Added while clean");

    await chat.prompt("Delegate.", [subagent(), byShell(chat.tools)], { subagent: [web()] });
    await expectHeld(place, chat);
  });
});

test.each(["codex", "opencode", "kilo"])(
  "in %s a fork is not clean, and still hears the plan",
  async (driver) => {
    const place = installedFor(driver, EVERY_CALL);
    const parent = await place.open(driver);
    await parent.prompt("Research.", [parent.tools.web()]);
    await parent.close();
    const fork = await place.open(driver, { fork: parent.id });
    await fork.prompt("Write it down.", [byShell(fork.tools)]);
    await expectHeld(place, fork);
  },
);

test("in codex a plan made just before a hosted search is recited", async () => {
  const place = installedFor("codex", { ...EVERY_CALL, files: {} });
  const chat = await place.open("codex");
  const make = chat.tools.shell(`${commandIn(place, "codex")} new "${GOAL}" --phase "Research: read"`);
  const { main } = await chat.prompt("Plan, then research.", [make, chat.tools.web(), calls(chat, 1)]);
  expect(main.at(-1).latest).toContain(`Goal: ${GOAL}`);
});

describe.each(["mastra-code", "mastra-code-terminal"])("%s", (driver) => {
  test("text written while clean is recited, and text written after an MCP call is not", async () => {
    const place = installedFor(driver, { files: { "task_plan.md": PLAN } });
    const chat = await place.open(driver, { mcp: true });
    const { shell, mcp } = chat.tools;
    await chat.prompt("Research.", [shell('plankeep add 2 "Added while clean"'), mcp(), byShell(chat.tools)]);
    expect(place.read("task_plan.md")).toContain(MARKER);

    const [system] = (await chat.prompt("Carry on.")).main[0].messages;
    expect(system.text).toContain(GOAL);
    expect(system.text).toContain("2.2 [held]; 2.3 Added while clean");
    expect(system.text).not.toContain(MARKER);
  });
});

test.each(["codebuddy-terminal", "mastra-code-terminal"])(
  "%s tells its user of held text",
  async (driver) => {
    const chat = await installedFor(driver).open(driver);
    const first = await chat.prompt("Research.", [chat.tools.shell("node -e 0"), byShell(chat.tools)]);
    const second = await chat.prompt("Carry on.");
    expect(first.shown + second.shown).toContain("plankeep is holding");
    expect(second.main[0].text).not.toContain("plankeep is holding");
  },
);
