import { claudeStyle } from "../hooks.ts";

export default function player(project, id) {
  const host = claudeStyle("codebuddy", project, id, ["PreToolUse"]);
  const run = (exitCode) => (command) => host.call("Bash", { command }, { exitCode, stdout: "", stderr: "" });
  return {
    ...host,
    shell: run(0),
    fail: run(1),
    web: () => host.call("WebSearch", { query: "news" }),
    todo: (subject) => host.call("TaskCreate", { subject, description: "" }),
  };
}
