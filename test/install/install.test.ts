import {
  chmodSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { sync as spawnSync } from "cross-spawn";
import { parse as parseToml } from "smol-toml";
import { describe, expect, test } from "vitest";
import { audit } from "../../src/audit/index.ts";
import { HOSTS } from "../../src/hosts/index.ts";
import { parseJsonc } from "../../src/jsonc.ts";
import { GOAL, PLAN } from "../sample.ts";
import { BIN, writeFiles } from "../scratch.ts";
import { ALL, COPY, isWindows, machineWith, snapshot, THEIRS } from "./machine.ts";

test.each([
  ["an empty home", {}],
  ["people's own configs", THEIRS],
])("in %s, a second install changes nothing and uninstall restores every byte", (_, files) => {
  const { run, home, root, configs } = machineWith(files);
  const before = configs();
  expect(run("install", ...ALL)).toMatchObject({ status: 0, stderr: "" });
  const installed = snapshot(home);
  expect(run("install", ...ALL).stdout).not.toMatch(/create|update/);
  expect(snapshot(home)).toEqual(installed);

  expect(run("uninstall").status).toBe(0);
  expect(configs()).toEqual(before);
  expect(existsSync(join(home, COPY))).toBe(false);
  expect(snapshot(root)).toEqual({ "task_plan.md": PLAN });
});

test("the user's hooks, comments and layout stay, and ours come last", () => {
  const { run, read } = machineWith(THEIRS);
  run("install");
  expect(read(".claude/settings.json")).toMatch(
    /^\uFEFF\{\r\n\t"permissions": \{ "allow": \["Bash\(ls\)", .*\] \},\r\n\t"model"/,
  );
  expect(read(".codex/config.toml")).toContain(`${THEIRS[".codex/config.toml"]}\n\n[mcp_servers.plankeep]\n`);
  expect(JSON.parse(read(".codex/hooks.json")).hooks.Stop.map(({ hooks }) => hooks[0].type)).toEqual([
    "command",
    "mcp_tool",
  ]);
  expect(read(".codebuddy/settings.json")).toContain(
    '{ "hooks": [] }, // keep\n            {\n                "hooks"',
  );
  expect(read(".codex/config.toml")).not.toContain("trust");
});

test.each([
  ["kept", () => {}],
  ["lost", (home) => rmSync(join(home, COPY, "installs"), { recursive: true })],
])("uninstall keeps what the user added later, with its records %s", (_, damage) => {
  const { run, read, home } = machineWith(THEIRS);
  run("install");
  writeFiles(home, {
    ".codex/config.toml": `${read(".codex/config.toml")}\n[later]\nkey = 1 # note\n`,
    ".codebuddy/settings.json": read(".codebuddy/settings.json").replace("// mine", '"later": 1, // mine'),
  });
  damage(home);
  expect(run("uninstall").status).toBe(0);
  expect(parseToml(read(".codex/config.toml"))).toEqual({
    model: "gpt",
    mcp_servers: { docs: { command: "docs" } },
    later: { key: 1 },
  });
  expect(parseJsonc(read(".codebuddy/settings.json"))).toEqual({
    later: 1,
    hooks: { Stop: [{ hooks: [] }] },
  });
  expect(read(".codebuddy/settings.json") + read(".codex/config.toml")).toMatch(
    /mine[\s\S]*keep[\s\S]*why[\s\S]*note/,
  );
});

test("what the user writes in and after our TOML table survives", () => {
  const { run, read, home } = machineWith();
  run("install", "codex");
  const theirs = "\n# my profile\n[profiles.p]\nmodel = 'a'\n";
  const edited = `${read(".codex/config.toml")}startup_timeout_sec = 30\n${theirs}`;
  writeFiles(home, { ".codex/config.toml": edited });
  run("install", "codex");
  expect(read(".codex/config.toml")).toBe(edited);
  run("uninstall");
  expect(read(".codex/config.toml")).toBe(theirs);
});

test("uninstall leaves no hook of ours behind, however it was edited or recorded", () => {
  const { run, read, home } = machineWith();
  run("install", "codex", "codebuddy");
  rmSync(join(home, ".local"), { recursive: true });
  run("install", "codex", "codebuddy");
  const settings = JSON.parse(read(".codebuddy/settings.json"));
  settings.hooks.Stop[0].hooks.push({ command: "say done" });
  writeFiles(home, {
    ".codebuddy/settings.json": JSON.stringify({ hooks: settings.hooks }),
    ".codex/hooks.json": read(".codex/hooks.json").replace('"timeout": 20', '"timeout": 5'),
  });
  run("uninstall");
  expect(JSON.parse(read(".codex/hooks.json"))).toEqual({});
  expect(JSON.parse(read(".codebuddy/settings.json"))).toEqual({
    hooks: { Stop: [{ hooks: [{ command: "say done" }] }] },
  });
});

test("uninstall with nothing installed changes nothing", () => {
  const { run, configs } = machineWith(THEIRS);
  const before = configs();
  expect(run("uninstall").stdout).toBe("Not installed.\n");
  expect(configs()).toEqual(before);
});

test("install finds the hosts that are present, and a dry run only shows", () => {
  const { run, home } = machineWith({ ".codex/config.toml": "" });
  const before = snapshot(home);
  const { hosts } = JSON.parse(run("install", "--dry-run", "--json").stdout);
  expect(hosts.map(({ id }) => id)).toEqual(["codex"]);
  expect(run("install", "--dry-run").stdout).toMatch(/update .*config\.toml[\s\S]*trust plankeep's hooks/);
  expect(snapshot(home)).toEqual(before);
  expect(machineWith({}, {}).run("install")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("No agent host"),
  });
  expect(run("install", "emacs").status).toBe(2);
});

test.each([
  [".claude/settings.json", '{\n"a": }', "line 2"],
  [".claude/settings.json", "[]", "does not hold an object"],
  [".claude/settings.json", '{"permissions": {"allow": "all"}}', "permissions.allow is not a list"],
  [".codex/hooks.json", '{"hooks": null}', "hooks is not an object"],
  [".codex/config.toml", "model = ", "config.toml"],
  [".cursor/hooks.json", Buffer.from("\uFEFF{}", "utf16le"), "utf-8"],
])("a %s that reads %j is refused, and nothing changes", (name, content, cause) => {
  const { run, home } = machineWith({ [name]: content });
  const before = snapshot(home);
  expect(run("install", ...ALL)).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
  expect(snapshot(home)).toEqual(before);
});

test("a TOML table that is written inline gains our server too", () => {
  const { run, read } = machineWith({
    ".codex/config.toml": 'mcp_servers = { docs = { command = "docs" } }\n',
  });
  run("install");
  expect(Object.keys(parseToml(read(".codex/config.toml")).mcp_servers)).toEqual(["docs", "plankeep"]);
});

test.skipIf(isWindows)("a config that is a link stays one, and keeps its mode", () => {
  const { run, read, home } = machineWith({ "dotfiles/settings.json": "{}" });
  chmodSync(join(home, "dotfiles/settings.json"), 0o600);
  mkdirSync(join(home, ".claude"));
  symlinkSync("../dotfiles/settings.json", join(home, ".claude/settings.json"));
  run("install");
  expect(lstatSync(join(home, ".claude/settings.json")).isSymbolicLink()).toBe(true);
  expect(statSync(join(home, "dotfiles/settings.json")).mode & 0o777).toBe(0o600);
  expect(read("dotfiles/settings.json")).toContain("Bash(plankeep done *)");
  rmSync(join(home, "dotfiles/settings.json"));
  expect(run("install").stderr).toContain("a link to a file that does not exist");
});

test("hooks run from the stable copy, with the package gone and no Node on PATH", () => {
  const { base, root, env, read, home } = machineWith();
  cpSync(dirname(BIN), join(base, "cache/dist"), { recursive: true });
  spawnSync(process.execPath, [join(base, "cache/dist/plankeep.cjs"), "install", "claude-code"], {
    env,
    cwd: root,
  });
  rmSync(join(base, "cache"), { recursive: true });

  const { command, args } = JSON.parse(read(".claude/skills/plankeep/hooks/hooks.json")).hooks.SessionStart[0]
    .hooks[0];
  const input = JSON.stringify({
    hook_event_name: "SessionStart",
    source: "startup",
    session_id: "one",
    cwd: root,
  });
  const options = { input, cwd: root, env, encoding: "utf8" };
  expect(spawnSync(command, args, options).stdout).toContain(GOAL);
  expect(spawnSync(join(home, COPY, "bin/plankeep"), ["recite"], options).stdout).toContain(GOAL);
});

test("compiled code that is damaged is only slower", () => {
  const { run, home, root, env } = machineWith();
  run("install", "cursor");
  const recite = () =>
    spawnSync(process.execPath, [join(home, COPY, "dist/plankeep.cjs"), "recite"], {
      cwd: root,
      env,
      encoding: "utf8",
    }).stdout;
  recite();
  const chunks = join(home, COPY, "dist/chunks");
  const caches = readdirSync(chunks)
    .filter((name) => name.endsWith(".cache"))
    .map((name) => join(chunks, name));
  for (const [index, file] of caches.entries())
    writeFileSync(file, index % 2 ? "" : readFileSync(file).subarray(0, 500));
  expect(caches.length).toBeGreaterThan(1);
  expect(recite()).toContain(GOAL);
});

test("an upgrade refreshes the copy, and replaces hooks that name another Node", () => {
  const { run, read, home } = machineWith();
  run("install", "cursor");
  const fresh = read(".cursor/hooks.json");
  writeFiles(home, {
    [`${COPY}/dist/hook.cjs`]: "// an older version",
    [`${COPY}/dist/chunks/old.cjs`]: "",
    ".cursor/hooks.json": fresh.replace(
      /"command": ".*"/g,
      '"command": "/gone/node /a/plankeep/dist/hook.cjs cursor"',
    ),
  });
  run("install");
  expect(read(`${COPY}/dist/hook.cjs`)).toBe(readFileSync(join(dirname(BIN), "hook.cjs"), "utf8"));
  expect(existsSync(join(home, COPY, "dist/chunks/old.cjs"))).toBe(false);
  expect(JSON.parse(read(".cursor/hooks.json"))).toEqual(JSON.parse(fresh));
});

test("--runtime bun runs command hooks with Bun, and an upgrade remembers that", () => {
  const project = machineWith({ "tools/bun": "", "tools/bun.exe": "" });
  expect(project.run("install", "cursor", "--runtime", "bun").stderr).toContain("no `bun` on PATH");
  spawnSync(process.execPath, [BIN, "install", "cursor", "--runtime", "bun"], {
    env: { ...project.env, PATH: join(project.home, "tools") },
    cwd: project.root,
  });
  project.run("install", "cursor");
  expect(project.read(`${COPY}/bin/plankeep`)).toMatch(/^hook_runtime=.*tools.bun/m);
  project.run("install", "cursor", "--runtime", "node");
  expect(project.read(`${COPY}/bin/plankeep`)).not.toMatch(/tools.bun/);
});

describe.each(HOSTS.map(({ id }) => id))("what --project writes for %s", (id) => {
  test("is a small skill with its boundary, and audits with nothing high", () => {
    const { run, root, configs } = machineWith();
    expect(run("install", id, "--project").status).toBe(0);
    expect(configs()).toEqual({});
    const files = snapshot(root);
    const [skill, ...others] = Object.keys(files)
      .filter((name) => name.endsWith("SKILL.md"))
      .map((name) => files[name]);
    expect(others).toEqual([]);
    expect(skill.length).toBeLessThanOrEqual(3000);
    expect(skill).toMatch(/## Security Boundary\n\n1\. .*\n2\. .*\n3\. /);
    expect(Object.values(files).join()).not.toMatch(/allowed-tools|plankeep.{0,3} verify[ :]\*/);
    expect(audit(root).findings.filter(({ severity }) => severity === "high")).toEqual([]);

    run("uninstall", "--project");
    expect(snapshot(root)).toEqual({ "task_plan.md": PLAN });
  });
});
