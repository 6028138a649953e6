/** Settings and flags can bar our server after `install`. The host then reports only an error on each call. */
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { bestEffort } from "../../error.ts";
import { parseJsonc } from "../../jsonc.ts";
import type { Machine } from "../../machine.ts";
import { say, type Vouched } from "../../trust/door.ts";
import { fields } from "../payload.ts";
import { obstacles } from "./settings.ts";

export function checkServer(machine: Machine): Vouched | undefined {
  const read = (file: string) =>
    fields(bestEffort(() => parseJsonc(new TextDecoder().decode(readFileSync(file)))));
  const isLimited = obstacles(machine, machine.cwd, read).some(({ stops }) => stops === "resident");
  if (!isLimited && !hostArguments().includes("--strict-mcp-config")) return undefined;
  const first = machine.pluginDir ? say`uninstall this plugin and ` : say``;
  return say`MCP servers are restricted here, so plankeep cannot follow tool calls. To do without a server, ${first}run \`npx plankeep install claude-code --entry command\`.`;
}

/** The host starts a hook with no shell between them. */
function hostArguments(): string[] {
  if (process.platform === "win32") return [];
  const ps = () => spawnSync("ps", ["-o", "args=", "-p", String(process.ppid)]).stdout;
  return (
    bestEffort(() => readFileSync(`/proc/${process.ppid}/cmdline`, "utf8").split("\0")) ??
    String(ps()).split(/\s/)
  );
}
