/** Part of the step: what a context will want back once it has lost its past. */
import type { TodoChange } from "../calls/tool-call.ts";
import { keyOf } from "../key.ts";
import type { Judged } from "../trust/door.ts";
import type { HookEvent } from "./event.ts";
import type { Facts } from "./facts.ts";
import type { Context, State, Tally } from "./state.ts";

const MOST = { commands: 100, failures: 5, todos: 50, todoLength: 300 };
/** These exit 1 to say "no", which is an answer and not a failure. */
const LOOKUP =
  /^(?:cd [^;&|]+&& *)?(?:[ef]?grep|rg|ls|cat|head|tail|find|diff|cmp|test|\[|which|type|stat|git (?:diff|grep)|\S*plankeep"?) /;

export function rememberWork(
  { conversation, context }: State,
  event: HookEvent,
  facts: Facts,
  { wasClean, updatesPlan }: { wasClean: boolean; updatesPlan: boolean },
): void {
  const { plan, call, isSilenced } = facts;
  const { key, failed, accepted, todos } = facts.text;
  if (isSilenced) return;
  if (accepted !== undefined) conversation.accepted = { title: accepted, conversation: event.conversation };
  restartIfMoved(context.edits, `${plan?.revision}${plan?.stamps["progress.md"]}`);
  restartIfMoved(context.outsideCalls, `${plan?.stamps["findings.md"]}`);
  if (event.kind === "result" && key) noteResult(context, key, failed, event.output, wasClean);
  if (!call) return;

  context.calls += 1;
  if (call.call.kind === "write" && !updatesPlan) context.edits.count += 1;
  if (call.outside && !updatesPlan) context.outsideCalls.count += 1;
  if (todos) context.todos = changed(context.todos, todos, wasClean);
  for (const failure of context.failures) {
    if (call.call.kind === "write" || call.writes.length > 0) failure.times = 0;
    // Some hosts report only failures, so a rerun counts as a pass until one comes.
    if (failure.key === key) failure.isRerun = true;
  }
  if (call.call.kind === "shell" && key && wasClean)
    context.cleanCommands = [
      ...context.cleanCommands.filter((each) => each !== key).slice(-MOST.commands),
      key,
    ];
}

/** `text` is the command, if it failed. */
function noteResult(
  context: Context,
  key: string,
  text: string | undefined,
  output = "",
  wasClean = false,
): void {
  const last = context.failures.find((failure) => failure.key === key);
  const others = context.failures.filter((failure) => failure !== last);
  // Times, ports and process ids differ from run to run.
  const symptom = keyOf(output.slice(-500).replace(/\d+/g, ""));
  const isTrusted = wasClean || last?.isTrusted || context.cleanCommands.includes(key);
  const times = last?.symptom === symptom ? last.times + 1 : 1;
  const failure =
    text && !LOOKUP.test(text)
      ? [{ key, text: text.slice(0, 500), isTrusted, symptom, times, told: times > 1 && last?.told }]
      : [];
  context.failures = [...others, ...failure].slice(-MOST.failures);
}

/** A closed todo leaves a hole, since the host numbers them. One that was written while clean stays trusted. */
function changed(todos: Context["todos"], change: TodoChange, wasClean: boolean): Context["todos"] {
  const judged = (whole: string): Judged => {
    const text = whole.slice(0, MOST.todoLength);
    return { text, isTrusted: wasClean || todos.some((todo) => todo?.isTrusted && todo.text === text) };
  };
  if ("open" in change) return change.open.slice(0, MOST.todos).map(judged);
  if ("close" in change) return todos.map((todo, index) => (index + 1 === change.close ? null : todo));
  return [...todos, todos.filter(Boolean).length < MOST.todos ? judged(change.add) : null];
}

function restartIfMoved(tally: Tally, stamp: string): void {
  if (tally.stamp !== stamp) Object.assign(tally, { count: 0, stamp, reminded: false });
}
