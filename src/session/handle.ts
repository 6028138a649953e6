import { readCall } from "../calls/reading.ts";
import type { Machine } from "../machine.ts";
import { findPlace } from "../plan/files/choose.ts";
import { findProject, placeOf, ROOT_ID } from "../plan/files/project.ts";
import { BAD_CONFIG } from "../recite/reminders.ts";
import { readConfig } from "../state/config.ts";
import { pruneDaily } from "../state/prune.ts";
import { claimRecord, conversationFile } from "../state/store.ts";
import { shiftsBy } from "../trust/at-work.ts";
import { joined } from "../trust/door.ts";
import { freeIfVacated } from "../trust/mark.ts";
import { noteContact } from "../trust/standing.ts";
import { attend } from "./attend.ts";
import { bind, bindingOf, boundPlace, handOver, predecessorIn } from "./binding.ts";
import type { HookEvent, HookReply } from "./event.ts";
import { mindGate } from "./gate.ts";
import { recall, remember } from "./memory.ts";
import { recover } from "./recover.ts";
import { tellModel, tellUser } from "./tell.ts";
import { keepWatch, type Scene } from "./watch.ts";

/** One event in, one reply out. Every entry calls this. It never throws, and never blocks a tool call. */
export function handleEvent(machine: Machine, event: HookEvent): Promise<HookReply> {
  return respond(machine, event).catch((error) => recover(machine, event, error));
}

async function respond(machine: Machine, event: HookEvent): Promise<HookReply> {
  const config = await readConfig(machine);
  const root = findProject(event.cwd, machine.env);
  const reading = event.kind === "before-tool" ? await readCall(event.call, event.cwd, config) : undefined;
  const scene: Scene = { machine, event, root, reading };
  keepHouse(scene);

  const binding = bindingOf(machine, event.conversation, root);
  const bound = await boundPlace(binding, root);
  const { PLAN_ID, PLANNING_DISABLED } = machine.env;
  const meantInShell = PLAN_ID ? findPlace(root, PLAN_ID) : event.hasAnonymousShell ? undefined : bound;
  const contact = await keepWatch(scene, meantInShell);
  // A silenced conversation can still write to a plan, so it is watched all the same.
  if (event.kind === "end" || (PLANNING_DISABLED === "1" && event.kind !== "approve")) return {};

  const attention = await attend(scene, binding, bound);
  const memory = recall(scene, attention);
  const { model, user } = event.reaches;
  const reply: HookReply =
    event.kind === "approve"
      ? { answer: (await import("./approve.ts")).answerApproval(scene, attention.plan, event.code) }
      : {
          context: model ? await tellModel(scene, attention, memory, config, contact) : undefined,
          keepGoing: await mindGate(scene, attention),
          notice: joined([
            user && (await tellUser(scene, attention, memory)),
            user &&
              config.problem !== undefined &&
              claimRecord(conversationFile(machine, event.conversation, "bad-config"), {}) &&
              BAD_CONFIG,
          ]),
        };
  remember(machine, event, memory);
  return reply;
}

/** Chores for the edges of a turn, where time matters less than before a tool call. */
function keepHouse({ machine, event, root }: Scene): void {
  if (event.kind === "start" || event.kind === "prompt") freeIfVacated(machine, placeOf(root, ROOT_ID));
  if (event.kind === "end" && event.cleared) handOver(machine, event.conversation, root);
  if (event.kind !== "start") return;
  pruneDaily(machine);
  const predecessor = event.source === "clear" ? predecessorIn(machine, root) : undefined;
  if (predecessor === undefined) return;
  bind(machine, event.conversation, root, bindingOf(machine, predecessor, root));
  // Work that it left running reports to this conversation.
  const [busy] = shiftsBy(machine, predecessor);
  if (busy) noteContact(machine, event.conversation, { cause: busy.cause, since: machine.now() });
}
