/** Working memory for an agent loop of your own: tell it what happens, and pass on the text that it returns. */
import { randomUUID } from "node:crypto";
import { PlankeepError } from "./error.ts";
import { agentShell } from "./hosts/agent-shell.ts";
import { report } from "./hosts/answer.ts";
import { embeddedIn, INSTRUCTIONS } from "./hosts/embedded.ts";
import { promptOf } from "./hosts/words.ts";
import type { Env } from "./machine.ts";
import type { Occurrence } from "./session/event.ts";

export type KeeperEvent = (
  | Extract<Occurrence, { kind: "prompt" | "answer" | "before-tool" | "result" | "subagent" | "compacting" }>
  /** The history has been summarised or cut. */
  | { readonly kind: "compacted" }
  /** The agent's turn is over. Set `finished` to false after an interrupt or an error. */
  | { readonly kind: "stop"; readonly finished?: boolean }
) & {
  /** Names a subagent, which has a context of its own. */
  readonly agent?: string;
};

export interface KeeperReply {
  /** Add this to what the model reads next. */
  readonly context?: string;
  /** The gate is on and work is left: send this to the model instead of stopping. */
  readonly keepGoing?: string;
  /** Show this to the person, and never to the model. */
  readonly notice?: string;
}

export interface KeeperOptions {
  /** The agent's working folder, by default the process's own. */
  readonly cwd?: string;
  readonly env?: Env;
  /** An earlier keeper's `conversation`, if the model still has that history. */
  readonly resume?: string;
}

export interface Keeper {
  readonly conversation: string;
  /** How to keep a plan, for the system prompt. */
  readonly instructions: string;
  /** For the agent's shell, so that it finds `plankeep`, and `plankeep` knows the conversation. */
  readonly env: Env;
  /** Events are taken in the order of the calls, awaited or not. */
  handle(event: KeeperEvent): Promise<KeeperReply>;
}

const CALL_KINDS = ["shell", "read", "search", "write", "todos", "schedule", "local", "other"];

export function keeper({ cwd, env, resume }: KeeperOptions = {}): Keeper {
  const machine = embeddedIn(cwd, env);
  const conversation = resume || randomUUID();
  const shellEnv = { ...machine.env, PLANKEEP_CONVERSATION: conversation };
  const shell = agentShell({ ...machine, env: shellEnv });
  const hasAnonymousShell = shell?.kind !== "agent" || shell.conversation !== conversation;

  function send(occurrence: Occurrence, agent?: string): Promise<KeeperReply> {
    const isStart = occurrence.kind === "start" && occurrence.source !== "compact";
    const reaches = { model: !isStart && occurrence.kind !== "stop", user: !isStart };
    return report(machine, {
      ...occurrence,
      conversation,
      agent,
      cwd: machine.cwd,
      hasAnonymousShell,
      reaches,
    });
  }

  let latest: Promise<KeeperReply> | undefined;
  return {
    conversation,
    instructions: INSTRUCTIONS,
    env: shellEnv,
    async handle(event) {
      const occurrence = occurrenceOf(event);
      latest ??= send({ kind: "start", source: resume ? "resume" : "fresh" });
      latest = latest.then(() => send(occurrence, event.agent));
      return latest;
    },
  };
}

function occurrenceOf(event: KeeperEvent): Occurrence {
  switch (event?.kind) {
    case "prompt":
      return promptOf(event.words);
    case "before-tool":
      if (CALL_KINDS.includes(event.call?.kind)) return event;
      throw misuse(`${JSON.stringify(event.call?.kind)} is no kind of call.`, CALL_KINDS.join(", "));
    case "compacted":
      return { kind: "start", source: "compact" };
    case "stop":
      // A subagent's stop ends no turn.
      return event.agent
        ? { kind: "working" }
        : { kind: "stop", finished: event.finished ?? true, background: false };
    case "answer":
    case "result":
    case "subagent":
    case "compacting":
      return event;
    default:
      throw misuse(
        `${JSON.stringify((event as KeeperEvent | undefined)?.kind)} is no kind of event.`,
        "prompt, answer, before-tool, result, subagent, compacting, compacted, stop",
      );
  }
}

function misuse(message: string, kinds: string): PlankeepError {
  return new PlankeepError("usage", message, `Use one of: ${kinds}.`);
}
