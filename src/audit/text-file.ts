import type { Spot } from "./report.ts";

export class TextFile {
  readonly text: string;
  #lineStarts: number[] | undefined;

  constructor(
    readonly path: string,
    text: string,
  ) {
    this.text = text.replace(/\r\n?/g, "\n");
  }

  spot(offset: number): Spot {
    this.#lineStarts ??= [0, ...Array.from(this.text.matchAll(/\n/g), ({ index }) => index + 1)];
    let [low, high] = [0, this.#lineStarts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.#lineStarts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return { file: this.path, line: low + 1 };
  }
}
