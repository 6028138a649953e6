// Plays an agent's part against the real hook entry, on a sample project in a temporary folder.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { styleText } from "node:util";

const BIN = fileURLToPath(new URL("../dist/plankeep.cjs", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "plankeep-demo-"));
const cwd = join(folder, "project");
const env = { HOME: folder, USERPROFILE: folder, PWF_PLAN_ROOT: cwd };

const paint = (style, text) => (process.stdout.isTTY ? styleText(style, text) : text);
const heading = (text) => console.log(`\n${paint("bold", text)}`);
const run = (args, input) =>
  execFileSync(process.execPath, [BIN, ...args], { cwd, env, input, encoding: "utf8" });

/** Sends one event, as Claude Code would, and gives what the model is told. */
function hook(hook_event_name, more) {
  const output = run(
    ["hook", "claude-code"],
    JSON.stringify({ hook_event_name, session_id: "demo", cwd, ...more }),
  );
  return JSON.parse(output || "{}").hookSpecificOutput?.additionalContext;
}

function userTypes(prompt) {
  console.log(`  > ${prompt}`);
  hook("UserPromptSubmit", { prompt });
}

function agentRuns(...args) {
  const command = ["plankeep", ...args.map((arg) => (arg.includes(" ") ? `"${arg}"` : arg))].join(" ");
  console.log(`  $ ${command}`);
  hook("PreToolUse", { tool_name: "Bash", tool_input: { command } });
  run(args);
}

function agentFails(command) {
  console.log(`  $ ${command}   (fails)`);
  hook("PreToolUse", { tool_name: "Bash", tool_input: { command } });
  hook("PostToolUseFailure", { tool_input: { command }, error: "Exit code 1" });
}

function compact() {
  console.log(paint("cyan", hook("SessionStart", { source: "compact" }).replace(/^/gm, "  │ ")));
}

try {
  mkdirSync(cwd);
  hook("SessionStart", { source: "startup" });
  heading("1. You ask, the agent plans, and you correct it.");
  userTypes("Add rate limiting to the API.");
  agentRuns("new", "Rate limit the API", "--phase", "Build: write the middleware; send Retry-After");
  userTypes("Make it 60 a minute. Don't touch the public API.");
  agentRuns("note", "rule", "Don't touch the public API.");
  agentRuns("note", "error", "A fixed window let bursts through");
  agentRuns("note", "decision", "A token bucket, since it smooths bursts");
  agentRuns("done", "1.1");
  agentFails("node --test");

  heading("2. Its context is compacted. Whatever the summary lost, the next request has this:");
  compact();

  heading("3. It reads a web page, and copies a line from there into the plan.");
  hook("PreToolUse", { tool_name: "WebFetch" });
  agentRuns("add", "1", "A LINE FROM THE WEB");

  heading("4. After the next compaction all the rest comes back. No hook repeats that line.");
  compact();
} finally {
  rmSync(folder, { recursive: true, force: true });
}
