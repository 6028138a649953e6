import { statSync } from "node:fs";
import { bestEffort } from "../../error.ts";
import type { Occurrence } from "../../session/event.ts";
import { rowsWith } from "../log.ts";
import { fields, type Payload, text } from "../payload.ts";

const MOST_BYTES = 4 * 1024 * 1024;

/** For each transcript, how far this server has read it, and the commands that are failing. */
const logs = new Map<string, { offset: number; readonly failing: Set<string> }>();

/** The commands that failed since the last event, or passed after failing. No hook gets an exit code (0.177.4). */
export function newResults({ transcript_path }: Payload): Occurrence[] {
  const path = text(transcript_path);
  if (!path) return [];
  const size = bestEffort(() => statSync(path).size) ?? 0;
  const log = logs.get(path) ?? { offset: size, failing: new Set<string>() };
  logs.set(path, log);
  if (size <= log.offset) return [];
  const from = Math.max(log.offset, size - MOST_BYTES);
  const { rows, end } = rowsWith('"type":"CommandExecution"', path, from, size - from);
  log.offset = end;
  return rows.flatMap((row): Occurrence[] => {
    const { command: argv, exit_code, aggregated_output } = fields(fields(row.payload).item);
    const command = text(Object.values(fields(argv)).at(-1));
    if (!command || typeof exit_code !== "number") return [];
    const failed = exit_code !== 0;
    if (failed) log.failing.add(command);
    else if (!log.failing.delete(command)) return [];
    return [{ kind: "result", command, failed, output: text(aggregated_output) }];
  });
}
