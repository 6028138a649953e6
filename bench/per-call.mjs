// The time from the model's reply to the host's next request: one tool call, with its hooks.
import { EventEmitter, once } from "node:events";
import { tenCalls, withArms } from "./arms.mjs";
import { range } from "./projects.mjs";
import { interleave, medianWithInterval } from "./statistics.mjs";

const CALLS_PER_CONVERSATION = 100;

/** Begins a turn in which the model answers only when told to, so that several hosts can take turns. */
async function pacedTurn(chat, steps) {
  const gate = new EventEmitter();
  const held = (step) => async (request) => {
    gate.emit("request", request);
    await once(gate, "answer");
    return step;
  };
  const turn = chat.prompt("Carry on.", [...steps, "Done."].map(held));
  const ended = turn.then(({ shown }) => Promise.reject(new Error(`The turn ended early.\n${shown}`)));
  const nextRequest = () => Promise.race([once(gate, "request"), ended]);
  await nextRequest();
  return {
    async timeNextCall() {
      const start = performance.now();
      gate.emit("answer");
      const [request] = await nextRequest();
      return request.at - start;
    },
    finish() {
      gate.emit("answer");
      return turn;
    },
  };
}

async function sample(sessions) {
  const turns = [];
  for (const session of sessions) {
    const steps = range(CALLS_PER_CONVERSATION / 10).flatMap((round) => tenCalls(session, round));
    turns.push(await pacedTurn(session.chat, [session.chat.tools.shell("echo warming up"), ...steps]));
  }
  const measures = turns.map((turn) => turn.timeNextCall);
  const samples = await interleave(CALLS_PER_CONVERSATION, measures);
  for (const turn of turns) await turn.finish();
  return samples;
}

/** For each arm, a call's time in ms, and what it adds to the same call in the first arm. */
export async function timeCalls(driver, arms, conversations) {
  const samples = arms.map(() => []);
  for (const _ of range(conversations)) {
    for (const [index, times] of (await withArms(driver, arms, sample)).entries())
      samples[index].push(...times);
  }
  return samples.map((times) => ({
    calls: times.length,
    total: medianWithInterval(times).median,
    added: medianWithInterval(times.map((time, call) => time - samples[0][call])),
  }));
}
