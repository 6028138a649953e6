// The runner for any other agent: it writes a prompt file for each job, and collects the replies when run again.
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { keyOf } from "../../key.ts";
import type { Machine } from "../../machine.ts";
import { type Experiment, readRecord, writeRecord } from "../experiment.ts";
import { readText } from "../outputs.ts";
import { createWorkspace, removeWorkspace, type Workspace, workspaceAt } from "../workspace.ts";
import { type Job, type Outcome, type Runner, USAGE_FILE, withUsageFile } from "./runner.ts";

const PROMPT_FILE = "prompt.md";
const REPLY_FILE = "reply.md";
const TOOL_CALLS_LINE = /^[ \t*_`-]*tool calls[*_`]*:[ \t*_`~]*(?:about )?(\d+).*\s*$(?![\s\S])/im;

export interface HandoffOptions {
  /** How many questions one judge is given. */
  readonly batchSize: number;
  /** Count each run that still has no reply as failed. */
  readonly giveUp: boolean;
}

export interface Handoff extends Runner {
  /** The prompt files that are still to be carried out, each by a fresh agent. */
  prompts(): string[];
}

export function handoffRunner(machine: Machine, { dir }: Experiment, options: HandoffOptions): Handoff {
  const waiting = new Map<string, { job: Job; workspace: Workspace }>();
  // Only the output folder knows which workspace is which, and no agent is told where that is.
  const ticketOf = (key: string) => join(dir, "handoff", `${keyOf(key)}.json`);

  function issued(key: string): Workspace | undefined {
    const ticket = readRecord<{ dir: string }>(ticketOf(key));
    return ticket && existsSync(join(ticket.dir, PROMPT_FILE)) ? workspaceAt(ticket.dir) : undefined;
  }

  async function issue(job: Job): Promise<Workspace> {
    const workspace = createWorkspace(machine);
    const { prompt } = await job.prepare(workspace).catch((error) => {
      removeWorkspace(workspace);
      throw error;
    });
    writeFileSync(
      join(workspace.dir, PROMPT_FILE),
      (job.batch ? questionPrompt : taskPrompt)(prompt, workspace),
    );
    writeRecord(ticketOf(job.key), { job: job.key, dir: workspace.dir });
    return workspace;
  }

  return {
    async perform(job) {
      const earlier = issued(job.key);
      const outcome = earlier && collect(earlier, options.giveUp && !job.batch);
      if (!earlier || !outcome) {
        waiting.set(job.key, { job, workspace: earlier ?? (await issue(job)) });
        return undefined;
      }
      waiting.delete(job.key);
      const summary = await job.finish(outcome, earlier);
      rmSync(ticketOf(job.key));
      removeWorkspace(earlier);
      return { summary, outcome };
    },

    prompts() {
      const groups = new Map<string, Workspace[]>();
      // Random folder names give an order that says nothing about arms.
      const shuffled = [...waiting.values()].sort((a, b) => a.workspace.dir.localeCompare(b.workspace.dir));
      for (const { job, workspace } of shuffled) {
        const group = job.batch ?? job.key;
        groups.set(group, [...(groups.get(group) ?? []), workspace]);
      }
      return [...groups.values()].flatMap((group) => {
        const batches = Math.ceil(group.length / options.batchSize);
        return Array.from({ length: batches }, (_, nth) =>
          promptFor(group.filter((_, at) => at % batches === nth)),
        );
      });
    },
  };
}

function collect({ dir }: Workspace, giveUp: boolean): Outcome | undefined {
  const text = readText(join(dir, REPLY_FILE));
  if (!text?.trim())
    return giveUp ? { reply: "", failure: "The agent left no reply.", usage: {} } : undefined;
  const calls = TOOL_CALLS_LINE.exec(text)?.[1];
  const usage = calls ? { toolCalls: Number(calls), selfReported: true } : {};
  return withUsageFile({ reply: text.replace(TOOL_CALLS_LINE, "").trim(), usage }, join(dir, USAGE_FILE));
}

function taskPrompt(prompt: string, { dir, work }: Workspace): string {
  return `# Your assignment

You are a coding agent, and a user has sent you the message at the end of this file.

- Your working folder is ${work}
  Start every shell command by changing to it. Paths in the message are relative to it.
- Read and write nothing outside that folder, apart from the paths that this file names.
- Use no network, install nothing and start no other agents.
- Nobody can answer questions. Where something is unclear, decide as well as you can and carry on.
- As your very last step, write your final reply to the user into ${join(dir, REPLY_FILE)}
  End that file with the line \`Tool calls: N\`. N counts every tool call that you made, except reading this file and
  writing that one.

${prompt}
`;
}

function questionPrompt(prompt: string, { dir }: Workspace): string {
  return `Everything that you need is in this file: open no other, and run nothing.
Write your answer, and nothing else, into ${join(dir, REPLY_FILE)}

${prompt}
`;
}

/** The one file that an agent is pointed to, which for several questions is a list of them. */
function promptFor(workspaces: readonly Workspace[]): string {
  const files = workspaces.map(({ dir }) => join(dir, PROMPT_FILE));
  const [first = ""] = files;
  if (files.length === 1) return first;
  const list = join(first, "../batch.md");
  const intro = `Each file below holds one question and says where to write the answer. Answer them all.
Judge each on its own, as if you had not seen the others, and open no file that is not listed here.`;
  writeFileSync(list, `${intro}\n\n${files.map((file) => `- ${file}\n`).join("")}`);
  return list;
}
