/** Words the replies that need the plan's text. */
import { notePositions } from "../actions/positions.ts";
import type { Machine } from "../machine.ts";
import { mayGoStale } from "../plan/checks/verdict.ts";
import { brief } from "../recite/brief.ts";
import { digest, nudge } from "../recite/digest.ts";
import { type Selection, selectionFor } from "../recite/selection.ts";
import { joined } from "../trust/door.ts";
import { readWords } from "../trust/words.ts";
import type { HookEvent, HookReply } from "./event.ts";
import type { Facts } from "./facts.ts";
import type { LastDigest } from "./last-digest.ts";
import type { Decision } from "./step.ts";

export async function replyFromPlan(
  machine: Machine,
  event: HookEvent,
  facts: Facts,
  decision: Decision,
  last?: LastDigest,
): Promise<HookReply> {
  const { plan, command, config } = facts;
  const { recitation, reminders, notices, nudges, offersApproval } = decision;
  const approval = () => import("./approve.ts");
  if (event.kind === "approve")
    return { answer: (await approval()).answerApproval(machine, event, plan?.place) };

  const isLive = plan?.revision !== undefined && (!plan.finished || nudges);
  const selection = isLive ? selectionFor(machine, plan.place) : undefined;
  const caller = { kind: "agent", conversation: event.conversation } as const;
  if (selection && recitation) notePositions({ ...machine, caller }, selection.place, selection.plan);
  const planWords = plan && isLive && config.keepWords ? readWords(machine, plan.place) : [];
  const { conversation, context } = decision.state;
  const options = { ...recitation, command, request: event.agent ? undefined : planWords[0] };

  function freshDigest(selection: Selection) {
    const text = digest(selection, options);
    if (!selection.plan.phases.some(mayGoStale)) last?.replace(text);
    return text;
  }

  function recited() {
    if (!recitation) return undefined;
    const { occasion } = recitation;
    if (occasion === "digest") return selection && freshDigest(selection);
    const own = occasion === "compacted" && config.keepWords ? readWords(machine, event.conversation) : [];
    const fromPlan = occasion === "subagent" ? [] : planWords.filter((text) => !own.includes(text));
    const { accepted } = conversation;
    return brief(selection, {
      ...options,
      occasion,
      words: [...fromPlan, ...(event.keepsPrompts ? [] : own)],
      failures: context.failures,
      todos: context.todos,
      accepted: accepted && { title: accepted.title, file: facts.acceptedFile(accepted.conversation) },
    });
  }

  return {
    context: joined([recited(), ...reminders]),
    keepGoing: nudges && selection ? nudge(selection, command) : undefined,
    notice: joined([
      ...notices,
      offersApproval && selection && (await approval()).offerApproval(machine, event, selection),
    ]),
  };
}
