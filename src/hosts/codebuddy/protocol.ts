import { tools as claudeTools } from "../claude-code/protocol.ts";
import { encode, occurrenceOf, sample } from "../claude-style.ts";
import { text } from "../payload.ts";
import type { Protocol } from "../protocol.ts";
import type { Tools } from "../tools.ts";

/** A deferred tool fires a second hook under its own name, which is the one that is judged (2.192.0). */
const tools: Tools = { ...claudeTools, local: [...claudeTools.local, "DeferExecuteTool"] };

const HEARD_BY_MODEL = ["SessionStart", "UserPromptSubmit", "PostToolUse"];
const HEARD_BY_USER = ["UserPromptSubmit", "Stop"];

export const protocol: Protocol = {
  decode(payload, machine) {
    const [conversation, name] = [text(payload.session_id), String(payload.hook_event_name)];
    // The gate's nudge comes back as a prompt, though it belongs to the same turn.
    const isNudge = name === "UserPromptSubmit" && text(payload.prompt)?.startsWith("Stop hook feedback:");
    const occurrence = isNudge ? ({ kind: "working" } as const) : occurrenceOf(payload, tools);
    if (!conversation || !occurrence) return undefined;
    return {
      ...occurrence,
      conversation,
      agent: text(payload.agent_id),
      // SessionStart has no `cwd`.
      cwd: text(payload.cwd) ?? machine.env.CODEBUDDY_PROJECT_DIR ?? machine.cwd,
      transcript: { path: text(payload.transcript_path) },
      reaches: { model: HEARD_BY_MODEL.includes(name), user: HEARD_BY_USER.includes(name) },
      needsLauncher: true,
    };
  },
  /** The host wraps our text in this tag and escapes nothing. */
  encode(reply, payload) {
    return { text: encode(reply, payload).text.replace(/<(?=\/?system-reminder)/gi, "&lt;") };
  },
  sample,
};
