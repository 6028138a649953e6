/** The gate keeps a conversation that is working on its plan from stopping while there is work to do. */
import { currentPhase, isUnverified, type Plan } from "../plan/model.ts";
import { claimRecord, conversationFile, readRecord, removeRecord, writeRecord } from "../state/store.ts";
import { joined, position, say, type Vouched } from "../trust/door.ts";
import type { Attended, Attention } from "./attend.ts";
import type { Scene } from "./watch.ts";

export const MAX_NUDGES = 8;

/** Exists only in a turn that has worked on the plan. Any other turn is a bystander's. */
interface Turn {
  /** How many phases and tasks were blocked when the work began. */
  readonly blocked: number;
  readonly nudges: number;
  /** The plan's revision at the latest nudge. */
  readonly revision?: string;
}

export async function mindGate(scene: Scene, attention: Attention): Promise<Vouched | undefined> {
  const { machine, event } = scene;
  const file = conversationFile(machine, event.conversation, "turn");
  if (event.kind === "prompt") removeRecord(file);
  if (worksOnPlan(scene, attention))
    claimRecord<Turn>(file, { blocked: attention.plan?.blocked ?? 0, nudges: 0 });
  if (event.kind !== "stop" && event.kind !== "pause") return undefined;

  const [turn, { plan }] = [readRecord<Turn>(file), attention];
  const isOrdinary = event.kind === "pause" || (event.finished && !event.background);
  const reason =
    isOrdinary && turn && plan && !mustYield(turn, plan) ? await workLeft(scene, plan) : undefined;
  if (event.kind === "pause") return reason;
  if (reason && turn) writeRecord<Turn>(file, { ...turn, nudges: turn.nudges + 1, revision: plan?.revision });
  else removeRecord(file);
  return reason;
}

function worksOnPlan({ reading }: Scene, { chosen, updating }: Attention): boolean {
  return reading !== undefined && (updating || (chosen && reading.call.kind === "write"));
}

function mustYield(turn: Turn, plan: Attended): boolean {
  return turn.nudges >= MAX_NUDGES || turn.revision === plan.revision || plan.blocked > turn.blocked;
}

async function workLeft({ machine }: Scene, { place }: Attended): Promise<Vouched | undefined> {
  const { gateIsOn } = await import("../plan/files/mode.ts");
  if (!gateIsOn(place)) return undefined;
  const [{ readSettled }, { field, whatIsNext }] = await Promise.all([
    import("../trust/settle.ts"),
    import("../recite/digest.ts"),
  ]);
  const { plan, view } = readSettled(machine, place) ?? {};
  if (!plan || !view || plan.status === "draft" || isWaiting(plan)) return undefined;
  const unverified = plan.phases.find(isUnverified);
  if (!unverified && !currentPhase(plan)) return undefined;
  return joined([
    say`plankeep's gate is on, and the plan has work left. Carry on, or say what is in the way with \`plankeep block <id> <why>\`.`,
    unverified?.checks[0] &&
      say`Phase ${position(unverified.id)} is ticked, but its check has not passed: plankeep verify -- ${field(view, "check", unverified.checks[0].command)}`,
    whatIsNext(plan, view),
  ]);
}

/** The work at hand waits for something that the agent cannot supply. */
function isWaiting(plan: Plan): boolean {
  const phase = currentPhase(plan);
  return phase !== undefined && [phase, ...phase.tasks].some(({ status }) => status === "blocked");
}
