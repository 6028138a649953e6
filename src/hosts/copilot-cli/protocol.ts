import type { Machine } from "../../machine.ts";
import type { Occurrence } from "../../session/event.ts";
import { fields, items, type Payload, text } from "../payload.ts";
import { type HostEvent, jsonOutput, type Protocol } from "../protocol.ts";
import { sortCall } from "../tools.ts";
import { answerOf, unpicked } from "../words.ts";
import { promptIn, rootOf } from "./sessions.ts";
import { tools } from "./tools.ts";

const events: HostEvent[] = [
  { name: "userPromptSubmitted", heardBy: ["model"], read: prompt },
  { name: "preToolUse", heardBy: ["model"], read: beforeTool },
  { name: "postToolUse", matcher: "bash|powershell|ask_user", heardBy: ["model"], read: afterTool },
  // Nothing fires afterwards. But the host works on while it summarises, and keeps what was added since (1.0.102).
  { name: "preCompact", read: () => ({ kind: "start", source: "compact" }) },
  {
    name: "agentStop",
    heardBy: ["user"],
    read: (payload) =>
      isSubagent(payload)
        ? []
        : { kind: "stop", finished: payload.stopReason === "end_turn", background: false },
  },
  // /clear and quitting give the same reason. Only a start that follows /clear takes over.
  {
    name: "sessionEnd",
    read: (payload) => (isSubagent(payload) ? [] : { kind: "end", cleared: payload.reason === "user_exit" }),
  },
];

export const protocol: Protocol = {
  events,
  ownSigns: ["COPILOT_CLI"],
  sourceOf(payload, machine) {
    const own = text(payload.sessionId);
    if (!own) return undefined;
    const conversation = rootOf(machine, own, text(payload.parentAgentId));
    return {
      conversation,
      agent: isSubagent(payload) ? (text(payload.agentId) ?? own) : undefined,
      cwd: text(payload.cwd) ?? machine.cwd,
      // A subagent's shell has an id that no hook reports (1.0.102).
      hasAnonymousShell: isSubagent(payload),
      keepsPrompts: true,
      hidesSchedules: true,
      needsLauncher: true,
    };
  },
  encode({ context, keepGoing, notice }) {
    // The host wraps our text in this tag and escapes nothing.
    const additionalContext = context?.replace(/<(?=\/?system_reminder)/gi, "&lt;");
    const { text } = jsonOutput({ additionalContext, decision: keepGoing && "block", reason: keepGoing });
    // A line of progress stays in the timeline, and the model does not get it.
    return { text: notice ? `${JSON.stringify({ type: "progress", message: notice })}\n${text}` : text };
  },
  sample: (sessionId, cwd) => ({ hook_event_name: "userPromptSubmitted", sessionId, cwd }),
};

function isSubagent({ parentAgentId }: Payload): boolean {
  return text(parentAgentId) !== undefined;
}

function prompt(payload: Payload, machine: Machine): Occurrence[] {
  return isSubagent(payload) ? [{ kind: "subagent" }] : promptIn(machine, payload);
}

function beforeTool({ toolName, toolArgs }: Payload, { env }: Machine): Occurrence {
  // A patch is free text.
  const input =
    toolName === "apply_patch" && text(toolArgs) ? { input: toolArgs, ...fields(toolArgs) } : toolArgs;
  return { kind: "before-tool", call: sortCall(tools, toolName, input, env) };
}

function afterTool(payload: Payload): Occurrence {
  return payload.toolName === "ask_user" ? afterQuestion(payload) : afterShell(payload);
}

/** The answers to several fields are joined into one text, and a default is the model's wording, even once edited. */
function afterQuestion({ toolArgs, toolResult }: Payload): Occurrence {
  const [field, ...others] = items(fields(fields(toolArgs).requestedSchema).properties);
  const labels = [field?.enum, field?.enumNames, ...items(field?.oneOf)].flatMap((each) =>
    Object.values(fields(each)),
  );
  const isPlain =
    field?.type === "string" &&
    others.length === 0 &&
    (field.default === undefined || labels.includes(field.default));
  const reply = /^User responded: (.*)/s.exec(String(fields(toolResult).textResultForLlm))?.[1];
  return answerOf(isPlain ? unpicked({ options: labels.map((label) => ({ label })) }, [reply]) : []);
}

/** The exit code is given only in words. A command that is still running has none. */
function afterShell({ toolArgs, toolResult }: Payload): Occurrence {
  const [command, output = ""] = [text(fields(toolArgs).command), text(fields(toolResult).textResultForLlm)];
  const code = /exit code (-?\d+)>\s*$/.exec(output.slice(-100))?.[1];
  return command && code ? { kind: "result", command, failed: code !== "0", output } : { kind: "working" };
}
