import { bestEffort, PlankeepError } from "../error.ts";
import { agentShell } from "../hosts/agent-shell.ts";
import type { Machine } from "../machine.ts";
import { activePlace } from "../plan/files/active.ts";
import { placeById } from "../plan/files/choose.ts";
import { loadPlan } from "../plan/files/load.ts";
import { findProject, livePlaces, type Place } from "../plan/files/project.ts";
import { isFinished } from "../plan/model.ts";
import { bindingOf, boundPlace } from "../session/binding.ts";
import { glanceAt, isCurrent, lastSighting } from "../trust/sighting.ts";

const LISTED = 10;

/** The plan that a command means. Where that would be a guess, it refuses and lists the candidates. */
export async function targetPlace(
  machine: Machine,
  id: string | undefined,
  intent: "read" | "write",
  isOver = (place: Place) => isKnownFinished(machine, place),
): Promise<Place> {
  const root = findProject(machine.cwd, machine.env);
  const named = id ?? (machine.env.PLAN_ID || undefined);
  if (named !== undefined) return placeById(root, named, machine.cwd);

  const shell = agentShell(machine.env);
  // A sandbox may hide private state, and the commands must work without it.
  const binding = shell?.conversation && bestEffort(() => bindingOf(machine, shell.conversation ?? "", root));
  const bound = binding && (await boundPlace(binding, root));
  if (bound) return bound;
  if (binding && binding.id !== undefined && intent === "write" && livePlaces(root).length > 0) {
    const fix = "Pick another with `plankeep use <id>`, or start one with `plankeep new`.";
    throw new PlankeepError("plan-gone", "This conversation's plan has been archived or removed.", fix);
  }

  const active = activePlace(root);
  if (active && !(shell && intent === "write")) return active;

  const places = livePlaces(root);
  const [first, second] = places;
  if (!first)
    throw new PlankeepError(
      "no-plan",
      `There is no plan in ${root}.`,
      'Start one with `plankeep new "<goal>"`.',
    );
  if (!second) return first;

  const unfinished: Place[] = [];
  for (const place of places) {
    if (!isOver(place)) unfinished.push(place);
    if (unfinished.length > LISTED) break;
  }
  const only = unfinished.length <= 1 ? (active ?? unfinished[0]) : undefined;
  if (only) return only;
  throw await ambiguous(machine, unfinished.length > 0 ? unfinished : places);
}

/** Hooks note whether a plan is finished, which spares parsing it. One that cannot be read may well not be. */
function isKnownFinished(machine: Machine, place: Place): boolean {
  const sighting = bestEffort(() => lastSighting(machine, place));
  if (sighting?.revision && isCurrent(sighting, glanceAt(place))) return sighting.finished;
  return bestEffort(() => isFinished(loadPlan(place))) ?? false;
}

async function ambiguous(machine: Machine, candidates: readonly Place[]): Promise<PlankeepError> {
  const { shownTo } = await import("./shown.ts");
  const nameOf = (place: Place) =>
    shownTo(machine, place, { goal: "", phases: [], rules: [], decisions: [], errors: [], doubts: [] }).id;
  const ids = candidates.slice(0, LISTED).map((place) => `\n  ${nameOf(place)}`);
  const more = candidates.length > LISTED ? "\n  and more, which `plankeep list` shows" : "";
  return new PlankeepError(
    "ambiguous-plan",
    `Several plans could be meant:${ids.join("")}${more}`,
    "Name one with --plan <id>.",
  );
}
