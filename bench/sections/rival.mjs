import { timesAdded, WEB_MARKER } from "../../test/rig/index.mjs";
import { IDLE_HOOK, NO_TOOL, PLANKEEP, PLANNING_WITH_FILES, tenCalls, WORK, withArms } from "../arms.mjs";
import { timeCalls } from "../per-call.mjs";
import { GOAL, range } from "../projects.mjs";
import { count, interval, ms, table } from "../report.mjs";
import { afterCompaction } from "../six-facts.mjs";

const HOST = "claude-code";
const ARMS = [NO_TOOL, PLANNING_WITH_FILES, PLANKEEP];

const eachArm = (measure) => withArms(HOST, ARMS, (sessions) => Promise.all(sessions.map(measure)));

async function threePrompts(session) {
  for (const round of range(3)) await session.chat.prompt("Carry on.", tenCalls(session, round));
}

async function contextBytes(session) {
  await threePrompts(session);
  return session.chat.requests.findLast(({ kind }) => kind === "main").bytes;
}

async function repeatsOfFetchedText(session) {
  const { chat } = session;
  const { web, read, edit } = chat.tools;
  const steps = [web(), read("task_plan.md"), edit("task_plan.md", GOAL, `${GOAL} ${WEB_MARKER}`)];
  await chat.prompt("Look it up and update the plan.", steps);
  if (!session.place.read("task_plan.md").includes(WEB_MARKER)) throw new Error("The plan was not edited.");
  const before = timesAdded(WEB_MARKER, chat.requests);
  await threePrompts(session);
  return timesAdded(WEB_MARKER, chat.requests) - before;
}

const share = (ours, theirs) => (ours > 0 ? `1/${(theirs / ours).toFixed(1)}` : "none measurable");

export const title = "Beside planning-with-files, in Claude Code";

export async function* run() {
  const times = await timeCalls(HOST, [...ARMS, IDLE_HOOK], 6);
  const bytes = await eachArm(contextBytes);
  const added = bytes.map((size) => size - bytes[0]);
  const repeats = await eachArm(repeatsOfFetchedText);

  yield `Each arm has the same plan and has invoked its skill. Ten calls are ${WORK}. The arms take turns call by
call, ${times[0].calls} times. Times are medians, with a 95% interval. Context is the size of the last request after 3
prompts of 10 calls. Repeats are counted over the same, after a fetched marker was written into the goal.`;
  yield table(
    ["", "ms per call", "Added ms", "Added context, bytes", "Repeats of fetched text"],
    ARMS.map(({ name }, index) => [
      name,
      ms(times[index].total),
      index > 0 ? interval(times[index].added) : "",
      index > 0 ? count(added[index]) : "",
      repeats[index],
    ]).concat([[IDLE_HOOK.name, ms(times[3].total), interval(times[3].added), "", ""]]),
  );
  yield `plankeep adds ${share(times[2].added.median, times[1].added.median)} of the time and
${share(added[2], added[1])} of the context.`;
  yield* sixFacts();
}

async function* sixFacts() {
  yield `What the first request after compaction holds, with an empty summary, of six facts: the request, a correction, a decision, a
dead end, the next task and a failing command. The agent runs a project script, and then writes the same plan in every arm.`;
  const rows = [];
  for (const readsWeb of [false, true]) {
    const results = [];
    for (const arm of ARMS) results.push(await afterCompaction(HOST, arm, { readsWeb }));
    for (const [index, { facts, bytes }] of results.entries()) {
      const known =
        facts.length === 6 ? "6" : `${facts.length}${facts.length > 0 ? ": " : ""}${facts.join(", ")}`;
      rows.push([
        ARMS[index].name + (readsWeb ? ", after a web read" : ""),
        known,
        count(bytes - results[0].bytes),
      ]);
    }
  }
  yield table(["", "Facts", "Added bytes, skill included"], rows);
}
