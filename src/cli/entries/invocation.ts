import { dirname, resolve } from "node:path";
import type { Protocol } from "../../hosts/protocol.ts";
import { protocolOf } from "../../hosts/protocols.ts";
import type { Machine } from "../../machine.ts";
import { settleState } from "../../state/lodging.ts";

export interface Invocation {
  readonly machine: Machine;
  readonly protocol: Protocol;
  /** For a host whose payloads do not name their event. */
  readonly event?: string;
}

/** Reads what a host's config passes to an entry: `<host> [event] [--plugin] [--check-server | --check-spare-server | --check-server-only]`. */
export async function invocation(surroundings: Machine, args: readonly string[]): Promise<Invocation> {
  const [host, event] = args.filter((arg) => !arg.startsWith("--"));
  const pluginDir = args.includes("--plugin") ? dirname(dirname(resolve(process.argv[1] ?? ""))) : undefined;
  const machine = { ...surroundings, pluginDir };
  const protocol = await protocolOf(host);
  if (pluginDir) settleState(machine, protocol.pluginData && machine.env[protocol.pluginData]);
  const check = args.find((arg) => arg.startsWith("--check-"));
  const checking = check && (await protocol.checkingServer?.(machine, check !== "--check-spare-server"));
  return { machine, event, protocol: checking || protocol };
}
