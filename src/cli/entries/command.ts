/** The command entry. It starts afresh for every event, so it avoids even Node's streams, which are slow to load. */
import { readSync, writeSync } from "node:fs";
import { errorCode, errorMessage } from "../../error.ts";
import { answerJson } from "../../hosts/answer.ts";
import { protocolOf } from "../../hosts/protocols.ts";
import type { Machine } from "../../machine.ts";

/** Never exits 2, which hosts take as an order to block the call. */
export async function runHook(hostId: string | undefined, machine: Machine): Promise<void> {
  try {
    // Some hosts crash if their payload is not read to the end.
    const input = readAll();
    const { text, warning } = await answerJson(await protocolOf(hostId), machine, input);
    if (text) writeSync(1, text);
    if (warning) warn(warning);
  } catch (error) {
    warn(`plankeep: ${errorMessage(error)}`);
  }
  // All is written, and the host is waiting while Node tidies up.
  process.exit();
}

function warn(message: string): void {
  writeSync(2, `${message}\n`);
  process.exitCode = 1;
}

function readAll(): string {
  const chunks: Buffer[] = [];
  for (;;) {
    const chunk = Buffer.allocUnsafe(64 * 1024);
    try {
      const length = readSync(0, chunk);
      if (length === 0) break;
      chunks.push(chunk.subarray(0, length));
    } catch (error) {
      // Windows ends a pipe with an error, and a non-blocking pipe has only to be asked again.
      if (errorCode(error) === "EOF") break;
      if (errorCode(error) !== "EAGAIN") throw error;
    }
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
