// The three ways to put a prompt to an agent that we start: the user's command, a host once, a host in dialogue.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { PlankeepError } from "../../error.ts";
import type { Dialogue, Headless, Transcript } from "../../hosts/headless.ts";
import type { Host } from "../../hosts/host.ts";
import { toolUses } from "../conversation.ts";
import type { RunnerChoice } from "../experiment.ts";
import { type Exit, type Launch, lastWords, runProcess, startProcess } from "../process.ts";
import type { Break } from "../suite.ts";
import type { Workspace } from "../workspace.ts";
import { type Outcome, USAGE_FILE, withUsageFile } from "./runner.ts";

export interface Agent {
  ask(prompt: string, number: number): Promise<Outcome>;
  /** Makes it lose its past. Gives an outcome if that took any work. */
  interrupt?(kind: Break): Promise<Outcome | undefined>;
  close?(): Promise<unknown>;
}

/** A host, and the arguments to start it with. */
export interface Invocation {
  readonly host: Host;
  readonly headless: Headless;
  readonly args: readonly string[];
}

/** The command is started for each prompt, and keeps its own history in its home. */
export function commandAgent(choice: RunnerChoice, workspace: Workspace, launch: Launch): Agent {
  const usageFile = join(workspace.dir, USAGE_FILE);
  let lastBreak: Break | undefined;
  return {
    async ask(prompt, number) {
      const env = {
        ...launch.env,
        PLANKEEP_EVAL_USAGE: usageFile,
        PLANKEEP_EVAL_MODEL: choice.model,
        PLANKEEP_EVAL_STEP: `${number}`,
        PLANKEEP_EVAL_AFTER: lastBreak,
      };
      lastBreak = undefined;
      rmSync(usageFile, { force: true });
      const exit = await runProcess(choice.command ?? "", { ...launch, env, stdin: prompt });
      return withUsageFile(outcomeOf(exit), usageFile);
    },
    async interrupt(kind) {
      lastBreak = kind;
      return undefined;
    },
  };
}

export function oneShotAgent({ host, headless, args }: Invocation, launch: Launch): Agent {
  return {
    async ask(prompt) {
      const exit = await runProcess([host.program, ...args], { ...launch, stdin: prompt });
      return hostOutcome(host, headless.read(exit.stdout), exit);
    },
  };
}

export function dialogueAgent(invocation: Invocation, dialogue: Dialogue, launch: Launch): Agent {
  let sitting: Sitting | undefined;
  let totals: Pick<Transcript, "tokens" | "costUsd"> = {};

  async function ask(text: string): Promise<Outcome> {
    sitting ??= startSitting(invocation, dialogue, launch);
    const exit = await sitting.turn(text);
    const transcript = invocation.headless.read(exit.stdout);
    const added = (figure: keyof typeof totals) =>
      transcript[figure] && Math.max(0, transcript[figure] - (totals[figure] ?? 0));
    const own = { ...transcript, tokens: added("tokens"), costUsd: added("costUsd") };
    totals = transcript;
    return hostOutcome(invocation.host, own, exit);
  }

  async function close(): Promise<undefined> {
    const ending = sitting;
    [sitting, totals] = [undefined, {}];
    await ending?.end();
  }

  return {
    ask,
    close,
    async interrupt(kind) {
      if (kind === "new") return close();
      const { command, proof } = dialogue.resets[kind];
      const outcome = await ask(command);
      if (outcome.failure || outcome.log?.includes(proof)) return outcome;
      return { ...outcome, failure: `${command} had no effect. ${outcome.reply}`.trim() };
    },
  };
}

/** One process of a host. Each turn is told as if it had been a process of its own. */
interface Sitting {
  turn(text: string): Promise<Exit>;
  end(): Promise<unknown>;
}

function startSitting({ host, args }: Invocation, dialogue: Dialogue, launch: Launch): Sitting {
  const { stdin, stdout, exit } = startProcess([host.program, ...args, ...dialogue.args], launch);
  const reader = createInterface({ input: stdout });
  const lines = reader[Symbol.asyncIterator]();
  // A pipe that is destroyed never ends, and an abort is thrown to whoever awaits the exit next.
  exit.catch(() => {}).then(() => reader.close());
  return {
    async turn(text) {
      const began = performance.now();
      const seconds = () => Math.round(performance.now() - began) / 1000;
      stdin.write(`${dialogue.message(text)}\n`);
      let printed = "";
      for (let line = await lines.next(); !line.done; line = await lines.next()) {
        printed += `${line.value}\n`;
        if (dialogue.endsTurn(line.value))
          return { stdout: printed, stderr: "", seconds: seconds(), timedOut: false, started: true };
      }
      return { ...(await exit), stdout: printed, seconds: seconds() };
    },
    end() {
      stdin.end();
      return exit;
    },
  };
}

function hostOutcome(host: Host, { reply, acts, failure, ...figures }: Transcript, exit: Exit): Outcome {
  if (!exit.started) {
    throw new PlankeepError(
      "no-host",
      `${host.program} could not be started.`,
      `Install ${host.name} and put it on PATH.`,
    );
  }
  const plain = outcomeOf(exit);
  const turns = [{ number: 1, acts }];
  return {
    ...plain,
    reply,
    turns,
    failure: exit.timedOut ? exit.failure : [failure, plain.failure].filter(Boolean).join(" ") || undefined,
    usage: { ...plain.usage, ...figures, toolCalls: toolUses(turns).length },
  };
}

export function outcomeOf({ stdout, stderr, seconds, failure }: Exit): Outcome {
  return {
    reply: stdout,
    failure: failure && `${failure} ${lastWords(stderr)}`.trim(),
    usage: { seconds },
    log: stdout + stderr,
  };
}
