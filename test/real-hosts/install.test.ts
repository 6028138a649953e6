import {
  appendFileSync,
  chmodSync,
  copyFileSync,
  readdirSync,
  rmSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { call, installed, timesAdded } from "../rig/index.mjs";
import { GOAL } from "../sample.ts";
import { calls } from "./installed.ts";
import { addPlugin, count, expectWorking, HOSTS, OWN, user } from "./user.ts";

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
  return Object.assign(chat, { output: () => children[0].stdout, kill: () => children[0].kill() });
}

describe.each(HOSTS)("from the marketplace, %s", (host) => {
  async function withPlugin() {
    const place = user();
    await addPlugin(place, host);
    return place;
  }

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

  const STRICT = { args: ["--strict-mcp-config"] };
  const ways = {
    install: (place) => place.plankeep(["install", "claude-code"]),
    "the marketplace": (place) => addPlugin(place, "claude-code"),
  };

  test.each([
    ["install", "a flag", {}, STRICT],
    ["install", "a project's list", { ".claude/settings.json": '{"allowedMcpServers": []}' }, {}],
    ["the marketplace", "a flag", {}, STRICT],
  ])(
    "after %s, meets %s with one notice, leaks nothing, and works from then on",
    async (way, _, files, options) => {
      const place = user();
      await ways[way](place);
      place.write(files);
      const chat = await open(place, "claude-code", options);
      const { main } = await chat.prompt("Carry on.", [
        chat.tools.web(),
        chat.tools.shell(`sed -i 's/Handle quotes/UNJUDGED/' task_plan.md`),
      ]);
      expect(count(main[0].text, GOAL)).toBe(1);
      expect(main[0].text).toContain(OWN);
      expect(
        chat
          .output()
          .split("\n")
          .filter((line) => line.includes("switched to hooks")),
      ).toHaveLength(1);
      await chat.kill();

      const next = await expectWorking(place, "claude-code", options);
      expect(next[0].text).not.toContain("UNJUDGED");
      expect(place.plankeep(["doctor", "claude-code"]).stdout).toContain(": working");
    },
  );

  test("switches in the first conversation, with /reload-plugins", async () => {
    const place = user();
    ways.install(place);
    const chat = await place.open("claude-code-terminal", STRICT);
    expect((await chat.prompt("/reload-plugins")).shown).toContain("switched to hooks");
    const { main, shown } = await chat.prompt("Carry on.", calls(chat, 11));
    expect(timesAdded(GOAL, main)).toBe(2);
    expect(shown).not.toMatch(/hook (failed|error)/);
  });

  test("learns of a bar that it cannot see, and goes back to its server days after the last", async () => {
    const place = user();
    ways.install(place);
    const hooks = join(place.home, ".claude/skills/plankeep/hooks/hooks.json");
    const talk = async (options, command = "true") => {
      const chat = await place.open("claude-code", options);
      await chat.prompt("Carry on.", [chat.tools.shell(command)]);
      await chat.close();
      return place.read(hooks).includes("mcp_tool") ? "resident" : "command";
    };
    expect(await talk()).toBe("resident");
    const barred = { args: ["--settings", '{"allowedMcpServers": []}'] };
    expect(await talk(barred, "sed -i 's/Handle quotes/UNJUDGED/' task_plan.md")).toBe("command");
    expect(place.read("task_plan.md")).toContain("UNJUDGED <!-- held -->");
    expect(await talk()).toBe("command");
    utimesSync(hooks, 1, 1);
    expect(await talk()).toBe("resident");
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

test.each([
  ["its installed server is switched off", {}, false, "enabled = false\n"],
  [
    "its plugin's server is switched off",
    {},
    true,
    '[plugins."plankeep@plankeep".mcp_servers.plankeep-plugin]\nenabled = false\n',
  ],
  ["it is 0.146 with the plugin", { older: true }, true, ""],
])("Codex is told once what to do when %s, and doctor agrees", async (_, whose, isPlugin, setting) => {
  const place = user(whose);
  if (isPlugin) await addPlugin(place, "codex");
  else place.plankeep(["install", "codex"]);
  appendFileSync(join(place.home, ".codex/config.toml"), setting);
  const chat = await place.open("codex");
  const { main, shown } = await chat.prompt("Carry on.", calls(chat, 2));
  expect(shown.match(/plankeep is off.*--entry command/g), shown).toHaveLength(1);
  expect(main[0].text).toContain(OWN);
  expect(place.plankeep(["doctor", "codex"]).stdout).toMatch(/needs attention[\s\S]*--entry command/);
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
