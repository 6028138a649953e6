import { tools as claudeTools } from "../claude-code/protocol.ts";
import { beforeTool, encode, end, sample, start, stop } from "../claude-style.ts";
import { text } from "../payload.ts";
import type { HostEvent, Protocol } from "../protocol.ts";
import type { Tools } from "../tools.ts";

/** A deferred tool fires a second hook under its own name, which is the one that is judged (2.192.0). */
const tools: Tools = { ...claudeTools, local: [...claudeTools.local, "DeferExecuteTool"] };

const events: HostEvent[] = [
  { name: "SessionStart", heardBy: ["model"], read: start },
  {
    name: "UserPromptSubmit",
    heardBy: ["model", "user"],
    // The gate's nudge comes back as a prompt, though it belongs to the same turn.
    read: ({ prompt }) => ({ kind: text(prompt)?.startsWith("Stop hook feedback:") ? "working" : "prompt" }),
  },
  { name: "PreToolUse", read: beforeTool(tools) },
  { name: "PostToolUse", heardBy: ["model"], read: () => ({ kind: "working" }) },
  { name: "Stop", heardBy: ["user"], read: stop },
  { name: "SessionEnd", read: end },
];

export const protocol: Protocol = {
  events,
  sourceOf(payload, machine) {
    const conversation = text(payload.session_id);
    if (!conversation) return undefined;
    return {
      conversation,
      agent: text(payload.agent_id),
      // SessionStart has no `cwd`.
      cwd: text(payload.cwd) ?? machine.env.CODEBUDDY_PROJECT_DIR ?? machine.cwd,
      transcript: { path: text(payload.transcript_path) },
      needsLauncher: true,
    };
  },
  /** The host wraps our text in this tag and escapes nothing. */
  encode(reply, payload) {
    return { text: encode(reply, payload).text.replace(/<(?=\/?system-reminder)/gi, "&lt;") };
  },
  sample,
};
