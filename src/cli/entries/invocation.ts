import { dirname, resolve } from "node:path";
import type { Protocol } from "../../hosts/protocol.ts";
import { protocolOf } from "../../hosts/protocols.ts";
import type { Machine } from "../../machine.ts";
import { joined } from "../../trust/door.ts";

export interface Invocation {
  readonly machine: Machine;
  readonly protocol: Protocol;
  /** For a host whose payloads do not name their event. */
  readonly event?: string;
}

/** Reads what a host's config passes to an entry: `<host> [event] [--plugin] [--check-server]`. */
export async function invocation(surroundings: Machine, args: readonly string[]): Promise<Invocation> {
  const [host, event] = args.filter((arg) => !arg.startsWith("--"));
  const pluginDir = args.includes("--plugin") ? dirname(dirname(resolve(process.argv[1] ?? ""))) : undefined;
  const machine = { ...surroundings, pluginDir };
  const protocol = await protocolOf(host);
  const warning = args.includes("--check-server") ? await protocol.checkServer?.(machine) : undefined;
  const encode: Protocol["encode"] = (reply, ...rest) =>
    protocol.encode({ ...reply, notice: joined([warning, reply.notice]) }, ...rest);
  return { machine, event, protocol: warning ? { ...protocol, encode } : protocol };
}
