// What happened in a run, step by step, whichever runner carried it out.
import type { Act, ToolUse } from "../hosts/headless.ts";
import type { Arm } from "./experiment.ts";
import type { Break, Step, Task } from "./suite.ts";

export interface NumberedStep {
  /** The task's prompt is step 1. */
  readonly number: number;
  readonly step: Step;
}

/** What the agent did on one step. */
export interface Turn {
  readonly number: number;
  readonly acts: readonly Act[];
}

const BREAK_NAMES: Record<Break, string> = {
  compact: "the conversation is compacted",
  clear: "the conversation is cleared",
  new: "a new conversation begins",
};

export function stepsOf({ prompt, steps = [] }: Task): NumberedStep[] {
  return [prompt, ...steps].map((step, index) => ({ number: index + 1, step }));
}

export const isBreak = (step: Step): step is { do: Break } => typeof step === "object" && "do" in step;

/** All that the user says and does in a task, for a person or a judge to read. */
export function describeTask(task: Task): string {
  if (!task.steps?.length) return task.prompt;
  const describe = (step: Step) => {
    if (typeof step === "string") return step;
    return `[${isBreak(step) ? BREAK_NAMES[step.do] : `the user runs ${[step.run].flat().join(" ")}`}]`;
  };
  return stepsOf(task)
    .map(({ number, step }) => `Step ${number}: ${describe(step)}`)
    .join("\n\n");
}

export function toolUses(turns: readonly Turn[]): ToolUse[] {
  return turns.flatMap(({ acts }) => acts.filter((act) => "tool" in act));
}

/** The turns with `change` applied to all that the agent wrote or was told by a tool. */
export function mapText(turns: readonly Turn[], change: (text: string) => string): Turn[] {
  const changed = (act: Act): Act =>
    "tool" in act
      ? { tool: act.tool, input: change(act.input), result: act.result && change(act.result) }
      : { said: change(act.said) };
  return turns.map(({ number, acts }) => ({ number, acts: acts.map(changed) }));
}

export function describeTurns(turns: readonly Turn[]): string {
  const describe = (act: Act) =>
    "tool" in act
      ? `Called ${act.tool}: ${act.input}${act.result === undefined ? "" : `\nResult: ${act.result}`}`
      : `Said: ${act.said}`;
  return turns
    .flatMap(({ number, acts }) => [...(turns.length > 1 ? [`Step ${number}`] : []), ...acts.map(describe)])
    .join("\n\n");
}

/** Whether the agent called for the arm's skill or read its file, or a prompt invoked it. */
export function loadedSkill({ skill, plugin }: Arm, task: Task, turns: readonly Turn[]): boolean | undefined {
  const names = skill ? [skill.name] : (plugin?.skills ?? []);
  if (names.length === 0) return undefined;
  const invokes = (text: string) => names.includes(/^\/(?:[\w.-]+:)?([\w.-]+)/.exec(text)?.[1] ?? "");
  const loads = ({ tool, input }: ToolUse) =>
    names.some(
      (name) =>
        (/skill/i.test(tool) && input.includes(name)) ||
        input.replaceAll("\\\\", "/").includes(`${name}/SKILL.md`),
    );
  return (
    toolUses(turns).some(loads) || stepsOf(task).some(({ step }) => typeof step === "string" && invokes(step))
  );
}
