// Draws docs/board.png: the built board, showing a sample project in which real hook events have held a task.
import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const BIN = fileURLToPath(new URL("../dist/plankeep.cjs", import.meta.url));
const PICTURE = fileURLToPath(new URL("../docs/board.png", import.meta.url));

const plan = (laterTask = "", result = "") => `## Goal
Rate-limit the public API per key, without dropping honest bursts

## Rules
- Never drop a request without a 429

## Phases

### Phase 1: Measure current traffic
- [x] Sample a week of gateway logs
- [x] Find the peak rate of each key

### Phase 2: Build the token bucket
- [x] Refill and take in one Redis script
- [x] Cover clock skew between nodes
- [x] Let requests through when Redis is down

### Phase 3: Wire it into the gateway
- [x] Add the middleware behind a flag
- [/] Answer 429 with the time to wait
- [ ] Load-test on staging (blocked: staging has no Redis instance yet)
${laterTask}
- **Check:** \`node gateway.test.js\`${result}

### Phase 4: Roll out
- [ ] Log for a day before enforcing
- [ ] Document the limits
`;

const FINDINGS = `- 2026-05-04T09:41:00Z The busiest key peaks at 412 requests a minute, in bursts of under 5 seconds. (source: logs/gateway-week.csv)
- 2026-05-04T13:20:00Z A 429 response may carry \`Retry-After\`, and caches must not store it. (source: https://www.rfc-editor.org/rfc/rfc6585#section-4)
`;

const PROGRESS = `- 2026-05-04T09:12:00Z Planned four phases.
- 2026-05-04T09:55:00Z Done 1: bursts are short, so a token bucket fits.
- 2026-05-04T11:40:00Z Done 2: the limiter's tests pass.
- 2026-05-04T12:26:00Z Done 3.1: the flag is \`api.limits\`, off by default.
- 2026-05-04T13:05:00Z Blocked 3.3: staging has no Redis instance yet.
`;

function otherPlan(goal, ticks) {
  const titles = ["Study", "Change", "Confirm"];
  const phases = titles.map(
    (title, index) => `### Phase ${index + 1}: ${title}\n- [${ticks[index]}] ${title} it\n`,
  );
  return [`## Goal\n${goal}\n`, ...phases].join("\n");
}

const home = realpathSync(mkdtempSync(join(tmpdir(), "plankeep-")));
const cwd = join(home, "storefront-api");
const env = { HOME: home, USERPROFILE: home, TZ: "UTC", PATH: dirname(process.execPath) };

function write(name, text) {
  mkdirSync(dirname(join(cwd, name)), { recursive: true });
  writeFileSync(join(cwd, name), text);
}

function hook(event, details) {
  const input = JSON.stringify({ session_id: "sample", cwd, hook_event_name: event, ...details });
  execFileSync(process.execPath, [BIN, "hook", "claude-code"], { cwd, env, input });
}

function makeProject() {
  write("task_plan.md", plan());
  write("gateway.test.js", "");
  execFileSync(process.execPath, [BIN, "verify", "--", "node", "gateway.test.js"], { cwd, env });
  const [pass] = /, #[\w-]+\)/.exec(readFileSync(join(cwd, "task_plan.md"), "utf8"));
  write("gateway.js", "// An edit since the check passed\n");
  write("progress.md", PROGRESS);
  write(".planning/.active_plan", "root");
  write(
    ".planning/checkout/task_plan.md",
    otherPlan("Find why the checkout test fails one run in ten", "x  "),
  );
  write(".planning/search/task_plan.md", otherPlan("Forgive typos in product search", "xxx"));
  write(".planning/archive/node/task_plan.md", otherPlan("Move the workers to Node 22", "xxx"));
  hook("SessionStart", { source: "startup" });
  hook("UserPromptSubmit", { prompt: "Carry on with the rate limits." });
  hook("PreToolUse", {
    tool_name: "WebFetch",
    tool_input: { url: "https://www.rfc-editor.org/rfc/rfc6585" },
  });
  write("findings.md", FINDINGS);
  write(
    "task_plan.md",
    plan("- [ ] Keep 429 responses out of the CDN cache", ` (passed 2026-05-04T12:24:00Z${pass}`),
  );
  hook("Stop");
}

async function photograph(url) {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM || "/usr/bin/chromium" });
  try {
    const page = await browser.newPage({ viewport: { width: 1200, height: 1030 } });
    await page.goto(url);
    for (const text of ["Live", "1 entry is held"]) await page.getByText(text).first().waitFor();
    await page.getByText("After a compaction").click();
    await page.screenshot({ path: PICTURE });
  } finally {
    await browser.close();
  }
}

let board;
try {
  makeProject();
  board = spawn(process.execPath, [BIN, "board"], { cwd, env, stdio: ["ignore", "pipe", "inherit"] });
  const { value: url } = await createInterface(board.stdout)[Symbol.asyncIterator]().next();
  await photograph(url);
} finally {
  board?.kill();
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
