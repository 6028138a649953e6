// What Claude Code and CodeBuddy share: the stream-json protocol, its flags and most tool names.
import { randomUUID } from "node:crypto";
import { SUBAGENT_TASK } from "../markers.mjs";
import { call, questionOf } from "../model.mjs";

const TOOLS = [
  "Bash",
  "Read",
  "Write",
  "Edit",
  "Skill",
  "Agent",
  "WebFetch",
  "WebSearch",
  "CronCreate",
  "mcp__rig__lookup",
];

export const QUIET = { DISABLE_TELEMETRY: "1", DISABLE_ERROR_REPORTING: "1", DISABLE_AUTOUPDATER: "1" };

export function sharedTools({ path }) {
  return {
    shell: (command) => call("Bash", { command, description: "Run a command" }),
    read: (file) => call("Read", { file_path: path(file) }),
    write: (file, content) => call("Write", { file_path: path(file), content }),
    edit: (file, old_string, new_string) => call("Edit", { file_path: path(file), old_string, new_string }),
    mcp: () => call("mcp__rig__lookup", {}),
    skill: (skill) => call("Skill", { skill }),
    ask: (question, labels) =>
      call("AskUserQuestion", { questions: [{ ...questionOf(question, labels), multiSelect: false }] }),
    subagent: () =>
      call("Agent", {
        description: "An errand",
        prompt: SUBAGENT_TASK,
        subagent_type: "general-purpose",
        run_in_background: false,
      }),
  };
}

export const STREAM_FLAGS = [
  "--print",
  "--verbose",
  "--input-format=stream-json",
  "--output-format=stream-json",
];

export function sessionFlags({ approved, mode = "default", resume, fork, mcp, args }) {
  const allowed = approved === true ? TOOLS : approved || [];
  return [
    ...["--permission-mode", mode],
    ...(allowed.length > 0 ? ["--allowedTools", ...allowed] : []),
    ...(resume ? ["--resume", resume] : []),
    ...(fork ? ["--resume", fork, "--fork-session"] : []),
    ...(mcp ? ["--mcp-config", JSON.stringify({ mcpServers: { rig: mcp } })] : []),
    ...args,
  ];
}

/** The call as it stands once the person has agreed to it, if they do. */
function replyOf(person, { tool_name, input }) {
  if (tool_name === "ExitPlanMode" && person?.acceptsPlans) return input;
  if (tool_name !== "AskUserQuestion" || !person?.answers) return undefined;
  return { ...input, answers: { [input.questions[0].question]: person.answers.shift() } };
}

export function streamSession(child, { show, person }) {
  let id;
  let unclaimed = 0;
  child.onMessage((message) => {
    if (message.type === "result") {
      id = message.session_id;
      unclaimed += 1;
      show(message.result, ...(message.errors ?? []));
      for (const denial of message.permission_denials ?? []) show(`Permission denied: ${denial.tool_name}`);
    } else if (message.type === "control_request") {
      const updatedInput = replyOf(person, message.request);
      show(`${updatedInput ? "Asked" : "Permission denied"}: ${message.request.tool_name}`);
      const response = updatedInput
        ? { behavior: "allow", allowed: true, updatedInput }
        : { behavior: "deny", allowed: false, message: "The user said no." };
      child.send({
        type: "control_response",
        response: { subtype: "success", request_id: message.request_id, response },
      });
    } else if (message.type === "system") {
      show(...[message.content, message.text, message.message].filter((text) => typeof text === "string"));
      if (message.outcome === "error") show(`Hook error: ${message.hook_name}: ${message.output}`);
    }
  });

  /** A turn that the host starts by itself may be over before a test asks for it. */
  async function wait() {
    if (unclaimed === 0) await child.next((message) => message.type === "result");
    unclaimed -= 1;
  }

  function prompt(content) {
    unclaimed = 0;
    child.send({ type: "user", message: { role: "user", content } });
    return wait();
  }

  return {
    id: () => id,
    prompt,
    wait,
    compact: () => prompt("/compact"),
    interrupt: () =>
      child.send({ type: "control_request", request_id: randomUUID(), request: { subtype: "interrupt" } }),
    close: () => child.close(),
  };
}
