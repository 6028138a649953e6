export const MAX_PAYLOAD_BYTES = 8 * 1024 * 1024;
/** Hosts put what names the event and its conversation before and after the bulk. */
const END_BYTES = 8 * 1024;

export interface Ends {
  readonly head: string;
  readonly tail: string;
}

/** Takes in a message of any size in flat memory. Of one past the limit, only the two ends are kept. */
export class BoundedMessage {
  #chunks: Buffer[] = [];
  #size = 0;
  #head?: Buffer;

  get isEmpty(): boolean {
    return this.#size === 0;
  }

  /** The chunk is copied, so the caller can read into it again. */
  add(chunk: Buffer): void {
    this.#size += chunk.length;
    if (this.#size <= MAX_PAYLOAD_BYTES) {
      this.#chunks.push(Buffer.from(chunk));
      return;
    }
    this.#head ??= Buffer.concat([...this.#chunks, chunk], END_BYTES);
    const endings = [...this.#chunks, chunk].map((each) => each.subarray(-END_BYTES));
    this.#chunks = [Buffer.concat(endings).subarray(-END_BYTES)];
  }

  read(): Buffer | Ends {
    const bytes = Buffer.concat(this.#chunks);
    return this.#head ? { head: new TextDecoder().decode(this.#head), tail: String(bytes) } : bytes;
  }
}
