import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hooksOf } from "../hooks.ts";

export default function player(project, sessionId, lineage) {
  const hook = hooksOf("copilot-cli", project, { sessionId, cwd: project.root, ...lineage });
  const send = async (event, more) => JSON.parse((await hook(event, more)) || "{}");
  const dir = join(project.machine.home, ".copilot/session-state", sessionId);
  const heard = async (event, more) => (await send(event, more)).additionalContext ?? "";
  async function call(toolName, toolArgs, textResultForLlm = "", meanwhile = undefined) {
    const before = await heard("preToolUse", { toolName, toolArgs });
    await meanwhile?.();
    const toolResult = { resultType: "success", textResultForLlm };
    return before + (await heard("postToolUse", { toolName, toolArgs, toolResult }));
  }
  const run = (code) => (command, meanwhile) =>
    call("bash", { command }, `\n<shellId: 0 completed with exit code ${code}>`, meanwhile);
  return {
    call,
    heard,
    keepsPrompts: true,
    async start(...past) {
      mkdirSync(dir, { recursive: true });
      writeFileSync(join(dir, "events.jsonl"), past.map((type) => `${JSON.stringify({ type })}\n`).join(""));
      return "";
    },
    compact: () => heard("preCompact", { trigger: "auto" }),
    async prompt(prompt) {
      const context = await heard("userPromptSubmitted", { prompt });
      if (!lineage) writeFileSync(join(dir, "events.jsonl"), '{"type":"user.message"}\n');
      return context;
    },
    shell: run(0),
    fail: run(1),
    web: () => call("web_fetch", { url: "https://example.test" }),
    stop: async () => (await send("agentStop", { stopReason: "end_turn" })).reason,
    subagent: (agentId) => player(project, agentId, { agentId, parentAgentId: sessionId }),
  };
}
