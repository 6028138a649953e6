import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFiles } from "../scratch.ts";
import { ALL, COPY, hostPrograms, machineWith } from "./machine.ts";

const problemsOf = ({ run }, id) =>
  JSON.parse(run("doctor", id, "--json").stdout)
    .hosts[0].problems.map(({ cause, fix }) => `${cause} ${fix}`)
    .join("\n");

test("fires every installed entry, and finds only Codex's trust step missing", () => {
  const { run } = machineWith();
  expect(run("doctor")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("plankeep is not installed"),
  });
  run("install", ...ALL);
  const { hosts, problems } = JSON.parse(run("doctor", "--json").stdout);
  expect(problems).toEqual([]);
  expect(hosts.filter(({ installs }) => installs[0].answered.length === 0)).toEqual([]);
  expect(hosts.flatMap((host) => host.problems)).toEqual([
    { cause: expect.stringContaining("not trusted"), fix: expect.stringContaining("/hooks") },
  ]);
  expect(run("doctor", "claude-code").status).toBe(0);
});

test.each([
  [
    "a broken copy",
    /resident entry failed.*install claude-code/,
    ({ home }) => writeFiles(home, { [`${COPY}/dist/serve.cjs`]: "(" }),
  ],
  [
    "a missing file",
    /hooks\.json is missing/,
    ({ home }) => rmSync(join(home, ".claude/skills/plankeep/hooks/hooks.json")),
  ],
  [
    "a double install",
    /twice.*uninstall claude-code --project/,
    ({ run }) => run("install", "claude-code", "--project"),
  ],
  [
    "a rival's skill",
    /planning-with-files is active/,
    ({ home }) => writeFiles(home, { ".claude/skills/planning-with-files/SKILL.md": "" }),
  ],
  [
    "hooks switched off",
    /disableAllHooks/,
    ({ home }) => writeFiles(home, { ".claude/settings.local.json": '{"disableAllHooks": true}' }),
  ],
  [
    "a missing Node",
    /gone.node, which is gone.*install claude-code/,
    ({ home, read }) => {
      const record = { ...JSON.parse(read(`${COPY}/runtimes`)), node: "/gone/node" };
      writeFiles(home, { [`${COPY}/runtimes`]: JSON.stringify(record) });
    },
  ],
  [
    "an allow-list that came later",
    /limits which MCP servers.*install claude-code --entry command/,
    ({ root }) => writeFiles(root, { ".claude/settings.json": '{"allowedMcpServers": []}' }),
  ],
  [
    "a server that was switched off",
    /server is disabled.*\/mcp/,
    ({ home, root }) => {
      const projects = { [root]: { disabledMcpServers: ["plugin:plankeep:hooks"] } };
      writeFiles(home, { ".claude.json": JSON.stringify({ projects }) });
    },
  ],
  [
    "a disabled plugin from a marketplace, which hides the installed one,",
    /disabled.*plugin enable plankeep@plankeep/,
    ({ home }) => {
      const plugins = { "plankeep@plankeep": [{ installPath: join(home, COPY) }] };
      writeFiles(home, {
        ".claude/plugins/installed_plugins.json": JSON.stringify({ plugins }),
        ".claude/settings.local.json": '{"enabledPlugins": {"plankeep@plankeep": false}}',
      });
    },
  ],
  [
    "a policy that blocks the plugin",
    /blocks plugins in the skills folder.*administrator/,
    ({ home }) =>
      writeFiles(home, { "managed/managed-settings.d/10.json": '{"strictKnownMarketplaces": []}' }),
  ],
  [
    "a host that was downgraded",
    /needs Claude Code 2.1.157 or later, and this is 2.1.156/,
    ({ base }) => hostPrograms(join(base, "programs"), { claude: "2.1.156" }),
  ],
])("names %s and its fix", (_, expected, damage) => {
  const machine = machineWith();
  machine.run("install", "claude-code");
  damage(machine);
  expect(problemsOf(machine, "claude-code")).toMatch(expected);
});
