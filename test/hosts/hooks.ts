/**
 * A host's side of its hooks, for the players in `players/`. A player is a function of a project and a
 * conversation's id. Each of its steps resolves to what the host would put before the model.
 */
import { join } from "node:path";
import { expect } from "vitest";
import { answerJson } from "../../src/hosts/answer.ts";
import { residentInput } from "../../src/hosts/claude-style.ts";
import { protocolOf } from "../../src/hosts/protocols.ts";
import { writeFiles } from "../scratch.ts";

/** Fires only the hooks that the host's table declares, and gives a resident one only the fields that it asks for. */
export function hooksOf(id, project, common) {
  return async (hook_event_name, more) => {
    const protocol = await protocolOf(id);
    const payload = { hook_event_name, ...common, ...more };
    const event = protocol.events.find(({ name }) => name === hook_event_name);
    const subject = payload.tool_name ?? payload.toolName ?? payload.command_name ?? payload.trigger ?? "";
    if (!event || !new RegExp(event.matcher ?? "").test(subject)) return "";
    const isResident = protocol.fields && !event.needsCommand;
    const sent = isResident ? filled(residentInput(protocol, event), payload) : payload;
    return (await answerJson(protocol, project.machine, JSON.stringify(sent))).text;
  };
}

function filled(input, payload) {
  if (typeof input === "object") {
    return Object.fromEntries(Object.entries(input).map(([key, inner]) => [key, filled(inner, payload)]));
  }
  const path = /^\$\{(.+)\}$/.exec(input)?.[1].split(".");
  const value = path ? (path.reduce((outer, key) => outer?.[key], payload) ?? "") : input;
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** What the hosts that follow Claude Code's format share. `mute` events cannot reach the model. */
export function claudeStyle(id, project, session_id, mute = []) {
  const transcript_path = join(project.base, "chats", `${session_id}.jsonl`);
  writeFiles(project.base, { [`chats/${session_id}.jsonl`]: "" });
  const send = hooksOf(id, project, { session_id, cwd: project.root, transcript_path });
  async function heard(event, more) {
    const {
      hookSpecificOutput: own,
      systemMessage,
      ...unknown
    } = JSON.parse((await send(event, more)) || "{}");
    // Codex discards a reply that has a key it does not know.
    expect(unknown).toEqual({});
    if (own) expect(own.hookEventName).toBe(event);
    return mute.includes(event) ? "" : (own?.additionalContext ?? "");
  }
  return {
    transcript_path,
    send,
    heard,
    call: async (tool_name, tool_input, tool_response) =>
      (await heard("PreToolUse", { tool_name, tool_input })) +
      (await heard("PostToolUse", { tool_name, tool_input, tool_response })),
    start: () => heard("SessionStart", { source: "startup" }),
    async compact() {
      await send("PreCompact", { trigger: "auto" });
      return heard("SessionStart", { source: "compact" });
    },
    prompt: (prompt) => heard("UserPromptSubmit", { prompt }),
    stop: async () => JSON.parse((await send("Stop", { stop_hook_active: false })) || "{}").reason,
  };
}
