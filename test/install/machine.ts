import { chmodSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { HOSTS } from "../../src/hosts/index.ts";
import { PLAN } from "../sample.ts";
import { scratch, writeFiles } from "../scratch.ts";

export const isWindows = process.platform === "win32";
export const ALL = HOSTS.map(({ id }) => id);
export const COPY = ".local/share/plankeep";

/** Configs as people keep them: comments, tabs, CRLF, a byte-order mark, and hooks of their own. */
export const THEIRS = {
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
export function snapshot(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => !name.endsWith(".cache"));
  const contentOf = (path) => (statSync(path).isFile() ? readFileSync(path, "latin1") : "folder");
  return Object.fromEntries(names.map((name) => [name, contentOf(join(folder, name))]));
}

/** Stand-ins that only say their version. */
export function hostPrograms(folder, versions) {
  for (const [program, version] of Object.entries(versions)) {
    writeFiles(folder, {
      [program]: `#!/bin/sh\necho ${version}\n`,
      [`${program}.cmd`]: `@echo ${version}\r\n`,
    });
    chmodSync(join(folder, program), 0o755);
  }
  return folder;
}

export function machineWith(homeFiles = {}, versions = { codex: "0.177.4" }) {
  const project = scratch({ "task_plan.md": PLAN });
  writeFiles(project.home, homeFiles);
  // The only hosts present are these, and those that have a folder.
  const programs = hostPrograms(join(project.base, "programs"), versions);
  const env = {
    ...project.env,
    PATH: isWindows ? `${programs};${process.env.SystemRoot}\\System32` : programs,
    CLAUDE_CODE_MANAGED_SETTINGS_PATH: join(project.home, "managed"),
  };
  const run = (...args) => project.run(args, { env });
  const read = (name) => readFileSync(join(project.home, name), "utf8");
  const configs = () =>
    Object.fromEntries(Object.entries(snapshot(project.home)).filter(([name]) => !name.startsWith(".local")));
  return { ...project, env, run, read, configs };
}
