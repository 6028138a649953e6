/** The command entry. It starts afresh for every event, so it avoids even Node's streams, which are slow to load. */
import { readSync, writeSync } from "node:fs";
import { errorCode, errorMessage } from "../../error.ts";
import { answer, answerJson } from "../../hosts/answer.ts";
import type { Output } from "../../hosts/protocol.ts";
import type { Machine } from "../../machine.ts";
import { BoundedMessage, type Ends } from "./bounded.ts";
import { type Invocation, invocation } from "./invocation.ts";

/** Never exits 2, which hosts take as an order to block the call. */
export async function runHook(args: readonly string[], machine: Machine): Promise<void> {
  try {
    // Some hosts crash if their payload is not read to the end.
    const input = readAll();
    const { text, warning } = await respond(await invocation(machine, args), input);
    if (text) writeSync(1, text);
    if (warning) warn(warning);
  } catch (error) {
    warn(`plankeep: ${errorMessage(error)}`);
  }
  // All is written, and the host is waiting while Node tidies up.
  process.exit();
}

async function respond({ protocol, machine, event }: Invocation, input: Buffer | Ends): Promise<Output> {
  const named = event ? { hook_event_name: event } : {};
  if (Buffer.isBuffer(input)) return answerJson(protocol, machine, new TextDecoder().decode(input), named);
  const { doubting, salvage } = await import("./oversized.ts");
  return answer(doubting(protocol), machine, { ...salvage(input), ...named });
}

function warn(message: string): void {
  writeSync(2, `${message}\n`);
  process.exitCode = 1;
}

function readAll(): Buffer | Ends {
  const [message, chunk] = [new BoundedMessage(), Buffer.allocUnsafe(64 * 1024)];
  for (;;) {
    try {
      const length = readSync(0, chunk);
      if (length === 0) break;
      message.add(chunk.subarray(0, length));
    } catch (error) {
      // Windows ends a pipe with an error, and a non-blocking pipe has only to be asked again.
      if (errorCode(error) === "EOF") break;
      if (errorCode(error) !== "EAGAIN") throw error;
    }
  }
  return message.read();
}
