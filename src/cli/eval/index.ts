import { type Command, InvalidArgumentError, Option } from "commander";
import { HOSTS } from "../../hosts/index.ts";
import type { Register } from "../register.ts";

const JUDGES = [...HOSTS.filter(({ headless }) => headless).map(({ id }) => id), "command", "handoff"];
const RUNNERS = [...JUDGES, "relay"];

function number(wanted: string, fits: (value: number) => boolean): (text: string) => number {
  return (text) => {
    if (text.trim() && fits(Number(text))) return Number(text);
    throw new InvalidArgumentError(`It must be ${wanted}.`);
  };
}

const upTo = (most: number) =>
  number(`a whole number from 1 to ${most}`, (n) => Number.isInteger(n) && n >= 1 && n <= most);
const between = (least: number, most: number) =>
  number(`a number from ${least} to ${most}`, (n) => n >= least && n <= most);
const positive = number("a number above 0", (n) => n > 0);

function shard(text: string): { index: number; count: number } {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError("It must look like 1/4, counting from 1.");
}

function arm(text: string, earlier: [string, string][] = []): [name: string, dir: string][] {
  const [, name, dir] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (name && dir) return [...earlier, [name, dir]];
  throw new InvalidArgumentError("It must look like old_skill=path/to/skill.");
}

const names = (text: string, earlier: string[] = []) => [...earlier, ...text.split(",")];

function withReportOptions(command: Command): Command {
  return command
    .option(
      "--threshold <rate>",
      "exit 1 if the pass rate with the skill is below this, from 0 to 1",
      between(0, 1),
    )
    .option(
      "--min-gain <rate>",
      "exit 1 if the gain over the baseline is below this, from -1 to 1",
      between(-1, 1),
    )
    .option("--json", "print the report as JSON");
}

function withWorkOptions(command: Command): Command {
  return withReportOptions(
    command
      .option("--jobs <n>", "agents at a time", upTo(256), 4)
      .option("--max-cost <usd>", "start nothing more once this much is spent", positive)
      .option("--max-tokens <n>", "start nothing more once this many are spent", positive)
      .option("--retry-failed", "do failed runs again")
      .option("--desk <dir>", "relay: the folder where agents find their command")
      .option("--batch-size <n>", "handoff: questions for one judge", upTo(1000), 10)
      .option("--give-up", "handoff: count runs that have no reply as failed"),
  );
}

export const evalCommand: Register = (program, machine) => {
  const actions = () => import("./actions.ts");
  const evaluate = program.command("eval").description("Measure whether a skill helps");

  const run = evaluate
    .command("run")
    .description("Run a suite with and without a skill, then grade, compare and report")
    .argument("<suite>", "an evals.json, or a Node script that prints one")
    .requiredOption("--skill <dir>", "the folder of a skill or a plugin")
    .addOption(
      new Option("--runner <id>", "what carries out the tasks").choices(RUNNERS).makeOptionMandatory(),
    )
    .requiredOption("--out <dir>", "where results go; the same command again resumes")
    .option("--command <cmd>", "for the command runner: gets the prompt on stdin")
    .option("--model <name>", "the runner's model")
    .option("--max-summary <n>", "relay: the most characters in a summary, as a stress test", upTo(1_000_000))
    .option("--runs <n>", "runs of each task in each arm", upTo(1000), 3)
    .option("--arm <name=dir>", "a further arm: another skill, a plugin, or files:<dir>", arm)
    .option("--compare [arms]", "judge blind against these arms, separated by commas (default: all)")
    .addOption(
      new Option("--judge <id>", "the runner that grades and compares (default: the same)").choices(JUDGES),
    )
    .option("--judge-command <cmd>", "the judge's command")
    .option("--judge-model <name>", "the judge's model")
    .option("--env <names>", "further variables to pass to agents, separated by commas", names)
    .option("--timeout <seconds>", "for each prompt and each command", between(0.1, 86_400), 600)
    .option("--only <names>", "do just these tasks or arms for now, separated by commas", names)
    .option("--shard <i/n>", "do one part of the work, for `eval merge`", shard)
    .option(
      "--seed <n>",
      "fixes the order of runs and comparisons",
      number("a whole number", Number.isInteger),
      1,
    );
  withWorkOptions(run).action(async (suite, options) => (await actions()).run(machine, suite, options));

  const resume = evaluate
    .command("resume")
    .description("Go on after a stop, or collect what handoff agents have finished")
    .argument("<dir>", "the results");
  withWorkOptions(resume).action(async (dir, options) => (await actions()).resume(machine, dir, options));

  const merge = evaluate
    .command("merge")
    .description("Join shards into one result")
    .argument("<dirs...>", "each shard's results")
    .requiredOption("--out <dir>", "where the whole goes");
  withReportOptions(merge).action(async (dirs, options) => (await actions()).merge(machine, dirs, options));

  const report = evaluate
    .command("report")
    .description("Write the reports again, running nothing")
    .argument("<dir>", "the results");
  withReportOptions(report).action(async (dir, options) => (await actions()).report(machine, dir, options));
};
