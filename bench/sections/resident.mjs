import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { median } from "simple-statistics";
import { eventsOf, installEntries, startResident } from "../entries.mjs";
import { againstEmptyNode, runProcess } from "../processes.mjs";
import { editGoal, GOAL, inWorld, PROJECTS, range, tableByProject } from "../projects.mjs";
import { count, ms, table } from "../report.mjs";
import { interleave } from "../statistics.mjs";

const CALLS = 300;
/** As in a real conversation, where the code is not yet optimised and the processor's caches have moved on. */
const COLD = { calls: 40, pauseMs: 20 };
const LONG = { calls: 10_000, block: 1000, callsPerPrompt: 10, reported: [1000, 2000, 5000, 10_000] };

async function converse(place) {
  const entries = installEntries(place);
  const server = await startResident(place, entries);
  const events = eventsOf(place, "conversation");
  for (const event of [events.start(), events.prompt()]) await server.hook(event);

  /** Sends a call's event, waits out the work that follows the reply, and logs the call as the host does. */
  async function call(event) {
    const reply = await server.hook(event);
    const { time: afterwards } = await server.ping();
    const row = { type: "tool_use", id: event.tool_use_id, result: "x".repeat(2000) };
    appendFileSync(events.transcript, `${JSON.stringify(row)}\n`);
    return { ...reply, afterwards };
  }
  return { entries, server, events, call };
}

const medianTime = (replies) => median(replies.map(({ time }) => time));
const recites = ({ output }) => output.includes(GOAL);

async function measure(place, files) {
  const { server, events, call } = await converse(place);
  const afterPause = (act) => () => sleep(COLD.pauseMs).then(act);
  const [coldPings, coldReads] = await interleave(COLD.calls, [
    afterPause(server.ping),
    afterPause(() => call(events.beforeRead())),
  ]);
  const [pings, reads, shells] = await interleave(CALLS, [
    server.ping,
    () => call(events.beforeRead()),
    () => call(events.beforeShell()),
  ]);
  const [edits] = await interleave(9, [
    (round) => {
      editGoal(place, files, round);
      return call(events.beforeRead());
    },
  ]);
  const ownWork = (replies) => ms(medianTime(replies) - medianTime(pings));
  return {
    "Start, until its first reply": ms(server.startTime),
    "Round trip of a ping": ms(medianTime(pings)),
    [`Own work in the first ${COLD.calls} calls, with pauses`]: ms(
      medianTime(coldReads) - medianTime(coldPings),
    ),
    "Own work before a read": ownWork(reads),
    "Own work while the read runs": ownWork(reads.map(({ afterwards }) => ({ time: afterwards }))),
    "Own work before a shell command": ownWork(shells),
    "Own work when reciting": ownWork([...reads, ...shells].filter(recites)),
    "Own work after an edit of the plan": ownWork(edits),
    "Memory at the end, MB": count(server.megabytes()),
  };
}

async function longConversation(place) {
  const { entries, server, events, call } = await converse(place);
  const newcomer = eventsOf(place, "new");
  for (const event of [newcomer.start(), newcomer.prompt()]) await server.hook(event);
  const rows = [];
  for (let calls = LONG.block; calls <= LONG.calls; calls += LONG.block) {
    const replies = [];
    for (const n of range(LONG.block)) {
      if (n % LONG.callsPerPrompt === 0)
        await server.hook(events.prompt(`Now look at part ${calls + n}, and keep it short.`));
      replies.push(await call(n % 2 ? events.beforeShell() : events.beforeRead()));
    }
    if (!LONG.reported.includes(calls)) continue;
    const command = [process.execPath, entries.hookScript, "claude-code"];
    const briefFor = (each) => () => runProcess(place, command, JSON.stringify(each.start("compact"))).time;
    const { long, young } = await againstEmptyNode(place, 7, {
      long: briefFor(events),
      young: briefFor(newcomer),
    });
    rows.push([count(calls), ms(medianTime(replies)), count(server.megabytes()), long, young]);
  }
  return table(
    ["Calls so far", "Round trip, ms", "Memory, MB", "The brief, ms", "A new conversation's, ms"],
    rows,
  );
}

export const title = "The resident server";

export async function* run() {
  yield `Median ms of ${CALLS} events of each kind, sent as Claude Code sends them. Own work is an event's round trip
less a ping's.`;
  yield tableByProject(measure);
  yield "One long conversation in the usual project, with a prompt every 10 calls. The brief comes from the command hook.";
  yield inWorld(PROJECTS.Usual(), longConversation);
}
