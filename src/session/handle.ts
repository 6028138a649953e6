import { projectFor } from "../actions/binding.ts";
import { bestEffort } from "../error.ts";
import type { Machine } from "../machine.ts";
import { pruneDaily } from "../state/prune.ts";
import { joined } from "../trust/door.ts";
import type { HookEvent, HookReply } from "./event.ts";
import { type Facts, gatherFacts } from "./facts.ts";
import { lastDigest } from "./last-digest.ts";
import type { Lull } from "./lull.ts";
import { recover } from "./recover.ts";
import { retireExpiredWork, save } from "./save.ts";
import { loadState } from "./state.ts";
import { type Decision, step } from "./step.ts";

/** It lasts from one event of a resident process to the next. */
let lull: Lull | undefined;

/** One event in, one reply out. Every entry calls this. It never throws, and never blocks a tool call. */
export async function handleEvent(machine: Machine, event: HookEvent): Promise<HookReply> {
  const handle = (event: HookEvent) =>
    respond(machine, event).catch((error) => recover(machine, event, error));
  const canWait = bestEffort(() => lull?.(event));
  lull = undefined;
  if (!canWait || !machine.later) return handle(event);
  machine.later(() => handle({ ...event, reaches: { model: false, user: false } }));
  return {};
}

async function respond(machine: Machine, event: HookEvent): Promise<HookReply> {
  const root = projectFor(machine, event.cwd, event.conversation);
  if (event.kind === "start") pruneDaily(machine);
  if (event.kind === "start" || event.kind === "prompt") await retireExpiredWork(machine, root);

  const before = loadState(machine, event.conversation, event.agent, root);
  const facts = await gatherFacts(machine, event, root, before);
  const decision = step(before, event, facts);

  await save(machine, event, facts, before, decision);

  const reply = await replyTo(machine, event, facts, decision);
  machine.later?.(async () => {
    lull = (await import("./lull.ts")).lullAfter(decision.state, event, facts);
  });
  return reply;
}

async function replyTo(
  machine: Machine,
  event: HookEvent,
  facts: Facts,
  decision: Decision,
): Promise<HookReply> {
  const { recitation, reminders, notices, offersApproval, nudges } = decision;
  const last = lastDigest(machine, event, facts, recitation);
  if ((recitation && !last?.text) || offersApproval || nudges || event.kind === "approve")
    return (await import("./reply.ts")).replyFromPlan(machine, event, facts, decision, last);
  return { context: joined([last?.text, ...reminders]), notice: joined(notices) };
}
