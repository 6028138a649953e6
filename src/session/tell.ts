/** The cadence: the model is told when it needs telling, and the user once per batch of held text. */
import { livePlaces } from "../plan/files/project.ts";
import * as reminders from "../recite/reminders.ts";
import type { Config } from "../state/config.ts";
import { claimRecord, conversationFile } from "../state/store.ts";
import { joined, launcherCommand, say, type Vouched } from "../trust/door.ts";
import type { Contact } from "../trust/standing.ts";
import type { Attended, Attention } from "./attend.ts";
import type { Memory, Tally } from "./memory.ts";
import type { Scene } from "./watch.ts";

const EDITS_BEFORE_REMINDER = 8;
const OUTSIDE_CALLS_BEFORE_REMINDER = 2;

export async function tellModel(
  scene: Scene,
  { plan, undecided }: Attention,
  memory: Memory,
  config: Config,
  contact: Contact | undefined,
): Promise<Vouched | undefined> {
  if (undecided && !memory.toldOfUndecided) {
    memory.toldOfUndecided = true;
    return reminders.undecidedPlans(undecided);
  }
  if (!plan || plan.finished) return undefined;
  const isDue =
    memory.dir !== plan.dir || memory.edition !== plan.edition || memory.calls >= config.reciteEvery;
  const wentOutside = memory.wentOutside || contact?.cause.kind === "hosted-search";
  const { machine, event } = scene;
  return joined([
    isDue && (await recite(scene, plan, memory)),
    wentOutside &&
      claimRecord(conversationFile(machine, event.conversation, "boundary"), {}) &&
      reminders.SECURITY_BOUNDARY,
    once(memory.edits, EDITS_BEFORE_REMINDER, reminders.unloggedEdits),
    once(memory.outsideCalls, OUTSIDE_CALLS_BEFORE_REMINDER, reminders.unsavedFindings),
  ]);
}

export async function tellUser(
  { machine, event }: Scene,
  { plan }: Attention,
  memory: Memory,
): Promise<Vouched | undefined> {
  if (!plan?.sealedBy || plan.finished || memory.announced === plan.edition) return undefined;
  const [{ readSettled }, { claimAnnouncement }] = await Promise.all([
    import("../trust/settle.ts"),
    import("../trust/approval.ts"),
  ]);
  const view = readSettled(machine, plan.place)?.view;
  if (!view?.cause) return undefined;
  memory.announced = plan.edition;
  if (view.held.length === 0 || !claimAnnouncement(machine, plan.place)) return undefined;
  return reminders.heldText(view.held.length, view.cause, event.approveCommand);
}

async function recite({ machine, event, root }: Scene, attended: Attended, memory: Memory) {
  const [{ readSettled }, { digest }] = await Promise.all([
    import("../trust/settle.ts"),
    import("../recite/digest.ts"),
  ]);
  const settled = readSettled(machine, attended.place);
  if (!settled) return undefined;
  const pointer = settled.view.held.length > 0 ? "held" : (memory.pointedTo ?? "plan");
  const command = event.needsLauncher ? launcherCommand(machine) : say`plankeep`;
  const text = digest(attended.place, settled.plan, settled.view, {
    amongOthers: livePlaces(root).length > 1,
    // Until its context is lost, the model knows what it has edited.
    unloggedEdits: memory.dir === undefined ? memory.edits.count : 0,
    command: pointer === memory.pointedTo ? undefined : command,
  });
  Object.assign(memory, { dir: attended.dir, edition: attended.edition, calls: 0, pointedTo: pointer });
  return text;
}

function once(tally: Tally, threshold: number, reminder: (count: number) => Vouched): Vouched | undefined {
  if (tally.reminded || tally.count < threshold) return undefined;
  tally.reminded = true;
  return reminder(tally.count);
}
