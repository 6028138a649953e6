/**
 * Lets an open page find a restarted board. The secret in the address cannot simply be kept: a page goes on sending it
 * to whoever takes the port next. So a page also holds a key, which it never sends, and the next board on that port
 * publishes its new secret sealed with that key.
 */
import { createCipheriv, randomBytes } from "node:crypto";
import { bestEffort } from "../error.ts";
import type { Machine } from "../machine.ts";
import { readRecord, recordFile, writeRecord } from "../state/records.ts";

/** What the latest board that a page watched leaves for the next. */
interface Left {
  readonly port: number;
  readonly key: string;
}

export interface Rejoining {
  /** Where pages may still be waiting. */
  readonly lastPort?: number;
  /** For those pages. On another port it is withheld, since whoever has theirs could pass it on and hear the secret. */
  sealedHome(port: number): string | undefined;
  /** This board's key, for a page that knows its secret. */
  enrol(port: number): string;
}

export function rejoining(machine: Machine, root: string, home: string): Rejoining {
  const file = recordFile(machine, "project", root, "board");
  // Without its state folder the board still works, and a page has to be opened anew.
  const left = bestEffort(() => readRecord<Left>(file));
  const sealed = left && bestEffort(() => encrypt(home, left.key));
  const key = randomBytes(32).toString("base64");
  return {
    lastPort: left?.port,
    sealedHome: (port) => (port === left?.port ? sealed : undefined),
    enrol(port) {
      bestEffort(() => writeRecord<Left>(file, { port, key }));
      return key;
    },
  };
}

/** The nonce, the text and the tag, as a browser's AES-GCM takes them. */
function encrypt(text: string, key: string): string {
  const nonce = randomBytes(12);
  const cipher = createCipheriv("aes-256-gcm", Buffer.from(key, "base64"), nonce);
  return Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]).toString("base64");
}
