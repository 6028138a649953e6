import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hooksOf } from "../hooks.ts";

export default function player(project, sessionId, lineage) {
  const hook = hooksOf("copilot-cli", project, { sessionId, cwd: project.root, ...lineage });
  const send = async (event, more) => JSON.parse((await hook(event, more)) || "{}");
  const dir = join(project.machine.home, ".copilot/session-state", sessionId);
  const heard = async (event, more) => (await send(event, more)).additionalContext ?? "";
  const call = async (toolName, toolArgs, textResultForLlm = "") =>
    (await heard("preToolUse", { toolName, toolArgs })) +
    (await heard("postToolUse", {
      toolName,
      toolArgs,
      toolResult: { resultType: "success", textResultForLlm },
    }));
  const run = (code) => (command) =>
    call("bash", { command }, `\n<shellId: 0 completed with exit code ${code}>`);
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
