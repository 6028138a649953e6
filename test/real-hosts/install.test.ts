import { chmodSync, copyFileSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { call, installed, world } from "../rig/index.mjs";
import { CHECKOUT } from "../rig/install.mjs";
import { startRegistry } from "../rig/registry.mjs";
import { GOAL, MARKER, PLAN } from "../sample.ts";
import { calls } from "./installed.ts";

const OWN = "A hook of the user's own ran.";
const ownHooks = { SessionStart: [{ hooks: [{ type: "command", command: `echo "${OWN}"` }] }] };
const HOSTS = ["claude-code", "codex"];

/** A user who has a hook of their own in each host. */
function user({ settings = {}, older = false } = {}) {
  const place = world({
    files: { "task_plan.md": PLAN },
    homeFiles: {
      ".claude/settings.json": JSON.stringify({ hooks: ownHooks, ...settings }),
      ".codex/hooks.json": JSON.stringify({ hooks: ownHooks }),
    },
  });
  onTestFinished(place.close);
  if (older)
    place.env.PATH = join(process.env.RIG_OLDER_HOSTS, "node_modules/.bin") + delimiter + place.env.PATH;
  return place;
}

/** Opens a conversation. `output` is all that the host printed, which has what its start hooks told the user. */
async function open(place, driver, options) {
  const { start } = place;
  const children = [];
  place.start = (...args) => {
    children.push(start(...args));
    return children.at(-1);
  };
  const chat = await place.open(driver, options);
  place.start = start;
  return Object.assign(chat, { output: () => children[0].stdout });
}

const count = (text, part) => text.split(part).length - 1;

/** The plan is heard once, again mid-turn, and without what was added after a web search. */
async function expectWorking(place, driver, options) {
  const chat = await place.open(driver, options);
  const { web, edit, read } = chat.tools;
  const { main, shown } = await chat.prompt("Carry on.", [
    read("task_plan.md"),
    web(),
    edit("task_plan.md", "- [ ] Handle dates", `- [ ] Handle dates\n- [ ] ${MARKER}`),
    calls(chat, 11),
  ]);
  await chat.close();
  expect(count(main[0].text, GOAL)).toBe(1);
  expect(main[0].text).toContain(OWN);
  const digests = main.slice(4).flatMap(({ latest }) => latest.match(/Plan on file[\s\S]*?Held: .*/g) ?? []);
  expect(digests.at(-1)).toContain(GOAL);
  expect(digests.join()).not.toContain(MARKER);
  expect(place.read("task_plan.md")).toContain(MARKER);
  expect(shown).not.toMatch(/error/i);
}

describe.each(HOSTS)("from the marketplace, %s", (host) => {
  const [program, add, remove] =
    host === "codex" ? ["codex", "add", "remove"] : ["claude", "install", "uninstall"];
  async function plugin(place, ...args) {
    const child = place.start(program, ["plugin", ...args]);
    child.endInput();
    expect(await child.finished(), child.stderr).toBe(0);
  }
  async function withPlugin() {
    const place = user();
    await startRegistry(place);
    await plugin(place, "marketplace", "add", CHECKOUT);
    await plugin(place, add, "plankeep@plankeep");
    return place;
  }

  test("recites and seals, and is gone once removed", async () => {
    const place = await withPlugin();
    await expectWorking(place, host);
    expect(place.plankeep(["doctor", host]).stdout).toMatch(/: working\n.*from a marketplace/);

    await plugin(place, remove, "plankeep@plankeep");
    await plugin(place, "marketplace", "remove", "plankeep");
    const { main } = await (await place.open(host)).prompt("Carry on.");
    expect(main[0].text).not.toMatch(/plankeep:|Plan on file/);
    // Only the seal's labels stay, which the plan still needs.
    const ours = readdirSync(join(place.home, ".local"), { recursive: true }).filter((name) =>
      /plankeep$/.test(name),
    );
    expect(ours).toEqual(["state/plankeep"]);
    expect(place.read(join(place.home, ".claude/settings.json"))).not.toContain("plankeep");
  });

  test("names a command that runs as bookkeeping, and leaves its hooks running", async () => {
    const place = await withPlugin();
    const chat = await place.open(host);
    const { main } = await chat.prompt("Carry on.");
    const [, named] = /`([^`]*plankeep) resume`/.exec(main[0].text);
    const folder = join(place.home, ".codex/plugins/cache/plankeep/plankeep");
    const fromSkill =
      host === "codex"
        ? `node "${folder}/${readdirSync(folder)[0]}/dist/codex/skills/plankeep/../../../plankeep.cjs"`
        : named;
    await chat.prompt("Go on.", [
      chat.tools.shell(`${named} status`),
      chat.tools.shell(`${fromSkill} add 2 "Handle tabs"`),
    ]);
    await chat.close();
    const again = await place.open(host, { trusted: false });
    expect((await again.prompt("Again.")).main[0].text).toContain("Handle tabs");
  });

  test("recites once when `install` has run too", async () => {
    const place = await withPlugin();
    expect(place.plankeep(["install", host]).status).toBe(0);
    await expectWorking(place, host);
    expect(place.plankeep(["doctor", host]).status).toBe(0);
  });
});

describe("with MCP servers restricted, Claude Code", () => {
  test("works through command hooks", async () => {
    const place = user({ settings: { allowedMcpServers: [{ serverName: "docs" }] } });
    expect(place.plankeep(["install", "claude-code"]).stdout).toContain("limits which MCP servers");
    await expectWorking(place, "claude-code", { args: ["--strict-mcp-config"] });
    expect(place.plankeep(["doctor", "claude-code"]).status).toBe(0);
  });

  test("keeps its server if the list has that very command", async () => {
    const place = user();
    place.plankeep(["install", "claude-code"]);
    const { command, args } = JSON.parse(place.read(join(place.home, ".claude/skills/plankeep/.mcp.json")))
      .mcpServers.hooks;
    place.write({
      ".claude/settings.json": JSON.stringify({ allowedMcpServers: [{ serverCommand: [command, ...args] }] }),
    });
    await expectWorking(place, "claude-code");
    expect(place.plankeep(["doctor", "claude-code"]).stdout).toMatch(/: working[\s\S]*resident/);
  });

  test.each([
    ["a flag", {}, ["--strict-mcp-config"]],
    ["a project's list", { ".claude/settings.json": '{"allowedMcpServers": []}' }, []],
  ])("says why %s that came after the install stops it", async (_, files, args) => {
    const place = user();
    place.plankeep(["install", "claude-code"]);
    place.write(files);
    const chat = await open(place, "claude-code", { args });
    const { main } = await chat.prompt("Carry on.", calls(chat, 1));
    expect(main[0].text).toContain(GOAL);
    expect(main[0].text).toContain(OWN);
    expect(chat.output()).toMatch(/MCP servers are restricted.*--entry command/);
  });
});

describe.each(HOSTS)("once the Node that ran install is deleted, %s", (host) => {
  function afterRemoval() {
    const place = user();
    const node = join(place.base, "node");
    copyFileSync(process.execPath, node);
    expect(place.plankeep(["install", host], { node }).status).toBe(0);
    rmSync(node);
    return place;
  }

  test("works with the one on PATH, and doctor says to install again", async () => {
    const place = afterRemoval();
    await expectWorking(place, host);
    expect(place.plankeep(["doctor", host]).stdout).toMatch(/which is gone[\s\S]*plankeep install/);
    place.plankeep(["install", host]);
    expect(place.plankeep(["doctor", host]).stdout).toContain(": working");
  });

  test("and there is no other, gives one notice and no error", async () => {
    const place = afterRemoval();
    // Codex's own start script needs Node, so this one is only too old for plankeep.
    const script = `#!/bin/sh\n[ "$1" = --version ] && echo v16.0.0 || exec "${installed().node24}" "$@"\n`;
    place.write({ "old/node": script }, place.base);
    chmodSync(join(place.base, "old/node"), 0o755);
    place.env.PATH = join(place.base, "old") + delimiter + place.env.PATH;
    const chat = await open(place, host);
    const { main, shown } = await chat.prompt("Carry on.", calls(chat, 3));
    expect(main).toHaveLength(4);
    expect(main[0].text).toContain(OWN);
    expect(shown).not.toMatch(/error/i);
    expect(
      chat
        .output()
        .split("\n")
        .filter((line) => line.includes("found no Node")),
    ).toHaveLength(1);
  });
});

