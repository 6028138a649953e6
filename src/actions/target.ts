import { bestEffort, PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import { everyPlace } from "../plan/files/discover.ts";
import { loadPlan } from "../plan/files/load.ts";
import { isArchived, livePlaces, type Place } from "../plan/files/project.ts";
import { isFinished } from "../plan/model.ts";
import { glanceAt, isCurrent, lastSeen } from "../trust/seen.ts";
import { bindingOf, projectFor } from "./binding.ts";
import { type Choice, choosePlan } from "./choose.ts";
import { namesFor } from "./shown.ts";

const LISTED = 10;

/** The project that a command means. */
export function targetProject(machine: Machine): string {
  return projectFor(
    machine,
    machine.cwd,
    machine.caller?.kind === "agent" ? machine.caller.conversation : undefined,
  );
}

/** The plan that a command means. Where that would be a guess, it refuses and lists the candidates. */
export async function targetPlace(
  machine: Machine,
  id: string | undefined,
  intent: "read" | "write",
  isOver = (place: Place) => isKnownFinished(machine, place),
): Promise<Place> {
  const agent = machine.caller?.kind === "agent" ? machine.caller : undefined;
  const root = targetProject(machine);
  const clues = {
    named: id ?? machine.env.PLAN_ID,
    cwd: machine.cwd,
    trustsSelection: !agent || intent === "read",
    isFinished: isOver,
  };

  async function choiceOf(conversation: string | undefined): Promise<Choice> {
    const binding = conversation ? bindingOf(machine, conversation, root) : undefined;
    const choice = await choosePlan(root, { ...clues, binding });
    if (!choice.place && livePlaces(root).length === 0) throw noPlan(root);
    const isOwn = choice.by === "name" || choice.by === "switch" || choice.by === "binding";
    if (isOwn || binding?.id === undefined || intent === "read") return choice;
    const fix = "Pick another with `plankeep use <id>`, or start one with `plankeep new`.";
    throw new PlankeepError("plan-gone", "This conversation's plan has been archived or removed.", fix);
  }

  const [{ place, undecided } = {}, ...others] = await Promise.all(
    (agent?.rivals ?? [agent?.conversation]).map(choiceOf),
  );
  if (place && others.every((other) => other.place?.file === place.file)) return place;

  const candidates = undecided ?? livePlaces(root);
  const ids = candidates.slice(0, LISTED).map((each) => `\n  ${namesFor(machine, each).id}`);
  const more = candidates.length > LISTED ? "\n  and more, which `plankeep list` shows" : "";
  throw new PlankeepError(
    "ambiguous-plan",
    `Several plans could be meant:${ids.join("")}${more}`,
    "Name one with --plan <id>.",
  );
}

function noPlan(root: string): PlankeepError {
  const others = everyPlace(root).filter((place) => !isArchived(place)).length;
  if (others === 0)
    return new PlankeepError(
      "no-plan",
      `There is no plan in ${root}.`,
      'Start one with `plankeep new "<goal>"`.',
    );
  const fix =
    "`plankeep list` shows them, `plankeep use <path>` takes one up, and `plankeep new` starts another.";
  return new PlankeepError("no-plan", `No plan is in use in ${root}. Other tools have ${others} there.`, fix);
}

/** Hooks note whether a plan is finished, which spares parsing it. One that cannot be read may well not be. */
export function isKnownFinished(machine: Machine, place: Place): boolean {
  const seen = lastSeen(machine, place);
  if (seen?.revision && isCurrent(seen, glanceAt(place))) return seen.finished;
  return bestEffort(() => isFinished(loadPlan(place))) ?? false;
}
