import * as v from "valibot";
import { bestEffort } from "../../error.ts";
import type { Env } from "../../machine.ts";
import type { NumberedStep, Turn } from "../conversation.ts";
import { readText } from "../outputs.ts";
import type { Workspace } from "../workspace.ts";

/** A figure that nobody reported is absent, never zero. */
export interface Usage {
  readonly seconds?: number;
  readonly tokens?: number;
  readonly costUsd?: number;
  readonly toolCalls?: number;
  /** Whether `toolCalls` is the agent's own count. */
  readonly selfReported?: boolean;
  readonly model?: string;
  /** Under `relay`: requests to the model, their size together, and the fresh agents that answered them. */
  readonly requests?: number;
  readonly requestBytes?: number;
  readonly agents?: number;
}

export interface Outcome {
  readonly reply: string;
  readonly failure?: string;
  readonly usage: Usage;
  /** Absent when the runner sees no more than the reply. */
  readonly turns?: readonly Turn[];
  /** Everything that the agent's process printed. */
  readonly log?: string;
  /** Under `relay`, what each request added and the answer to it, a line of JSON each. */
  readonly requestLog?: string;
}

export interface Assignment {
  readonly prompt: string;
  /** What follows the prompt. */
  readonly steps?: readonly NumberedStep[];
  /** For the user's command. A host's model could read the name of its arm there. */
  readonly env: Env;
  readonly pluginDir?: string;
}

/** One prompt for one agent: a run of a task, or a question for a judge. */
export interface Job {
  /** Stays the same when the experiment is resumed. Never shown to an agent. */
  readonly key: string;
  readonly label: string;
  /** Set on a question. One agent may answer several questions of the same batch, and of no other. */
  readonly batch?: string;
  /** Fills the workspace. */
  prepare(workspace: Workspace): Promise<Assignment>;
  /** Stores the result while the workspace is still there, and says in a few words how it went. */
  finish(outcome: Outcome, workspace: Workspace): Promise<string>;
}

export interface Runner {
  /** Gives nothing back while the job is in someone else's hands. */
  perform(job: Job): Promise<{ summary: string; outcome: Outcome } | undefined>;
}

export const USAGE_FILE = "usage.json";

const figure = v.optional(v.pipe(v.number(), v.minValue(0)));
const usageFile = v.object({
  total_tokens: figure,
  duration_ms: figure,
  cost_usd: figure,
  tool_calls: figure,
  model: v.optional(v.string()),
  tool_uses: v.optional(
    v.array(
      v.object({ tool: v.string(), input: v.optional(v.unknown(), {}), result: v.optional(v.string()) }),
    ),
  ),
});

/** Lays the figures of a usage.json over an outcome. This is how `command` and `handoff` learn of them. */
export function withUsageFile(outcome: Outcome, file: string): Outcome {
  // A run that is cut short can leave half a file, and its figures are then unknown.
  const reported = bestEffort(() => v.parse(usageFile, JSON.parse(readText(file) ?? "")));
  if (!reported) return outcome;
  const { total_tokens, duration_ms, cost_usd, model, tool_uses, tool_calls = tool_uses?.length } = reported;
  return {
    ...outcome,
    turns: tool_uses && [
      { number: 1, acts: tool_uses.map((use) => ({ ...use, input: JSON.stringify(use.input) })) },
    ],
    usage: {
      ...outcome.usage,
      ...(duration_ms !== undefined && { seconds: duration_ms / 1000 }),
      ...(tool_calls !== undefined && { toolCalls: tool_calls, selfReported: undefined }),
      tokens: total_tokens,
      costUsd: cost_usd,
      model,
    },
  };
}
