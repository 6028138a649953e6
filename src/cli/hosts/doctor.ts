import { HOSTS } from "../../hosts/index.ts";
import type { Problem } from "../../hosts/setup.ts";
import type { HostReport } from "../../install/doctor.ts";
import { print, printJson } from "../output.ts";
import type { Register } from "../register.ts";
import { HOST_IDS, hostById } from "./choose.ts";

export const doctorCommand: Register = (program, machine) => {
  program
    .command("doctor")
    .description("Fire each installed hook, and name the fix for what is wrong")
    .argument("[host...]", `${HOST_IDS} (default: all)`)
    .option("--json", "report as JSON")
    .action(async (ids: string[], { json }: { json?: boolean }) => {
      const [{ examineHost, examineSurroundings }, { findProject }, { DIST }] = await Promise.all([
        import("../../install/doctor.ts"),
        import("../../plan/files/project.ts"),
        import("../dist.ts"),
      ]);
      const project = findProject(machine.cwd, {});
      const chosen = ids.length > 0 ? ids.map(hostById) : HOSTS;
      const hosts = await Promise.all(chosen.map((host) => examineHost(host, machine, project, DIST)));
      const problems = await examineSurroundings(machine);
      if (hosts.every(({ installs }) => installs.length === 0)) {
        problems.push({
          cause: "plankeep is not installed.",
          fix: `Run \`${["plankeep install", ...ids].join(" ")}\`.`,
        });
      }
      const ok = problems.length === 0 && hosts.every((host) => host.problems.length === 0);
      const lines = [...hosts.flatMap(describeHost), ...problems.flatMap(describeProblem)];
      if (json) printJson({ ok, hosts, problems });
      else print(lines.join("\n"));
      if (!ok) process.exitCode = 1;
    });
};

function describeHost({ id, name, version, present, installs, problems }: HostReport): string[] {
  if (installs.length === 0) {
    return [`${name}: ${present ? `found, but not set up. Run \`plankeep install ${id}\`.` : "not found"}`];
  }
  const details = installs.flatMap(({ scope, dir, answered }) => [
    `installed ${scope === "marketplace" ? "from a" : "for the"} ${scope} in ${dir}`,
    ...answered.map((entry) => `the ${entry} entry was fired, and answered`),
  ]);
  const verdict = problems.length === 0 ? "working" : "needs attention";
  return [
    `${name}${version ? ` ${version}` : ""}: ${verdict}`,
    ...[...details, ...problems.flatMap(describeProblem)].map((line) => `  ${line}`),
  ];
}

function describeProblem({ cause, fix }: Problem): string[] {
  return [`Problem: ${cause}`, `    Fix: ${fix}`];
}
