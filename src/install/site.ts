import { join } from "node:path";
import approve from "../../skill/commands/approve.md?raw";
import plan from "../../skill/commands/plan.md?raw";
import status from "../../skill/commands/status.md?raw";
import skill from "../../skill/SKILL.md?raw";
import type { Host } from "../hosts/host.ts";
import type { Site } from "../hosts/setup.ts";
import { launcherPath, type Machine, programPath, shellWord } from "../machine.ts";

const COMMANDS = { approve, plan, status };

export interface Runtimes {
  readonly node: string;
  readonly runtime: string;
}

/** `project` is the project's root, for an install that is not the user's own. */
export function siteOf(host: Host, machine: Machine, project: string | undefined, runtimes: Runtimes): Site {
  const launcher = shellWord(launcherPath(machine));
  // Hosts read each other's skill folders, so every variant says where the command is.
  const where = host.extendsPath
    ? `If \`plankeep\` is not found, it is \`${launcher}\`.`
    : `Wherever this says \`plankeep\`, type \`${launcher}\`.`;
  return {
    ...runtimes,
    machine,
    scope: project === undefined ? "user" : "project",
    dir: hostDir(host, machine, project),
    skill: skill.replace("## Method\n", () => `## Method\n\n${where}\n`),
    command: (name) => (host.extendsPath ? COMMANDS[name] : `${COMMANDS[name]}\n${where}\n`),
    launchers: launchers(machine, runtimes.node),
  };
}

export function hostDir(host: Host, machine: Machine, project: string | undefined): string {
  return project === undefined ? host.userDir(machine) : join(project, host.conventions.folders[0] ?? "");
}

export function launchers(machine: Machine, node: string): Record<string, string> {
  const program = programPath(machine, "plankeep.cjs");
  // A `#!` line can be neither long nor quoted.
  const interpreter = /^\/\S{1,120}$/.test(node) ? node : "/usr/bin/env node";
  return {
    plankeep: `#!${interpreter}\nrequire(${JSON.stringify(program)});\n`,
    // Without this, a package file higher up could make the launcher an ES module.
    "package.json": '{ "type": "commonjs" }\n',
    ...(process.platform === "win32" && { "plankeep.cmd": `@"${node}" "${program}" %*\r\n` }),
  };
}
