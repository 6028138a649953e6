/** Fires an installed entry for real, at a sample plan in a temporary folder. */
import { spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Host } from "../hosts/host.ts";
import { type Probe, RESIDENT_TOOL } from "../hosts/setup.ts";
import { type Machine, programPath } from "../machine.ts";
import { PLAN_FILE } from "../plan/files/project.ts";

const GOAL = "Prove that the hook answers";
const TIMEOUT_MS = 15_000;

/** What went wrong, or `undefined` if the entry recited the plan. */
export async function fire(host: Host, machine: Machine, probe: Probe): Promise<string | undefined> {
  const folder = mkdtempSync(join(tmpdir(), "plankeep-doctor-"));
  try {
    const [cwd, state] = [join(folder, "project"), join(folder, "state")];
    mkdirSync(cwd);
    writeFileSync(join(cwd, PLAN_FILE), `## Goal\n${GOAL}\n\n### Phase 1: Listen\n- [ ] Hear it\n`);
    const { PLAN_ID, PWF_PLAN_ROOT, PLANNING_DISABLED, ...inherited } = machine.env;
    const env = { ...inherited, XDG_STATE_HOME: state };
    const { command, args, input } = invocation(machine, probe, host.protocol?.sample("doctor", cwd), cwd);

    const child = spawn(command, args ?? [], {
      cwd,
      env,
      shell: args === undefined,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    let [stdout, stderr] = ["", ""];
    child.stderr.on("data", (chunk) => {
      stderr += chunk;
    });
    child.stdout.on("data", (chunk) => {
      stdout += chunk;
      if (stdout.includes('"id":2')) child.stdin.end();
    });
    child.on("error", (error) => {
      stderr += error.message;
    });
    // A program that exits without reading is reported below, by what it printed.
    child.stdin.on("error", () => {});
    child.stdin.write(input);
    if (probe.kind !== "resident") child.stdin.end();
    await new Promise((resolve) => child.on("close", resolve));

    const answered = probe.kind === "command" && probe.silent ? existsSync(state) : stdout.includes(GOAL);
    const lines = stderr.trim().split("\n");
    return answered
      ? undefined
      : lines.find((line) => /error|not found/i.test(line)) || lines[0] || "it said nothing";
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

function invocation(machine: Machine, probe: Probe, payload: object | undefined, cwd: string) {
  if (probe.kind === "command") return { ...probe, input: JSON.stringify(payload) };
  if (probe.kind === "resident") return { ...probe, input: mcpCall(payload) };
  const url = pathToFileURL(programPath(machine, probe.program));
  const input = `
    import plugin from ${JSON.stringify(url)};
    console.log(await (async (cwd) => { ${probe.call} })(${JSON.stringify(cwd)}));`;
  return { command: process.execPath, args: ["--input-type=module"], input };
}

function mcpCall(payload: object | undefined): string {
  const hello = {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "doctor", version: "1" },
  };
  return [
    { id: 1, method: "initialize", params: hello },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name: RESIDENT_TOOL, arguments: payload } },
  ]
    .map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`)
    .join("");
}
