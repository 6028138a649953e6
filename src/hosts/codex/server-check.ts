/** Where our server cannot run, Codex names no fix. We cannot switch to commands by ourselves, since the user must trust those. */
import { readFileSync } from "node:fs";
import { parse } from "smol-toml";
import { bestEffort } from "../../error.ts";
import type { Machine } from "../../machine.ts";
import { findProject } from "../../plan/files/project.ts";
import { say } from "../../trust/door.ts";
import { rowsWith } from "../log.ts";
import { fields, type Payload, text } from "../payload.ts";
import { type Protocol, SILENCE } from "../protocol.ts";
import { isOlder } from "../setup.ts";
import { hasInstalledHooks, obstacles, REQUIREMENTS, VERSIONS } from "./settings.ts";

const FIRST_ROW_BYTES = 128 * 1024;

/** For a second hook at the start, which needs no server and does nothing else. */
export function checkingServer(protocol: Protocol): Protocol {
  return {
    ...protocol,
    events: [],
    encode(_, payload, machine) {
      const cwd = text(payload.cwd) ?? machine.cwd;
      if (machine.pluginDir && hasInstalledHooks(machine, cwd)) return SILENCE;
      const first = machine.pluginDir ? say`remove this plugin and ` : say``;
      const fix = say`To do without a server, ${first}run \`npx plankeep install codex --entry command\`.`;
      const cause = isTooOld(payload)
        ? say`this Codex is too old to call an MCP server from a hook`
        : isBarred(machine, cwd) && say`Codex's settings keep its MCP server from running`;
      return protocol.encode(
        cause ? { notice: say`plankeep is off, because ${cause}. ${fix}` } : {},
        payload,
        machine,
      );
    },
  };
}

/** A resumed conversation's transcript has the version that began it. */
function isTooOld({ source, transcript_path }: Payload): boolean {
  if (source !== "startup") return false;
  const [row] = rowsWith('"cli_version"', text(transcript_path) ?? "", 0, FIRST_ROW_BYTES).rows;
  return isOlder(text(fields(row?.payload).cli_version), VERSIONS.resident);
}

function isBarred(machine: Machine, cwd: string): boolean {
  // Whether an administrator's list covers a plugin's server is not known, and a false alarm would recur at every start.
  const read = (file: string) =>
    machine.pluginDir && file.endsWith(REQUIREMENTS)
      ? {}
      : fields(bestEffort(() => parse(new TextDecoder().decode(readFileSync(file)))));
  return obstacles(machine, findProject(cwd, {}), read).some(({ stops }) => stops === "resident");
}
