import { IDLE_HOOK, NO_TOOL, PLANKEEP, WORK } from "../arms.mjs";
import { timeCalls } from "../per-call.mjs";
import { interval, ms, table } from "../report.mjs";

/** How many conversations to time in each. The quicker hosts can afford more. */
const CONVERSATIONS = {
  codex: 2,
  "codex-code-mode": 2,
  opencode: 2,
  kilo: 2,
  codebuddy: 1,
  "gemini-cli": 1,
  "copilot-cli": 1,
  pi: 2,
};

/** These load us as a plugin, and call no hook. */
const IN_PROCESS = ["opencode", "kilo", "pi"];

export const title = "Added time in the other hosts";

export async function* run() {
  yield `Ten calls are ${WORK}. Conversations with and without plankeep take turns call by call.
Times are medians, with a 95% interval.`;
  const rows = [];
  for (const [driver, conversations] of Object.entries(CONVERSATIONS)) {
    const arms = [NO_TOOL, PLANKEEP, ...(IN_PROCESS.includes(driver) ? [] : [IDLE_HOOK])];
    const [bare, ours, idle] = await timeCalls(driver, arms, conversations);
    rows.push([driver, ours.calls, ms(bare.total), interval(ours.added), idle ? interval(idle.added) : ""]);
  }
  yield table(["Host", "Calls", "ms per call without", "Added ms", IDLE_HOOK.name], rows);
}
