import { statSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { setFlagsFromString } from "node:v8";
import { Option } from "commander";
import { rank, SEVERITIES, type Severity } from "../audit/report.ts";
import { output, printJson, printPainted } from "./output.ts";
import type { Register } from "./register.ts";

interface Options {
  readonly format: "text" | "json" | "sarif";
  readonly failOn: Severity;
  readonly strict?: boolean;
}

export const auditCommand: Register = (program, machine) => {
  program
    .command("audit")
    .description("Find prompt-injection amplification in a skill, plugin or project")
    .argument("[path]", "a folder, or one skill or hook file", ".")
    .addOption(
      new Option("--format <format>", "how to print the report")
        .choices(["text", "json", "sarif"])
        .default("text"),
    )
    .addOption(new Option("--json", "the same as --format json").implies({ format: "json" }))
    .addOption(
      new Option("--fail-on <severity>", "exit 1 on a finding this severe")
        .choices(SEVERITIES)
        .default("high"),
    )
    .option("--strict", "also fail on findings that the author has accepted")
    .action(async (path: string, { format, failOn, strict }: Options) => {
      const { audit, formatText, toSarif } = await import("../audit/index.ts");
      // The run is over before optimised code pays for itself: compiling it adds a third to the CPU time.
      setFlagsFromString("--no-opt");
      const target = resolve(machine.cwd, path);
      const report = audit(target);
      if (format === "text") {
        printPainted([formatText(report, output(machine.env).paint)]);
      } else {
        const folder = pathToFileURL(join(statSync(target).isDirectory() ? target : dirname(target), sep));
        printJson(format === "json" ? report : toSarif(report, folder.href));
      }
      const open = report.findings.filter(({ accepted }) => strict || !accepted);
      if (open.some(({ severity }) => rank(severity) <= rank(failOn))) process.exitCode = 1;
    });
};
