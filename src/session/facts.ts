/** Everything that the decision for an event needs to know of the world. Looking at a plan also labels what is new in it. */
import { type Switch, switchIn } from "../actions/binding.ts";
import { type Choice, choosePlan } from "../actions/choose.ts";
import { type Reading, readCall } from "../calls/reading.ts";
import type { Machine } from "../machine.ts";
import { hasPlan, isArchived, type Place, placeOfFile, possiblePlaces } from "../plan/files/project.ts";
import { readConfig } from "../state/config.ts";
import type { Config } from "../state/settings.ts";
import { dropCarried, workOf } from "../trust/at-work.ts";
import { hashOf } from "../trust/content.ts";
import { acceptedPlanWord, launcherCommand, say, type Vouched } from "../trust/door.ts";
import type { Cause, Exposure } from "../trust/exposure.ts";
import { lookAt, lookAtAll } from "../trust/look.ts";
import type { Circumstances, Looked } from "../trust/relabel.ts";
import { keepAcceptedPlan, typedPart } from "../trust/words.ts";
import type { HookEvent } from "./event.ts";
import { type Gap, gapBefore } from "./gap.ts";
import { commandsIn, heldTextRead, placesUpdated, projectsEntered } from "./reach.ts";
import { loadState, type Project, type State } from "./state.ts";

export interface Facts {
  readonly now: number;
  readonly root: string;
  readonly config: Config;
  /** `PLANNING_DISABLED` is set. A silenced conversation can still write to a plan, so it is watched all the same. */
  readonly isSilenced: boolean;
  /** How the agent's shell runs plankeep, and where a conversation's accepted plan is kept. */
  readonly command: Vouched;
  acceptedFile(conversation: string): Vouched;
  readonly gap: Gap;
  /** For a subagent, its parent's state. After `/clear`, that of the conversation that was cleared. */
  readonly elder?: State;
  readonly plan?: Looked;
  readonly choice: Choice;
  /** How plans are to be looked at during this event. */
  readonly how: Circumstances;
  /** Held text has turned up that had no mark yet. */
  readonly foundUnmarked: boolean;
  readonly call?: Call;
  /** The prompt, answer or shell command that the event brings, without its secrets. */
  readonly text?: string;
  /** A key for that command, or for the prompt that a call schedules. */
  readonly key?: string;
  /** The prompt is one that an agent scheduled. */
  readonly scheduledBy?: "clean" | "exposed";
  /** The title of a plan that the user has just accepted. */
  readonly accepted?: string;
  /** At a stop, whether the gate is on and the plan has work that can be done. */
  readonly hasWorkLeft?: boolean;
}

export interface Call extends Reading {
  /** Why it exposes although it is local. */
  readonly readsOutside?: Cause;
  readonly updates: readonly Place[];
  /** Those of them that the conversation could move to. */
  readonly takesUp: readonly { readonly id: string; readonly isNew: boolean }[];
  readonly move?: Switch;
  readonly projects: readonly string[];
  /** It shows the conversation's plan, held entries and all. */
  readonly showsPlan: boolean;
}

const HANDOVER_MS = 30_000;
/** With more plans than this, the search for the unfinished one waits for the next prompt. */
const SURVEYED_MID_TURN = 20;

export async function gatherFacts(
  machine: Machine,
  event: HookEvent,
  root: string,
  state: State,
): Promise<Facts> {
  const now = machine.now();
  const config = await readConfig(machine);
  const elder = elderOf(machine, event, root, state);
  const gap = gapBefore(event, state, event.agent ? elder?.context.trace : undefined, now);
  const reading = event.kind === "before-tool" ? await readCall(event.call, event.cwd, config) : undefined;
  const unwatched = unwatchedExposure(machine, event, root, state, gap);
  // What it wrote while we took it for clean was not written clean.
  if (gap.exposure && !state.history.exposure) dropCarried(machine, event.conversation, root);
  const how = { unwatched, editing: reading?.call.kind === "write" ? reading.writes : undefined };

  const isSweep = unwatched !== undefined || (state.history.exposure !== undefined && reading?.commits);
  const looked = isSweep ? await lookAtAll(machine, root, how) : [];
  const look = async (place: Place | undefined) => {
    const found =
      place && (looked.find((each) => each.place.file === place.file) ?? (await lookAt(machine, place, how)));
    if (found) looked.push(found);
    return found;
  };
  for (const file of state.context.touched) await look(placeOfFile(file));
  const choice = await choose(machine, event, root, state, elder, look);
  const plan = await look(choice.place);
  if (plan?.failure) throw plan.failure;

  const isSilenced = machine.env.PLANNING_DISABLED === "1";
  const isEnding =
    !isSilenced && (event.kind === "stop" || event.kind === "pause") && state.conversation.turn.onPlan;
  return {
    ...{ now, root, config, isSilenced, gap, elder, plan, choice, how },
    ...(await textOf(event, config.keepWords && !isSilenced)),
    call: reading && (await callOf(machine, event, root, state, reading, plan)),
    accepted:
      event.kind === "plan-accepted"
        ? await accept(machine, event, root, config.keepWords && !isSilenced)
        : undefined,
    command: event.needsLauncher ? launcherCommand(machine) : say`plankeep`,
    acceptedFile: (conversation) => acceptedPlanWord(machine, conversation),
    scheduledBy: event.kind === "prompt" ? schedulerOf(event.words, state.project) : undefined,
    foundUnmarked: looked.some((each) => each.foundUnmarked),
    hasWorkLeft: isEnding && plan && (await (await import("./gate.ts")).hasWorkLeft(machine, plan.place)),
  };
}

