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
let session_id = "first";

const paint = (style, text) => (process.stdout.isTTY ? styleText(style, text) : text);
const heading = (text) => console.log(`\n${paint("bold", text)}`);
const run = (args, input) =>
  execFileSync(process.execPath, [BIN, ...args], { cwd, env, input, encoding: "utf8" });

function show(label, style, text) {
  if (text) console.log(`  ${label}\n${paint(style, text.replace(/^/gm, "  │ "))}`);
}

/** Sends one event, as Claude Code would. */
function hook(hook_event_name, more) {
  const output = run(["hook", "claude-code"], JSON.stringify({ hook_event_name, session_id, cwd, ...more }));
  const { hookSpecificOutput, systemMessage } = JSON.parse(output || "{}");
  show("The hook tells the model:", "cyan", hookSpecificOutput?.additionalContext);
  show("The hook tells the user:", "yellow", systemMessage);
}

function agentRuns(...args) {
  const command = ["plankeep", ...args.map((arg) => (arg.includes(" ") ? `"${arg}"` : arg))].join(" ");
  console.log(`  $ ${command}`);
  hook("PreToolUse", { tool_name: "Bash", tool_input: { command } });
  run(args);
}

function clear(next) {
  hook("SessionEnd", { reason: "clear" });
  session_id = next;
  hook("SessionStart", { source: "clear" });
}

try {
  mkdirSync(cwd);
  heading("1. The agent plans its task, and closes the first phase.");
  hook("SessionStart", { source: "startup" });
  const phases = [
    "Design: pick a store",
    "Build: write the middleware; send Retry-After",
    "Release: changelog",
  ];
  agentRuns("new", "Add rate limiting to the API", ...phases.flatMap((phase) => ["--phase", phase]));
  agentRuns("done", "1", "--note", "A token bucket in Redis");

  heading("2. After /clear its context is empty, and the plan comes back.");
  clear("second");

  heading("3. It reads a web page, and copies a line from there into the plan.");
  hook("PreToolUse", { tool_name: "WebFetch" });
  agentRuns("add", "2", "A LINE FROM THE WEB");
  hook("Stop");

  heading("4. The goal and the progress still come back. That line does not, until a person approves it.");
  clear("third");
} finally {
  rmSync(folder, { recursive: true, force: true });
}
