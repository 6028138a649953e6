import { spawnSync } from "node:child_process";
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
import { parse as parseToml } from "smol-toml";
import { describe, expect, test } from "vitest";
import { audit } from "../../src/audit/index.ts";
import { HOSTS } from "../../src/hosts/index.ts";
import { parseJsonc } from "../../src/jsonc.ts";
import { GOAL, PLAN } from "../sample.ts";
import { BIN, scratch, writeFiles } from "../scratch.ts";

const ALL = HOSTS.map(({ id }) => id);
const COPY = ".local/share/plankeep";

/** Configs as people keep them: comments, tabs, CRLF, a byte-order mark, and hooks of their own. */
const THEIRS = {
  ".claude/settings.json":
    '\uFEFF{\r\n\t"permissions": { "allow": ["Bash(ls)", "Bash(plankeep done *)"] },\r\n\t"model": "opus"\r\n}',
  ".codex/config.toml": '# mine\nmodel = "gpt" # why\n\n[mcp_servers.docs]\ncommand = "docs"',
  ".codex/hooks.json": '{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"say done"}]}]}}',
  ".codebuddy/settings.json":
    '{\n    // mine\n    "hooks": {\n        "Stop": [\n            { "hooks": [] }, // keep\n        ],\n    },\n}\n',
  ".cursor/hooks.json": '{ "version": 1, "hooks": {} }\n',
  ".mastracode/hooks.json": "",
};

/** Every file and folder, by name. Compiled code is a cache, which any run may add to. */
function snapshot(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => !name.endsWith(".cache"));
  const contentOf = (path) => (statSync(path).isFile() ? readFileSync(path, "latin1") : "folder");
  return Object.fromEntries(names.map((name) => [name, contentOf(join(folder, name))]));
}

function machineWith(homeFiles = {}) {
  const project = scratch({ "task_plan.md": PLAN });
  writeFiles(project.home, homeFiles);
  // With no PATH, the only hosts present are those that have a folder.
  const run = (...args) => project.run(args, { env: { PATH: "" } });
  const read = (name) => readFileSync(join(project.home, name), "utf8");
  const configs = () =>
    Object.fromEntries(Object.entries(snapshot(project.home)).filter(([name]) => !name.startsWith(".local")));
  return { ...project, run, read, configs };
}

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
  expect(machineWith().run("install")).toMatchObject({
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

test.skipIf(process.platform === "win32")("a config that is a link stays one, and keeps its mode", () => {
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

test("hooks run from the stable copy, with the package gone and nothing on PATH", () => {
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
  const options = { input, cwd: root, env: { ...env, PATH: "" }, encoding: "utf8" };
  expect(spawnSync(command, args, options).stdout).toContain(GOAL);
  expect(spawnSync(command, [join(home, COPY, "bin/plankeep"), "recite"], options).stdout).toContain(GOAL);
});

test("compiled code that is damaged is only slower", () => {
  const { run, home, root, env } = machineWith();
  run("install", "cursor");
  const recite = () =>
    spawnSync(process.execPath, [join(home, COPY, "bin/plankeep"), "recite"], {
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
    ".cursor/hooks.json": fresh.replace(/"command": ".*? (?=\\")/g, '"command": "/gone/node '),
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
  expect(JSON.parse(project.read(".cursor/hooks.json")).hooks.stop[0].command).toMatch(/^".*tools\/bun/);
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

describe("doctor", () => {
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
      ({ home }) => {
        const [manifest] = readdirSync(join(home, COPY, "installs")).map((name) =>
          join(home, COPY, "installs", name),
        );
        writeFileSync(
          manifest,
          JSON.stringify({ ...JSON.parse(readFileSync(manifest, "utf8")), node: "/gone/node" }),
        );
      },
    ],
  ])("names %s and its fix", (_, expected, damage) => {
    const machine = machineWith();
    machine.run("install", "claude-code");
    damage(machine);
    expect(problemsOf(machine, "claude-code")).toMatch(expected);
  });
});
