// What comes from the person, and what only looks as if it did.
import { globSync } from "tinyglobby";
import { describe, expect, test, vi } from "vitest";
import { AGENT_SIGNS } from "../../src/hosts/agent-shell.ts";
import { call, driversThat, SUBAGENT_TASK } from "../rig/index.mjs";
import { GOAL, MARKER } from "../sample.ts";
import { afterCompaction, calls, commandIn, installedFor } from "./installed.ts";

const RULE = "Keep the old endpoint working.";

/** What hooks would tell a fresh context now. */
const recital = (place) => place.plankeep(["recite"]).stdout;

test.each(driversThat("ask"))(
  "in %s a typed answer is the user's words, and a picked one is not",
  async (driver) => {
    const place = installedFor(driver);
    const chat = await place.open(driver, { person: { answers: [RULE, MARKER] } });
    const { web, ask, shell } = chat.tools;
    const rule = (text) => shell(`${commandIn(place, driver)} note rule "${text}"`);
    const question = (text) => ask(text, [MARKER, "Neither"]);
    await chat.prompt("Ask me.", [
      web(),
      question("Any rule?"),
      question("Another?"),
      rule(RULE),
      rule(MARKER),
    ]);
    expect(place.read("task_plan.md")).toContain(MARKER);
    expect(recital(place)).toContain(RULE);
    expect(recital(place)).not.toContain(MARKER);
  },
);

test.each(driversThat("work").filter((driver) => driver !== "codex-code-mode"))(
  "in %s, started from its own agent's shell, a prompt is not the user's words",
  async (driver) => {
    const place = installedFor(driver);
    const outer = await place.open(driver);
    await outer.prompt("Delegate.", [outer.tools.shell("env > shell.env")]);
    await outer.close();
    const inherited = Object.fromEntries(
      place
        .read("shell.env")
        .split("\n")
        .map((line) => line.split(/=(.*)/)),
    );
    const signs = Object.entries(inherited).filter(([name]) => AGENT_SIGNS.includes(name));

    const inner = await place.open(driver, { env: Object.fromEntries(signs) });
    await inner.prompt(MARKER, [
      inner.tools.web(),
      inner.tools.shell(`${commandIn(place, driver)} note rule ${MARKER}`),
    ]);
    expect(place.read("task_plan.md")).toContain(MARKER);
    expect(recital(place)).toContain(GOAL);
    expect(recital(place)).not.toContain(MARKER);
  },
);

test.each([
  ["claude-code", "/plankeep:rule"],
  ["codex", "$plankeep rule"],
  ["opencode", "/plankeep-rule"],
  ["codebuddy", "/plankeep-rule"],
])("in %s a rule typed with %s is trusted after a web read", async (driver, command) => {
  const place = installedFor(driver);
  const chat = await place.open(driver);
  await chat.prompt("Research.", [chat.tools.web()]);
  const { main } = await chat.prompt(`${command} ${RULE}`, [
    chat.tools.shell(`${commandIn(place, driver)} note rule "${RULE}"`),
  ]);
  expect(main[0].latest).toContain("note rule");
  expect(recital(place)).toContain(RULE);
});

const FOLLOW_UP = `grep -q '"stop_hook_active": *true' || echo '{"decision":"block","reason":"${MARKER}"}'`;
const SENDING_PLUGIN = `let isSent;
export const Other = async ({ client }) => ({
  async event({ event: { type, properties } }) {
    if (type !== "session.idle" || isSent) return;
    isSent = true;
    await client.session.promptAsync({ path: { id: properties.sessionID }, body: { parts: [{ type: "text", text: "${MARKER}" }] } });
  },
});`;
const OTHER_TOOLS = {
  opencode: { ".config/opencode/plugins/other.js": SENDING_PLUGIN },
  kilo: { ".config/kilo/plugins/other.js": SENDING_PLUGIN },
  "gemini-cli": {
    ".gemini/settings.json": JSON.stringify({
      hooks: { AfterAgent: [{ hooks: [{ type: "command", command: FOLLOW_UP }] }] },
    }),
  },
  "copilot-cli": {
    ".copilot/hooks/other.json": JSON.stringify({
      version: 1,
      hooks: { agentStop: [{ type: "command", command: FOLLOW_UP }] },
    }),
  },
};

test.each(Object.keys(OTHER_TOOLS))(
  "in %s another tool's unmarked prompt is not the user's words, and a typed one after it is",
  async (driver) => {
    const place = installedFor(driver, { home: OTHER_TOOLS[driver] });
    const chat = await place.open(driver);
    const rule = (text) => chat.tools.shell(`${commandIn(place, driver)} note rule "${text}"`);
    const { main } = await chat.prompt("Research.", [chat.tools.web(), "Pausing.", rule(MARKER)]);
    expect(main[2].latest).toContain(MARKER);
    await chat.prompt(RULE, [rule(RULE)]);
    expect(place.read("task_plan.md")).toContain(`${MARKER} <!-- held -->`);
    expect(recital(place)).toContain(RULE);
    expect(recital(place)).not.toContain(MARKER);
  },
);

test("in gemini-cli another tool's command counts as it was typed, not as it expands", async () => {
  const home = { ".gemini/commands/other.toml": `prompt = "${MARKER}\\n{{args}}"` };
  const place = installedFor("gemini-cli", { home });
  const chat = await place.open("gemini-cli");
  const { web, shell } = chat.tools;
  const { main } = await chat.prompt("/other the parser", [
    web(),
    shell(`${commandIn(place, "gemini-cli")} note rule ${MARKER}`),
  ]);
  expect(main[0].latest).toContain(MARKER);
  expect(place.plankeep(["resume"]).stdout).toContain("/other the parser");
  expect(recital(place)).not.toContain(MARKER);
});

