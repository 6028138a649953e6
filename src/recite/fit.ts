/** A titled list, the most useful line first. */
export interface Part {
  readonly title: string;
  readonly count: number;
  line(index: number): string;
  /** Where the lines that do not fit can be found. */
  readonly rest: string;
  /** There are further lines, which were not even counted. */
  readonly more?: boolean;
}

/** The parts take turns to add a line, so that a long one cannot crowd out another. Each says what it left out. */
export function fitParts(parts: readonly Part[], maxBytes: number): string[] {
  const lists = parts.filter(({ count }) => count > 0).map((part) => ({ part, lines: [] as string[] }));
  const render = () =>
    lists.flatMap(({ part: { title, count, rest, more }, lines }) => {
      const leftOut = more ? "older ones" : count > lines.length && `${count - lines.length} more`;
      return [`\n${title}:`, ...lines, ...(leftOut ? [`Left out: ${leftOut}, in ${rest}`] : [])];
    });
  const fits = () => Buffer.byteLength(render().join("\n")) < maxBytes - 1;
  for (let growing = lists; growing.length > 0; ) {
    growing = growing.filter(({ part, lines }) => {
      if (lines.length === part.count) return false;
      lines.push(`- ${part.line(lines.length)}`);
      if (fits()) return true;
      lines.pop();
      return false;
    });
  }
  return render();
}
