import { eventsOf, installEntries } from "../entries.mjs";
import { againstEmptyNode, RUNTIMES, runProcess } from "../processes.mjs";
import { editGoal, GOAL, HUGE_RESULT, tableByProject } from "../projects.mjs";

const ROUNDS = 25;
/** Few enough that a quiet conversation never reaches its tenth call, where it would recite. */
const CALLS_BETWEEN_STARTS = 8;

const QUIET = {
  "Quiet, before a read": (events) => events.beforeRead(),
  "Quiet, before a shell command": (events) => events.beforeShell(),
  "Quiet, after a call": (events) => events.afterRead("export const part = 1;\n"),
  "After a 20 MB result, which is past the limit": (events) => events.afterRead(HUGE_RESULT),
};

async function measure(place, files, runtime) {
  const { hookScript } = installEntries(place);
  const send = (event) => runProcess(place, [runtime, hookScript, "codebuddy"], JSON.stringify(event));

  function conversation(name, makeEvent, recites) {
    const events = eventsOf(place, name.replaceAll(/\W/g, "-"));
    for (const event of [events.start(), events.prompt()]) send(event);
    return (round) => {
      if (!recites && round % CALLS_BETWEEN_STARTS === 0) send(events.start("resume"));
      const { time, output } = send(makeEvent(events, round));
      if (output.includes(GOAL) !== recites) throw new Error(`"${name}" got this answer: ${output}`);
      return time;
    };
  }

  const quiet = Object.entries(QUIET).map(([name, makeEvent]) => [
    name,
    conversation(name, makeEvent, false),
  ]);
  const steady = await againstEmptyNode(place, ROUNDS, {
    ...Object.fromEntries(quiet),
    "The digest, again": conversation("Digest", (events) => events.start("resume"), true),
    "The brief": conversation("Brief", (events) => events.start("compact"), true),
  });

  // Timed apart, because a change would wake the quiet conversations.
  function afterEdit(events, round) {
    editGoal(place, files, round);
    return events.prompt();
  }
  const newcomer = (_, round) => eventsOf(place, `new-${round}`).start();
  const { first } = await againstEmptyNode(place, ROUNDS, { first: conversation("First", newcomer, true) });
  const { edited } = await againstEmptyNode(place, ROUNDS, {
    edited: conversation("Edited", afterEdit, true),
  });
  return { ...steady, "A new conversation's digest": first, "The digest of an edited plan": edited };
}

export const title = "The command hook";

export async function* run() {
  yield `One process for each event, as in CodeBuddy. Median ms of ${ROUNDS} runs, taken in turn with an empty process.`;
  for (const [name, runtime] of Object.entries(RUNTIMES)) {
    yield `On ${name}:`;
    yield tableByProject((place, files) => measure(place, files, runtime));
  }
}
