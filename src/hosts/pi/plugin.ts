/** Runs inside Pi. Text is only ever added as a stored message or to a tool's result, so the prompt's prefix holds. */
import { type Machine, pathWithLauncher, thisMachine } from "../../machine.ts";
import type { HookReply, Occurrence } from "../../session/event.ts";
import { report } from "../answer.ts";
import { fields, text } from "../payload.ts";
import { sortCall } from "../tools.ts";
import { promptOf } from "../words.ts";
import type { Context, CustomMessage, Events, Pi, ToolResult } from "./api.ts";
import { tools } from "./tools.ts";

/** Pi sets these for itself. Only its agent's shell has PI_SESSION_ID. */
const OWN_SIGNS = ["PI_CODING_AGENT", "AI_AGENT"];

export function extend(pi: Pi, machine: Machine): void {
  let awaitsModel = false;
  let hasStopped = true;

  async function send(context: Context, occurrence: Occurrence, reachesModel = false): Promise<HookReply> {
    const { cwd, sessionManager, ui } = context;
    const source = {
      conversation: sessionManager.getSessionId(),
      beganAt: Date.parse(sessionManager.getHeader()?.timestamp ?? "") || undefined,
      cwd,
      reaches: { model: reachesModel, user: occurrence.kind !== "start" && occurrence.kind !== "end" },
    };
    const reply = await report(machine, { ...source, ...occurrence }, OWN_SIGNS);
    if (reply.notice) ui.notify(reply.notice, "info");
    return reply;
  }

  pi.on("session_start", async ({ reason }, context) => {
    await send(context, { kind: "start", source: startOf(reason, context) });
  });

  pi.on("input", async ({ text: typed, source }, context) => {
    await send(
      context,
      source === "extension" ? { kind: "prompt" } : promptOf(typed.replace(/^\/skill:(?=plankeep\b)/, "/")),
    );
  });

  pi.on("before_agent_start", async (_, context) => {
    hasStopped = false;
    const reply = await send(context, { kind: "working" }, true);
    return reply.context && { message: messageOf(reply.context) };
  });

  pi.on("tool_call", async ({ toolName, input }, context) => {
    hasStopped = false;
    await send(context, { kind: "before-tool", call: sortCall(tools, toolName, input, machine.env) });
  });

  pi.on("tool_result", async (result, context) => {
    const reply = await send(context, outcomeOf(result), result.parentToolCallId === undefined);
    if (!reply.context) return undefined;
    const content = [...result.content, { type: "text", text: `\n\n${reply.context}` }];
    return { content, structuredContent: result.structuredContent };
  });

  pi.on("turn_end", async ({ toolResults }) => {
    awaitsModel = toolResults.length > 0;
  });

  // After the last reply a message would start another turn, so then the brief waits for the next prompt.
  pi.on("session_compact", async ({ willRetry }, context) => {
    const reply = await send(context, { kind: "start", source: "compact" }, awaitsModel || willRetry);
    if (reply.context) pi.sendMessage(messageOf(reply.context));
  });

  pi.on("agent_before_settle", async ({ outcome, entries, continue: goesOn }, context) => {
    if (goesOn) return undefined;
    const { keepGoing } = await send(context, {
      kind: "stop",
      finished: outcome === "completed",
      background: false,
    });
    hasStopped = !keepGoing;
    if (!keepGoing) return undefined;
    const owed = (await send(context, { kind: "working" }, true)).context;
    const added = [owed ?? [], keepGoing]
      .flat()
      .map((each) => ({ type: "custom_message", ...messageOf(each) }));
    return { entries: [...entries, ...added], continue: true };
  });

  // An interrupt skips the event above.
  pi.on("agent_settled", async (_, context) => {
    awaitsModel = false;
    if (!hasStopped) await send(context, { kind: "stop", finished: false, background: false });
    hasStopped = true;
  });

  pi.on("session_shutdown", async ({ reason }, context) => {
    if (reason !== "reload") await send(context, { kind: "end", cleared: reason === "new" });
  });
}

/** `--continue` and `--fork` are "startup" too, so only an empty past makes a start fresh. */
function startOf(reason: Events["session_start"]["reason"], { sessionManager }: Context) {
  const hasPast = sessionManager.getEntries().some(({ type }) => /message|compaction|summary/.test(type));
  if (hasPast || reason === "reload") return "resume";
  return reason === "new" ? "clear" : "fresh";
}

/** A command that was interrupted has no exit code. */
function outcomeOf({ input, content, structuredContent }: ToolResult): Occurrence {
  const [command, code] = [text(fields(input).command), fields(structuredContent).exit_code];
  if (!command || typeof code !== "number") return { kind: "working" };
  return { kind: "result", command, failed: code !== 0, output: content[0]?.text };
}

function messageOf(content: string): CustomMessage {
  return { customType: "plankeep", content, display: false };
}

export default function plankeep(pi: Pi): void {
  const machine = thisMachine();
  // The agent's shell inherits this process's environment.
  process.env.PATH = pathWithLauncher(machine);
  extend(pi, machine);
}