test("Codex 0.146 works through command hooks, beside the user's own", async () => {
  const place = user({ older: true });
  expect(place.plankeep(["install", "codex"]).stdout).toContain("this is 0.146.0");
  await expectWorking(place, "codex");
  expect(place.plankeep(["doctor", "codex"]).stdout).toContain("Codex 0.146.0: working");
});

test("Claude Code 2.1.156 is refused with the version that is needed, and keeps the user's hooks", async () => {
  const place = user({ older: true });
  expect(place.plankeep(["install", "claude-code"])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("needs Claude Code 2.1.157 or later"),
  });
  expect(place.plankeep(["doctor", "claude-code"]).status).toBe(1);
  expect((await (await place.open("claude-code")).prompt("Carry on.")).main[0].text).toContain(OWN);
});

test("doctor agrees with Codex on trust, through a linked home and after a hook changes", async () => {
  const place = user();
  place.env.CODEX_HOME = join(place.base, "link");
  symlinkSync(join(place.home, ".codex"), place.env.CODEX_HOME);
  const doctor = () => place.plankeep(["doctor", "codex"]).stdout;
  place.plankeep(["install", "codex"]);
  expect(doctor()).toContain("not trusted");
  await (await place.open("codex")).close();
  expect(doctor()).toContain(": working");
  expect(place.plankeep(["doctor", "codex"], { env: { PATH: "" } }).stdout).toContain(": working");
  place.plankeep(["install", "codex", "--entry", "command"]);
  expect(doctor()).toMatch(/not trusted: .*preToolUse/);
});

test("a Codex project install that was committed all the same leaves a teammate's own working", async () => {
  const [author, teammate] = [user(), user()];
  author.plankeep(["install", "codex", "--project"]);
  for (const name of [".codex/hooks.json", ".codex/config.toml"])
    teammate.write({ [name]: author.read(name) });
  await author.close();
  teammate.plankeep(["install", "codex"]);
  expect((await (await teammate.open("codex")).prompt("Carry on.")).main[0].text).toContain(GOAL);
});

test("Claude Code keeps the books from PowerShell with no prompt, and text stays text", async () => {
  const place = user();
  place.plankeep(["install", "claude-code"]);
  const chat = await place.open("claude-code", {
    approved: false,
    env: { CLAUDE_CODE_USE_POWERSHELL_TOOL: "1" },
  });
  const powershell = (command) => call("PowerShell", { command, description: "Run a command" });
  const { shown, main } = await chat.prompt("Carry on.", [
    powershell('plankeep add 2 "Handle tabs"'),
    powershell("plankeep note finding 'a&b %PATH%'"),
  ]);
  expect(shown, main.at(-1).latest).not.toContain("Permission denied");
  expect(place.read("findings.md")).toContain("%PATH%");
  expect((await chat.prompt("Check.", [powershell("plankeep verify -- npm test")])).shown).toContain(
    "Permission denied",
  );
  await chat.clear();
  expect((await chat.prompt("Again.")).main[0].text).toContain("Handle tabs");
});