function elderOf(
  machine: Machine,
  event: HookEvent,
  root: string,
  { context, project }: State,
): State | undefined {
  if (event.agent)
    return context.trace && context.owed !== "subagent"
      ? undefined
      : loadState(machine, event.conversation, undefined, root);
  const { cleared } = project;
  const isHeir =
    event.kind === "start" && event.source === "clear" && cleared && machine.now() - cleared.at < HANDOVER_MS;
  return isHeir ? loadState(machine, cleared.conversation, undefined, root) : undefined;
}

/** An exposure under which the conversation may have written here with no work on record. */
function unwatchedExposure(
  machine: Machine,
  event: HookEvent,
  root: string,
  state: State,
  gap: Gap,
): Exposure | undefined {
  const { exposure } = state.history;
  if (!exposure) return gap.exposure;
  const since = gap.workingSince ?? gap.exposure?.since;
  if (since === undefined || workOf(machine, event.conversation, root)) return undefined;
  // Where its record has been lost or retired, no clock is asked.
  return { cause: exposure.cause, since: state.conversation.workingIn.includes(root) ? 0 : since };
}

/** A conversation stays with its plan. Once that is finished or gone, it takes up only one that is nobody else's. */
async function choose(
  machine: Machine,
  event: HookEvent,
  root: string,
  state: State,
  elder: State | undefined,
  look: (place: Place | undefined) => Promise<Looked | undefined>,
): Promise<Choice> {
  const binding = (event.agent ? state : (elder ?? state)).conversation.plans[root];
  const isMidTurn = event.kind !== "start" && event.kind !== "prompt";
  const isFinished = async (place: Place) =>
    (isMidTurn && possiblePlaces(root).length > SURVEYED_MID_TURN) || (await look(place))?.finished === true;
  const clues = { named: machine.env.PLAN_ID, trustsSelection: true, isFinished };
  const own = await choosePlan(root, { ...clues, binding });
  const isBound = own.by === "binding";
  if (binding?.id === undefined || own.by === "name" || own.by === "switch") return own;
  if (isBound && !(await look(own.place))?.finished) return own;
  const other = isBound ? await choosePlan(root, clues) : own;
  const isFree =
    other.place && !state.project.claimed.includes(other.place.id) && !(await look(other.place))?.finished;
  return isFree ? other : isBound ? own : { undecided: other.undecided };
}

async function callOf(
  machine: Machine,
  event: HookEvent,
  root: string,
  { history }: State,
  reading: Reading,
  plan: Looked | undefined,
): Promise<Call> {
  const commands = commandsIn(reading);
  const updates = placesUpdated(reading, root, plan?.place);
  const isClean = !history.exposure && !reading.outside;
  return {
    ...reading,
    readsOutside: isClean ? await heldTextRead(machine, event, root, reading, plan) : undefined,
    updates,
    takesUp: updates
      .filter((place) => place.root === root && !isArchived(place))
      .map((place) => ({ id: place.id, isNew: !hasPlan(place) })),
    move: switchIn(commands, machine.now()),
    projects: projectsEntered(reading, root),
    showsPlan:
      commands.some(({ name }) => name === "resume") ||
      (reading.call.kind !== "write" && reading.reads.includes(plan?.place.file ?? "")),
  };
}

async function textOf(event: HookEvent, isKept: boolean): Promise<Pick<Facts, "text" | "key">> {
  const call = event.kind === "before-tool" ? event.call : undefined;
  if (call?.kind === "shell") return { key: commandKey(call.command) };
  if (call?.kind === "schedule") return { key: promptKeys(call.prompt)[0] };
  if (event.kind === "result") {
    const text = event.failed
      ? (await import("../secrets.ts")).withoutSecrets(bareCommand(event.command).slice(0, 4000))
      : undefined;
    return { key: commandKey(event.command), text };
  }
  const words = isKept && (event.kind === "prompt" || event.kind === "answer") && event.words;
  return words ? { text: typedPart(words, (await import("../secrets.ts")).withoutSecrets) } : {};
}

async function accept(
  machine: Machine,
  event: HookEvent & { kind: "plan-accepted" },
  root: string,
  isKept: boolean,
) {
  if (event.isNested) return undefined;
  const [{ acceptPlan }, { withoutSecrets }] = await Promise.all([
    import("../trust/approval.ts"),
    import("../secrets.ts"),
  ]);
  const markdown = withoutSecrets(event.text);
  if (isKept) keepAcceptedPlan(machine, event.conversation, markdown);
  const title = acceptPlan(machine, root, markdown);
  return isKept ? title : undefined;
}

function schedulerOf(prompt: string | undefined, { scheduled }: Project): Facts["scheduledBy"] {
  const keys = scheduled.length > 0 ? promptKeys(prompt) : [];
  const matches = scheduled.filter(([key]) => keys.includes(key));
  return matches.some(([, isExposed]) => isExposed) ? "exposed" : matches[0] && "clean";
}

/** By line, since a host may join several prompts that fall due together. */
function promptKeys(prompt = ""): string[] {
  return (prompt.slice(0, 20_000).match(/\S.{0,200}/g) ?? []).map((line) => hashOf(line.trimEnd()));
}

function commandKey(command: string): string {
  return hashOf(bareCommand(command).slice(0, 4000));
}

/** What passes or fails is the same command, with or without these. */
function bareCommand(command: string): string {
  return command.trim().replace(/^\S*plankeep"? verify -- | 2>&1$/g, "");
}
