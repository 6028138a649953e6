import { appendFileSync } from "node:fs";
import { claudeStyle } from "../hooks.ts";

export default function player(project, id) {
  const host = claudeStyle("codex", project, id);
  const run = (exit_code) => async (command) => {
    const heard = await host.call("Bash", { command }, "");
    const item = { type: "CommandExecution", command: ["/bin/bash", "-c", command], exit_code };
    appendFileSync(host.transcript_path, `${JSON.stringify({ type: "event_msg", payload: { item } })}\n`);
    return heard;
  };
  return {
    ...host,
    keepsPrompts: true,
    shell: run(0),
    fail: run(1),
    web: () => host.call("webrun", { search_query: [{ q: "news" }] }),
    todo: (step) => host.call("update_plan", { plan: [{ step, status: "pending" }] }),
  };
}
