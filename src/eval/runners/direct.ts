// The runners that start the agent themselves: a host's CLI, or the user's command.
import { join } from "node:path";
import { PlankeepError } from "../../error.ts";
import type { Host } from "../../hosts/host.ts";
import { HOSTS } from "../../hosts/index.ts";
import type { Env, Machine } from "../../machine.ts";
import type { Manifest, RunnerChoice } from "../experiment.ts";
import { type Exit, type Launch, type Limits, lastWords, runProcess } from "../process.ts";
import {
  createWorkspace,
  pickVariables,
  removeWorkspace,
  type Workspace,
  workspaceEnv,
} from "../workspace.ts";
import { type Outcome, type Runner, USAGE_FILE, withUsageFile } from "./runner.ts";

export function hostOf({ id }: RunnerChoice): Host | undefined {
  return HOSTS.find((host) => host.id === id);
}

function credentials(machine: Machine, { passEnv }: Manifest, choice: RunnerChoice): Env {
  return pickVariables(machine.env, [
    ...(hostOf(choice)?.headless?.variables(choice.model) ?? []),
    ...passEnv,
  ]);
}

/** Takes the agents' credentials out of whatever is stored, since reports get passed around. */
export function redactor(machine: Machine, manifest: Manifest): (text: string) => string {
  const secrets = [manifest.runner, manifest.judge]
    .flatMap((choice) => Object.entries(credentials(machine, manifest, choice)))
    .filter(
      ([name, value = ""]) =>
        /KEY|TOKEN|SECRET|PASS|CREDENTIAL|CONFIG_CONTENT/i.test(name) && value.length >= 8,
    );
  return (text) => secrets.reduce((rest, [name, value = ""]) => rest.replaceAll(value, `[${name}]`), text);
}

export function directRunner(
  machine: Machine,
  manifest: Manifest,
  choice: RunnerChoice,
  limits: Limits,
): Runner {
  const redact = redactor(machine, manifest);
  return {
    async perform(job) {
      const workspace = createWorkspace(machine);
      try {
        const { prompt, env } = await job.prepare(workspace);
        const { reply, failure, log, ...rest } = await runAgent(choice, workspace, {
          ...limits,
          cwd: workspace.work,
          stdin: prompt,
          env: {
            ...credentials(machine, manifest, choice),
            ...workspaceEnv(machine, workspace),
            // A host's model could read the name of its arm in the environment.
            ...(hostOf(choice) ? {} : env),
          },
        });
        const outcome = {
          ...rest,
          reply: redact(reply),
          failure: failure && redact(failure),
          log: log && redact(log),
        };
        return { summary: await job.finish(outcome, workspace), outcome };
      } finally {
        removeWorkspace(workspace);
      }
    },
  };
}

async function runAgent(choice: RunnerChoice, workspace: Workspace, launch: Launch): Promise<Outcome> {
  const host = hostOf(choice);
  if (!host?.headless) {
    const usageFile = join(workspace.dir, USAGE_FILE);
    const env = { ...launch.env, PLANKEEP_EVAL_USAGE: usageFile, PLANKEEP_EVAL_MODEL: choice.model };
    return withUsageFile(outcomeOf(await runProcess(choice.command ?? "", { ...launch, env })), usageFile);
  }

  const { args, env, read } = host.headless;
  const exit = await runProcess([host.program, ...args(choice.model, launch.env)], {
    ...launch,
    env: { ...launch.env, ...env },
  });
  if (!exit.started) {
    throw new PlankeepError(
      "no-host",
      `${host.program} could not be started.`,
      `Install ${host.name} and put it on PATH.`,
    );
  }
  const { reply, toolUses, failure, ...figures } = read(exit.stdout);
  const plain = outcomeOf(exit);
  return {
    ...plain,
    reply,
    toolUses,
    failure: exit.timedOut ? exit.failure : [failure, plain.failure].filter(Boolean).join(" ") || undefined,
    usage: { ...plain.usage, ...figures, toolCalls: toolUses.length },
  };
}

function outcomeOf({ stdout, stderr, seconds, failure }: Exit): Outcome {
  return {
    reply: stdout,
    failure: failure && `${failure} ${lastWords(stderr)}`.trim(),
    usage: { seconds },
    log: stdout + stderr,
  };
}
