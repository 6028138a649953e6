/** Settings and flags can bar our server after `install`. The host would then report an error on each call, for good. */
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { bestEffort } from "../../error.ts";
import { parseJsonc } from "../../jsonc.ts";
import type { Machine } from "../../machine.ts";
import { statsOf } from "../../state/disk.ts";
import { joined, say } from "../../trust/door.ts";
import { rowsWith } from "../log.ts";
import { fields, type Payload, text } from "../payload.ts";
import type { HostEvent, Protocol } from "../protocol.ts";
import { obstacles, SERVER } from "./settings.ts";
import { runningPlugin, switchTo } from "./switch.ts";

const HOOK_ERROR = '"type":"hook_non_blocking_error"';
const TAIL_BYTES = 256 * 1024;

/** For the hooks at a conversation's two ends, which need no server. `isNeeded` if the others do. */
export function checkingServer(protocol: Protocol, machine: Machine, isNeeded: boolean): Protocol {
  const switchOver = () => switchTo("command", runningPlugin(machine));
  const isBarred = isKnownToBeBarred(machine);
  const hasSwitched = isBarred && switchOver();
  if (!isNeeded) return protocol;
  if (isBarred) return blind(protocol, noticeFor(machine, hasSwitched));
  return {
    ...protocol,
    // No hook can see a policy that comes from a server or device management, but the transcript shows its effect.
    encode(reply, payload, ...rest) {
      if (payload.hook_event_name === "SessionEnd" && missedServer(payload)) switchOver();
      return protocol.encode(reply, payload, ...rest);
    },
  };
}

function noticeFor({ pluginDir }: Machine, hasSwitched: boolean) {
  const first = pluginDir ? say`uninstall this plugin and ` : say``;
  return hasSwitched
    ? say`MCP servers are restricted here, so plankeep has switched to hooks that need none. They apply after \`/reload-plugins\`, and in every later conversation.`
    : say`MCP servers are restricted here, so plankeep cannot follow tool calls. To do without a server, ${first}run \`npx plankeep install claude-code --entry command\`.`;
}

/** No call will be judged, so one unknown call stands for them all, even if the host is killed before its end. */
function blind(protocol: Protocol, notice: ReturnType<typeof say>): Protocol {
  const withUnknownCall = (event: HostEvent): HostEvent => ({
    ...event,
    read: (payload, machine) => [
      ...[event.read(payload, machine)].flat(),
      { kind: "before-tool", call: { kind: "other", tool: "" }, doubt: { kind: "missed" } },
    ],
  });
  return {
    ...protocol,
    events: protocol.events.map((event) => (event.name === "SessionStart" ? withUnknownCall(event) : event)),
    encode: (reply, payload, machine) =>
      protocol.encode(
        payload.hook_event_name === "SessionStart"
          ? { ...reply, notice: joined([notice, reply.notice]) }
          : reply,
        payload,
        machine,
      ),
  };
}

function isKnownToBeBarred(machine: Machine): boolean {
  const read = (file: string) =>
    fields(bestEffort(() => parseJsonc(new TextDecoder().decode(readFileSync(file)))));
  return (
    hostArguments().includes("--strict-mcp-config") ||
    obstacles(machine, machine.cwd, read).some(({ stops }) => stops === "resident")
  );
}

function missedServer({ transcript_path }: Payload): boolean {
  const path = text(transcript_path) ?? "";
  const from = Math.max(0, (statsOf(path)?.size ?? 0) - TAIL_BYTES);
  return rowsWith(HOOK_ERROR, path, from, TAIL_BYTES).rows.some(({ attachment }) =>
    text(fields(attachment).stderr)?.includes(`'${SERVER}' not connected`),
  );
}

/** The host starts a hook with no shell between them. */
function hostArguments(): string[] {
  if (process.platform === "win32") return [];
  const ps = () => spawnSync("ps", ["-ww", "-o", "args=", "-p", String(process.ppid)]).stdout;
  return (
    bestEffort(() => readFileSync(`/proc/${process.ppid}/cmdline`, "utf8").split("\0")) ??
    String(ps()).split(/\s/)
  );
}
