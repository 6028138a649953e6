import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { HOSTS } from "../../src/hosts/index.ts";
import { hookCommandLine, unquotedHookCommandLine } from "../../src/hosts/launch.ts";
import { launchers } from "../../src/install/launchers.ts";
import { siteOf } from "../../src/install/site.ts";
import { launcherPath, typedCommand } from "../../src/machine.ts";
import { GOAL, PLAN } from "../sample.ts";
import { BIN, scratch } from "../scratch.ts";
import { isWindows } from "./machine.ts";

const HOMES = ["Ada Lovelace", "O'Neil & (Sons)", "a$b `c' d", "Zoë #1; 100%"];
const QUIET = { POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
const START = JSON.stringify({ hook_event_name: "SessionStart", source: "startup", session_id: "one" });
const onWindows = (name) => ({ platform: "win32", env: {}, home: `C:\\Users\\${name}` });

function pwsh({ root, env }, script, input) {
  const args = ["-NoProfile", "-EncodedCommand", Buffer.from(script, "utf16le").toString("base64")];
  return spawnSync("pwsh", args, { cwd: root, env: { ...env, ...QUIET }, input, encoding: "utf8" });
}

function installedIn(name) {
  const project = scratch({ "task_plan.md": PLAN });
  const home = join(project.base, name);
  mkdirSync(home);
  const env = { ...project.env, HOME: home, USERPROFILE: home };
  expect(project.run(["install", "cursor"], { env }).status).toBe(0);
  return { ...project, env, machine: { ...project.machine, env, home } };
}

describe.skipIf(!process.env.CI && spawnSync("pwsh", ["-Version"]).error)("the real pwsh", () => {
  test.each(HOMES)("runs the hook's line and the skill's command in the home %j, as sh does", (name) => {
    const project = installedIn(name);
    const lines = [hookCommandLine(project, "claude-code"), `${typedCommand(project.machine)} recite`].join(
      "; ",
    );
    expect(pwsh(project, lines, START).stdout.split(GOAL)).toHaveLength(3);
    if (isWindows) return;
    const options = { cwd: project.root, env: project.env, input: START, encoding: "utf8" };
    expect(spawnSync("sh", ["-c", lines], options).stdout.split(GOAL)).toHaveLength(3);
  });

  test("stands in for the server on a Windows with no Node, and speaks only at the start", () => {
    const project = scratch();
    const scripts = launchers(onWindows("Ada"), { node: "gone", runtime: "gone" });
    project.write({ "stand-in.ps1": scripts["stand-in.ps1"] });
    const call = { method: "tools/call", params: { arguments: { tool_input: { id: 7 } } } };
    const input = [
      { id: 0, method: "initialize" },
      { method: "notifications/initialized" },
      { id: "a", ...call, params: { arguments: JSON.parse(START) } },
      { ...call, id: 2 },
    ].map((message) => `${JSON.stringify(message)}\n`);
    const args = ["-NoProfile", "-NonInteractive", "-InputFormat", "None", "-File", "stand-in.ps1"];
    const options = { cwd: project.root, env: { ...project.env, ...QUIET }, input: input.join("") };
    const replies = String(spawnSync("pwsh", args, options).stdout)
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(replies).toMatchObject([
      { id: 0, result: { capabilities: { tools: {} } } },
      { id: "a", result: { content: [{ text: expect.stringContaining("no Node") }] } },
      { id: 2, result: { content: [{ text: "" }] } },
    ]);
  });

  test("runs the packed plugin's hook line and launcher from a folder with a space", () => {
    const project = scratch({ "task_plan.md": PLAN });
    const root = join(project.home, "plugin");
    for (const name of ["bin", "dist"])
      cpSync(join(BIN, "../..", name), join(root, name), { recursive: true });
    const { hooks } = JSON.parse(readFileSync(join(root, "dist/codex/hooks.json"), "utf8"));
    const line = hooks.SessionEnd[0].hooks[0].command.replace(/\$\{PLUGIN_ROOT}/, root);
    const { stdout } = pwsh(project, `${line}; & '${root}/bin/plankeep.ps1' recite`, START);
    expect(stdout.split(GOAL)).toHaveLength(3);
  });

  test("reads the lines for Windows as the right program and arguments", () => {
    const lines = HOMES.map(onWindows).flatMap((machine) => [
      hookCommandLine({ machine }, "codex"),
      typedCommand(machine),
    ]);
    const script = `[Console]::OutputEncoding = [Text.UTF8Encoding]::new()
      foreach ($line in '${JSON.stringify(lines).replaceAll("'", "''")}' | ConvertFrom-Json) {
        [ScriptBlock]::Create($line).Ast.EndBlock.Statements.PipelineElements.CommandElements.Value -join '|'
      }`;
    const expected = HOMES.map((name) => `C:/Users/${name}/.local/share/plankeep`).flatMap((copy) => [
      `${copy}/bin/plankeep.cmd|hook|codex`,
      `node|${copy}/dist/plankeep.cjs`,
    ]);
    expect(pwsh(scratch(), script).stdout.trim().split(/\r?\n/)).toEqual(expected);
  });

  test("passes text, piped input, `--` and the exit code through the launcher on PATH", () => {
    const project = installedIn(HOMES[1]);
    project.env.PATH = dirname(launcherPath(project.machine)) + delimiter + project.env.PATH;
    const { stdout, stderr } = pwsh(
      project,
      `plankeep.ps1 note finding 'a&b %PATH% "c"'
       '- [ ] Piped in' | plankeep.ps1 new Other --from -
       plankeep.ps1 new Third --phase 'A: b' --check 'node --version'
       plankeep.ps1 verify -- node --version; "verify: $LASTEXITCODE"
       plankeep.ps1 add 1 a,b 1.10
       plankeep.ps1 done 99; "done: $LASTEXITCODE"`,
    );
    expect(project.read("findings.md")).toContain('a&b %PATH% "c"');
    expect(project.run(["search", "Piped in"]).stdout, stderr).toContain("Piped in");
    expect(stdout, stderr).toMatch(/^v\d+\.[\s\S]*verify: 0[\s\S]*"a,b".*"1.10"[\s\S]*done: [12]/m);
  });
});

test("Mastra Code's line for cmd has no quotes to be garbled", () => {
  const line = unquotedHookCommandLine({ machine: onWindows("A (B) & C") }, "mastra-code");
  expect(line.replace(/\/(?!d )/g, "\\")).toBe(
    "cd /d C:\\Users\\A (B) ^& C\\.local\\share\\plankeep\\bin&& .\\plankeep.cmd hook mastra-code",
  );
});

test.each([
  ["claude-code", "PowerShell(plankeep done *)"],
  ["codebuddy", 'PowerShell(node C:/Users/"A B"/.local/share/plankeep/dist/plankeep.cjs done:*)'],
])("on Windows, %s may keep the books from PowerShell", (id, rule) => {
  const host = HOSTS.find((each) => each.id === id);
  const { entries } = host.setup(siteOf(host, onWindows("A B"), undefined));
  const rules = entries["settings.json"].map(({ value }) => value);
  expect(rules).toContain(rule);
  expect(rules.filter((each) => /verify|approve/.test(each))).toEqual([]);
});
