import { claudeStyle } from "../hooks.ts";

export default function player(project, id) {
  const host = claudeStyle("claude-code", project, id);
  return {
    ...host,
    shell: (command) => host.call("Bash", { command }),
    async fail(command) {
      const call = { tool_name: "Bash", tool_input: { command } };
      const failure = { ...call, error: "Exit code 1\nIt failed", is_interrupt: false };
      return (await host.heard("PreToolUse", call)) + (await host.heard("PostToolUseFailure", failure));
    },
    web: () => host.call("WebSearch", { query: "news" }),
    todo: (subject) => host.call("TaskCreate", { subject, description: "" }),
  };
}
