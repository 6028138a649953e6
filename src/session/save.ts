/** Puts a decision on record. */
import { existsSync } from "node:fs";
import type { Machine } from "../machine.ts";
import { placeOfFile } from "../plan/files/project.ts";
import { withoutSecrets } from "../secrets.ts";
import { DAY, HOUR } from "../state/prune.ts";
import { removeRecord } from "../state/records.ts";
import { carry, dropCarried, endWork, recordWork, workIn, workOf } from "../trust/at-work.ts";
import { lookAtAll } from "../trust/look.ts";
import { noteSavedFiles, PROSE } from "../trust/saved-files.ts";
import { addWords, readWords } from "../trust/words.ts";
import type { HookEvent } from "./event.ts";
import type { Call, Facts } from "./facts.ts";
import { type State, saveState } from "./state.ts";
import type { Decision } from "./step.ts";

/** Work is put on record for this much longer than it must be, so that most events need not renew it. */
const SPARE_MS = 60_000;
const MOST_CARRIED = 256 * 1024;

export async function save(
  machine: Machine,
  event: HookEvent,
  facts: Facts,
  before: State,
  decision: Decision,
): Promise<void> {
  if (event.kind === "prompt" && event.awaitsVerdict && !event.isNested)
    (await import("./verdict.ts")).awaitVerdict(machine, event.conversation, facts.text.words);
  saveText(machine, event, facts, decision);
  if (event.kind === "stop" && event.wasTyped !== undefined) {
    const plan = before.conversation.turn.onPlan ? facts.plan?.place : undefined;
    (await import("./verdict.ts")).applyVerdict(machine, event.conversation, event.wasTyped, plan);
  }
  await saveWork(machine, event, facts, before, decision.state);
  saveState(machine, event, facts.root, before, decision.state);
  if (event.hasAnonymousShell) await saveClaims(machine, event, facts);
}

function saveText(machine: Machine, { conversation }: HookEvent, facts: Facts, decision: Decision): void {
  const { root, plan, call } = facts;
  const { words, wordsForPlan, carries, state } = decision;
  if (words) addWords(machine, conversation, [words]);
  if (plan && wordsForPlan > 0)
    addWords(machine, plan.place, readWords(machine, conversation).slice(-wordsForPlan));
  if (!call) return;

  const carried = carries && textCarriedBy(call);
  if (carried) {
    const text = withoutSecrets(carried.slice(0, MOST_CARRIED));
    for (const project of [root, ...call.projects]) carry(machine, conversation, project, text);
  }
  const isNewProse = (path: string) => PROSE.test(path) && !existsSync(path) && !placeOfFile(path);
  const prose = state.history.exposure && !carries ? call.writes.filter(isNewProse) : [];
  noteSavedFiles(machine, [
    ...prose.map((subject) => ({ subject, isProse: true })),
    ...call.saves.map((subject) => ({ subject })),
  ]);
}

function textCarriedBy({ call, writes, bookkeeping }: Call): string | undefined {
  if (call.kind === "write") return call.text;
  // A command that only names ids, as `done 2.1` does, carries nothing.
  const worded = bookkeeping.flatMap(([, ...words]) =>
    words.some((word) => /[^\d., ]/.test(word)) ? words : [],
  );
  return [
    ...worded,
    ...(call.kind === "shell" && writes.length > 0 ? [call.command.replaceAll("\\n", "\n")] : []),
  ].join("\n");
}

/** Every plan in a project is labelled as work there begins and ends, so that only what lies between is suspect. */
async function saveWork(
  machine: Machine,
  event: HookEvent,
  facts: Facts,
  before: State,
  after: State,
): Promise<void> {
  const { conversation } = event;
  const { now, root, call, how } = facts;
  const { workingIn, busyUntil } = after.conversation;
  const cause = after.history.exposure?.cause;
  // A call that is about to write a plan may wait long for the user's permission.
  const until = Math.max(now + (call?.updates.length || call?.move ? DAY : HOUR), busyUntil);
  for (const project of cause ? workingIn : []) {
    const work = workOf(machine, conversation, project);
    if (!work) await lookAtAll(machine, project, how);
    const mayWrite =
      work?.mayWrite === true || (call !== undefined && ["shell", "write", "other"].includes(call.call.kind));
    const isUpToDate =
      work && work.until >= until && work.until <= until + SPARE_MS && work.mayWrite === mayWrite;
    if (cause && !(isUpToDate && work.cause.kind === cause.kind))
      recordWork(machine, conversation, project, { cause, until: until + SPARE_MS, mayWrite });
  }

  const isOver = event.kind === "stop" || event.kind === "end";
  for (const project of new Set([...before.conversation.workingIn, ...(isOver ? [root] : [])])) {
    const isLeaving = !workingIn.includes(project);
    // A clean conversation's entries are labelled while it can still vouch for them.
    if ((isOver || isLeaving) && workIn(machine, project).length > 0) await lookAtAll(machine, project, how);
    if (isLeaving) endWork(machine, conversation, project);
    if (isOver) dropCarried(machine, conversation, project);
  }
}

async function saveClaims(machine: Machine, event: HookEvent, { call, text: { key } }: Facts): Promise<void> {
  const { conversation, kind } = event;
  const claims = () => import("../actions/claims.ts");
  const isOver =
    kind === "result" ? event.command.includes("plankeep") : ["prompt", "stop", "end"].includes(kind);
  if (isOver) (await claims()).withdrawClaims(machine, conversation, key);
  else if (key && call?.bookkeeping.length)
    (await claims()).claimCall(machine, conversation, key, call.bookkeeping, call.background);
}

export async function retireExpiredWork(machine: Machine, root: string): Promise<void> {
  const expired = workIn(machine, root).filter(({ until }) => until < machine.now());
  if (expired.length > 0) await lookAtAll(machine, root);
  for (const { file } of expired) removeRecord(file);
}
