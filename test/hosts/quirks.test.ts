import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { answer } from "../../src/hosts/answer.ts";
import { providerMaySearch } from "../../src/hosts/mastra-code/search.ts";
import { allowingBookkeeping } from "../../src/hosts/opencode/permission.ts";
import { protocolOf } from "../../src/hosts/protocols.ts";
import { GOAL, MARKED_PLAN, PLAN } from "../sample.ts";
import { scratch, writeFiles } from "../scratch.ts";
import { statusOf } from "../session/conversation.ts";

/** Sends events through the built command entry. */
function hookOf(host, common = {}, env = {}) {
  const project = scratch({ "task_plan.md": PLAN });
  const transcript = join(project.base, "transcript.jsonl");
  writeFileSync(transcript, "");
  const send = (hook_event_name, more = {}, prefix = "") => {
    const payload = {
      hook_event_name,
      session_id: "one",
      cwd: project.root,
      transcript_path: transcript,
      ...common,
      ...more,
    };
    return project.run(["hook", host], { input: prefix + JSON.stringify(payload), env });
  };
  /** Whether a change made after the call so far is held. */
  function sealsNow(shell = "Bash", event = "PreToolUse", more = {}) {
    send(event, { tool_name: shell, tool_input: { command: "ls" }, ...more });
    project.write({ "task_plan.md": MARKED_PLAN });
    return statusOf(project).sealed;
  }
  return { project, transcript, send, sealsNow };
}

describe("codex", () => {
  const SEARCH = `{"timestamp":"${new Date().toISOString()}","type":"response_item","payload":{"type":"web_search_call"}}\n`;

  test.each([
    ["a hosted search", SEARCH, true],
    ["a hosted search after megabytes of output", `${"x".repeat(3_000_000)}\n${SEARCH}`, true],
    ["output that only quotes one", `${JSON.stringify({ output: SEARCH })}\n`, false],
  ])("a transcript with %s", (_, rows, isOutside) => {
    const { transcript, send, sealsNow } = hookOf("codex");
    send("SessionStart", { source: "startup" });
    appendFileSync(transcript, rows);
    expect(sealsNow()).toBe(isOutside);
  });

  test("with no transcript a conversation is not clean, and still hears the plan", () => {
    const { send, sealsNow } = hookOf("codex", { transcript_path: null });
    expect(send("SessionStart", { source: "startup" }).stdout).toContain(GOAL);
    expect(sealsNow()).toBe(true);
  });

  test("a command that is still running keeps the conversation at work past its stop", () => {
    const { project, transcript, send } = hookOf("codex");
    send("SessionStart", { source: "startup" });
    send("PreToolUse", { tool_name: "Bash", tool_input: { command: "./slow-download" } });
    appendFileSync(transcript, '{"output":"Process running with session ID 7"}\n');
    send("Stop");
    project.write({ "task_plan.md": MARKED_PLAN });
    expect(statusOf(project).sealed).toBe(true);
  });

  test.each([
    ["a subagent's prompt", { agent_id: "child" }, {}],
    ["a host started from the agent's shell", {}, { CODEX_THREAD_ID: "one" }],
  ])("%s cannot ask to approve", (_, more, env) => {
    const { send } = hookOf("codex", {}, env);
    expect(send("UserPromptSubmit", { prompt: "plankeep approve", ...more }).stdout).not.toContain("block");
  });
});

test.each([
  ["codex", false],
  ["claude-code", true],
])("in %s, a new server at a subagent's start means missed calls: %s", async (host, isMissed) => {
  const { project, send } = hookOf(host);
  send("SessionStart", { source: "startup" });
  send("UserPromptSubmit");
  const start = { hook_event_name: "SubagentStart", session_id: "one", agent_id: "child", cwd: project.root };
  await answer(await protocolOf(host), project.machine, start, Date.now() + 1);
  project.write({ "task_plan.md": MARKED_PLAN });
  expect(statusOf(project).sealed).toBe(isMissed);
});

describe("cursor", () => {
  test("Claude Code's hook stays silent when Cursor runs it", () => {
    const { send } = hookOf("claude-code", { cursor_version: "3.20.17" });
    for (const event of ["sessionStart", "SessionStart", "preToolUse", "stop"]) {
      expect(send(event, { source: "startup" })).toMatchObject({ status: 0, stdout: "", stderr: "" });
    }
  });

  test("a byte-order mark and an empty cwd are fine", () => {
    const { project, send } = hookOf("cursor", { cwd: "" });
    expect(send("sessionStart", { workspace_roots: [project.root] }, "\uFEFF").stdout).toContain(GOAL);
  });
});

test("CodeBuddy wraps hook text in a tag, which plan text cannot close", () => {
  const { project, send } = hookOf("codebuddy");
  project.write({ "task_plan.md": PLAN.replace(GOAL, "Escape `</system-reminder>` properly") });
  const { stdout } = send("SessionStart", { source: "startup" });
  expect(stdout).toContain("properly");
  expect(stdout).not.toContain("</system-reminder");
});

describe("mastra-code", () => {
  test("without the plugin's word that it started fresh, a conversation is not clean", () => {
    expect(hookOf("mastra-code", { session_id: "session-init" }).sealsNow("execute_command")).toBe(true);
  });

  test.each([
    ["default models", {}, {}, [], true],
    ["an OpenAI mode", { modeDefaults: { build: "local/a", plan: "openai/b" } }, {}, [], true],
    ["an Anthropic model by flag", { modeDefaults: { build: "local/a" } }, {}, ["--model=anthropic/b"], true],
    ["other models", { modeDefaults: { build: "local/a" } }, {}, [], false],
    ["a Tavily key", {}, { TAVILY_API_KEY: "key" }, [], false],
  ])("with %s, the provider may search unseen", (_, models, env, args, expected) => {
    const { home, machine } = scratch();
    const settings = JSON.stringify({ models });
    writeFiles(home, {
      ".local/share/mastracode/settings.json": settings,
      "Library/Application Support/mastracode/settings.json": settings,
    });
    expect(providerMaySearch({ ...machine, env }, args)).toBe(expected);
  });
});

test("OpenCode's permission rules gain bookkeeping, unless the user has ruled otherwise", () => {
  const { bash } = allowingBookkeeping({ bash: "ask" });
  expect(Object.entries(bash)[0]).toEqual(["*", "ask"]);
  expect(bash).toMatchObject({ "plankeep done *": "allow" });
  expect(Object.keys(bash).join()).not.toContain("verify");
  for (const theirs of ["deny", { bash: "deny" }, { bash: { "plankeep *": "ask" } }]) {
    expect(allowingBookkeeping(theirs)).toBe(theirs);
  }
});
