/** A change is put into words twice by one function: whole for the log, and as the caller may see it for the echo. */
import { type Check, itemsOf, type Note, type Phase, type Plan, type Task } from "../plan/model.ts";
import { withoutSecrets } from "../secrets.ts";
import { shorten } from "../shorten.ts";
import { unmatched } from "../unmatched.ts";
import { HELD } from "./shown.ts";

/** Anything in a plan that has text. The plan itself stands for its goal. */
export type Part = Plan | Phase | Task | Check | Note;

/** Names parts by id and text, as in `1.2 "Set limits", 1.3 "Test them"`. */
export type Namer = (parts: readonly Part[]) => string;

export interface Told {
  readonly before: Plan;
  readonly after: Plan;
  /** For parts of `before`, and of `after`. */
  readonly was: Namer;
  readonly now: Namer;
}

/** Sentences that do not apply are left falsy. */
export type Wording = (told: Told) => readonly (string | false | undefined)[];

const ECHOED = { parts: 12, bytes: 200 };

export const wholeNames: Namer = (parts) => parts.map((part) => nameOf(part, textOfPart(part))).join(", ");

/** `shown` is `plan` in the same shape, less what the caller may not see. */
export function shownNames(plan: Plan, shown: Plan): Namer {
  return (parts) => {
    const [all, visible] = plan === shown ? [parts, parts] : [partsOf(plan), partsOf(shown)];
    const names = parts.slice(0, ECHOED.parts).map((part) => {
      const twin = visible[all.indexOf(part)];
      const text = twin ? textOfPart(twin) : HELD;
      return nameOf(twin ?? part, shorten("command" in part ? withoutSecrets(text) : text, ECHOED.bytes));
    });
    return names.join(", ") + (parts.length > names.length ? ` and ${parts.length - names.length} more` : "");
  };
}

/** For a change of any kind: what is new or stands differently, and what is gone. */
export const differences: Wording = ({ before, after, was, now }) => {
  const [old, changed] = unmatched(
    partsOf(before),
    partsOf(after),
    (part) => `${textOfPart(part)}\n${stateOf(part)}`,
  );
  const [gone] = unmatched(old, changed, textOfPart);
  const states = [...new Set(changed.map(stateOf))];
  return [
    ...states.map(
      (state) => `Now${state && ` ${state}`}: ${now(changed.filter((part) => stateOf(part) === state))}.`,
    ),
    gone.length > 0 && `Removed ${was(gone)}.`,
    old.length + changed.length === 0 && isReordered(before, after) && "That changes the order.",
  ];
};

export function sentences(parts: ReturnType<Wording>): string {
  return parts.filter(Boolean).join(" ");
}

function isReordered(before: Plan, after: Plan): boolean {
  const order = (plan: Plan) => partsOf(plan).map(textOfPart).join("\n");
  return order(before) !== order(after);
}

function partsOf(plan: Plan): Part[] {
  const checks = plan.phases.flatMap((phase) => phase.checks);
  return [plan, ...itemsOf(plan), ...checks, ...plan.rules, ...plan.decisions, ...plan.errors];
}

function nameOf(part: Part, text: string): string {
  const label = "id" in part ? part.id : "goal" in part ? "the goal" : "the check";
  return `${"tasks" in part ? "phase " : ""}${label} ${text === HELD ? HELD : `"${text}"`}`;
}

function textOfPart(part: Part): string {
  if ("text" in part) return part.text;
  return "title" in part ? part.title : "goal" in part ? part.goal : part.command;
}

function stateOf(part: Part): string {
  if ("command" in part) return part.result ? (part.result.passed ? "passed" : "failed") : "not run";
  return ("status" in part && part.status?.replace("_", " ")) || "";
}
