// The runners that start the agent themselves: a host's CLI, alone or behind the relay, or the user's command.
import { total } from "../../hosts/headless.ts";
import type { Machine } from "../../machine.ts";
import { isBreak, type NumberedStep } from "../conversation.ts";
import type { Manifest, RunnerChoice } from "../experiment.ts";
import { type Launch, type Limits, runProcess } from "../process.ts";
import type { Desk } from "../relay/desk.ts";
import { type Relay, startRelay } from "../relay/server.ts";
import { createWorkspace, removeWorkspace, type Workspace, workspaceEnv } from "../workspace.ts";
import { type Agent, commandAgent, dialogueAgent, oneShotAgent, outcomeOf } from "./agents.ts";
import { credentials, hostOf, redactor } from "./hosts.ts";
import type { Assignment, Outcome, Runner } from "./runner.ts";

export function directRunner(
  machine: Machine,
  manifest: Manifest,
  choice: RunnerChoice,
  limits: Limits,
  desk?: Desk,
): Runner {
  const redact = redactor(machine, manifest);

  async function carryOut(assignment: Assignment, workspace: Workspace, relay?: Relay): Promise<Outcome> {
    let stepBegan = 0;
    const asUser = { ...limits, cwd: workspace.work, env: workspaceEnv(machine, workspace) };
    const launch = {
      ...asUser,
      env: { ...credentials(machine, manifest, choice), ...asUser.env },
      timedFrom: () => Math.max(stepBegan, relay?.lastActivity() ?? 0),
    };
    const own = agentFor(choice, assignment, workspace, launch, relay?.url);
    const agent = relay?.around(own) ?? own;
    const played: Played[] = [];
    try {
      for (const { number, step } of [{ number: 1, step: assignment.prompt }, ...(assignment.steps ?? [])]) {
        stepBegan = performance.now();
        const outcome = await takeStep(agent, { number, step }, asUser);
        if (outcome) played.push({ number, step, outcome });
        if (outcome?.failure) break;
      }
    } finally {
      await agent.close?.();
    }
    const outcome = joined(played, Boolean(assignment.steps?.length));
    return relay?.measured(outcome) ?? outcome;
  }

  return {
    async perform(job) {
      const workspace = createWorkspace(machine);
      const relay = desk && (await startRelay(desk, choice.maxSummary));
      try {
        const { reply, failure, ...rest } = await carryOut(await job.prepare(workspace), workspace, relay);
        const outcome = { ...rest, reply: redact(reply), failure: failure && redact(failure) };
        return { summary: await job.finish(outcome, workspace), outcome };
      } finally {
        relay?.close();
        removeWorkspace(workspace);
      }
    },
  };
}

function agentFor(
  choice: RunnerChoice,
  { env, steps, pluginDir }: Assignment,
  workspace: Workspace,
  launch: Launch,
  relayUrl?: string,
): Agent {
  const host = hostOf(choice);
  if (!host?.headless) return commandAgent(choice, workspace, { ...launch, env: { ...launch.env, ...env } });

  const { headless } = host;
  const { relay, plugin, dialogue } = headless;
  const args = [
    ...headless.args(choice.model, launch.env),
    ...(pluginDir && plugin ? plugin.args(pluginDir) : []),
    ...(relayUrl && relay ? relay.args : []),
  ];
  const toRelay = relayUrl && { ...relay?.env(relayUrl), ...unproxied(launch) };
  const hosted = { ...launch, env: { ...launch.env, ...headless.env, ...toRelay } };
  const invocation = { host, headless, args };
  return steps?.length && dialogue
    ? dialogueAgent(invocation, dialogue, hosted)
    : oneShotAgent(invocation, hosted);
}

function unproxied({ env }: Launch): Launch["env"] {
  const hosts = [env.NO_PROXY ?? env.no_proxy, "127.0.0.1"].filter(Boolean).join(",");
  return { NO_PROXY: hosts, no_proxy: hosts };
}

interface Played extends NumberedStep {
  readonly outcome: Outcome;
}

async function takeStep(
  agent: Agent,
  { number, step }: NumberedStep,
  asUser: Launch,
): Promise<Outcome | undefined> {
  if (typeof step === "string") return agent.ask(step, number);
  if (isBreak(step)) return agent.interrupt?.(step.do);
  const exit = await runProcess(step.run, asUser);
  return exit.failure ? outcomeOf(exit) : undefined;
}

/** The steps of a run as one outcome, whose reply is that to the last prompt. */
function joined(played: readonly Played[], namesStep: boolean): Outcome {
  const prompted = played.filter(({ step }) => typeof step === "string");
  const usages = played.map(({ outcome }) => outcome.usage);
  const sum = (figure: "seconds" | "tokens" | "costUsd" | "toolCalls") =>
    total(usages.map((usage) => usage[figure]));
  const failed = played.find(({ outcome }) => outcome.failure);
  const seen = prompted.some(({ outcome }) => outcome.turns);
  return {
    reply: prompted.at(-1)?.outcome.reply ?? "",
    failure: failed && `${namesStep ? `Step ${failed.number}: ` : ""}${failed.outcome.failure}`,
    usage: {
      seconds: sum("seconds"),
      tokens: sum("tokens"),
      costUsd: sum("costUsd"),
      toolCalls: sum("toolCalls"),
      model: usages.find(({ model }) => model)?.model,
    },
    turns: seen
      ? prompted.map(({ number, outcome }) => ({ number, acts: outcome.turns?.[0]?.acts ?? [] }))
      : undefined,
    log: played.map(({ outcome }) => outcome.log ?? "").join(""),
  };
}