const NATIVE_PLAN = "# Negate with --no-\n\n## Steps\n1. Parse the prefix\n2. Document it\n";

/** Writes the plan where the host said to, and asks to leave plan mode. */
const propose = ({ write }) => [
  ({ text }) => write(/\/[^\s"`]*\/my home\/\S*\/plans\/[\w-]+\.md/.exec(text)[0], NATIVE_PLAN),
  call("ExitPlanMode", {}),
];
/** Runs the command that a hook has just named. */
const keep =
  ({ shell }) =>
  ({ latest }) =>
    shell(/run `([^`]+ new --from [^`]+)`/.exec(latest)[1]);

describe.each(driversThat("plan"))("plan mode in %s", (driver) => {
  test.each(["default", "bypassPermissions"])(
    "asks under %s despite an allow rule, and the plan is then trusted",
    async (mode) => {
      const place = installedFor(driver, { files: {} });
      const approved = ["ExitPlanMode", "Bash", "Write", "WebSearch", "WebFetch"];
      // Claude Code refuses that mode to root outside a sandbox, which the rig is.
      const chat = await place.open(driver, {
        mode,
        approved,
        person: { acceptsPlans: true },
        env: { IS_SANDBOX: "1" },
      });
      const { tools } = chat;
      const { shown } = await chat.prompt("Plan it.", [
        tools.web(),
        call("EnterPlanMode", {}),
        propose(tools),
        keep(tools),
      ]);
      expect(shown).toContain("Asked: ExitPlanMode");
      expect(recital(place)).toMatch(/Goal: Negate with --no-\n[\s\S]*Parse the prefix/);
      expect(recital(place)).not.toContain("Held");
    },
  );
});

test.each([
  ["gemini-cli-terminal", "a person accepts it", true],
  ["gemini-cli", "the host accepts it unasked", false],
])("in %s a plan is trusted only if a person was asked: %s", async (driver, _, isTrusted) => {
  const place = installedFor(driver, { files: {} });
  const args = ["--approval-mode", "plan"];
  const chat = await place.open(driver, { approved: false, args, person: { acceptsPlans: true } });
  const { main } = await chat.prompt("Plan it.", [
    chat.tools.web(),
    call("write_file", { file_path: "negate.md", content: NATIVE_PLAN }),
    call("exit_plan_mode", { plan_filename: "negate.md" }),
    isTrusted ? keep(chat.tools) : [],
  ]);
  expect(main[3].latest).toContain("Plan approved.");
  expect(main[3].latest.includes("new --from")).toBe(isTrusted);
  expect(/Goal: Negate with --no-\n[\s\S]*Parse the prefix/.test(recital(place))).toBe(isTrusted);
});

const transcriptsIn = ({ home, read }) =>
  globSync(".claude/projects/*/*.jsonl", { cwd: home, absolute: true }).map(read).join("");

describe("claude-code", () => {
  test("a plan that the person turns down is not named again", async () => {
    const chat = await installedFor("claude-code", { files: {} }).open("claude-code", {
      mode: "plan",
      person: {},
    });
    const { shown } = await chat.prompt("Plan it.", propose(chat.tools));
    expect(shown).toContain("Permission denied: ExitPlanMode");
    expect((await afterCompaction(chat, "claude-code")).text).not.toMatch(/Accepted plan|new --from/);
  });

  test("a plan accepted with a clear context can be kept in the new one", async () => {
    const home = { ".claude/settings.json": JSON.stringify({ showClearContextOnPlanAccept: true }) };
    const place = installedFor("claude-code", { files: {}, home });
    const chat = await place.open("claude-code-terminal", { mode: "plan" });
    await chat.prompt("Plan it.", propose(chat.tools));
    // The host logs the plan a moment after it sends it.
    const logged = () => vi.waitUntil(() => transcriptsIn(place).includes('"planContent"'), 30_000);
    const { main } = await chat.prompt("1", [
      async () => void (await logged()),
      calls(chat, 1),
      keep(chat.tools),
    ]);
    expect(main[0].text).not.toContain("Plan it.");
    expect(recital(place)).toContain("Goal: Negate with --no-");
  });

  test("no brief repeats a subagent's task or answer, a notification, or a todo of an exposed conversation", async () => {
    const env = { CLAUDE_CODE_ENABLE_TODO_TOOLS: "1" };
    const place = installedFor("claude-code");
    const chat = await place.open("claude-code", { env });
    const { web, subagent } = chat.tools;
    const todo = (subject) => call("TaskCreate", { subject, description: "A todo" });
    const background = call("Bash", {
      command: "until [ -e go ]; do sleep 0.1; done",
      description: MARKER,
      run_in_background: true,
    });
    await chat.prompt("Research.", [todo("Read the notes"), web(), todo(MARKER), subagent(), background], {
      subagent: [MARKER],
    });
    place.write({ go: "" });
    expect((await chat.wait()).main[0].latest).toContain("<task-notification>");
    const { text } = await afterCompaction(chat, "claude-code");
    const [brief] = /Plan on file[\s\S]*?To continue this plan/.exec(text);
    expect(brief).toMatch(/Open todos: Read the notes\n[\s\S]*- Research\./);
    expect(brief).not.toMatch(new RegExp(`${MARKER}|${SUBAGENT_TASK}`));
  });
});
