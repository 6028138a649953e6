/** Whether a text fits a pattern in which `*` is the only special character. */
export function globMatches(glob: string, text: string): boolean {
  const [head = "", ...rest] = glob.split("*");
  const tail = rest.pop();
  if (tail === undefined) return glob === text;
  if (!text.startsWith(head)) return false;
  let position = head.length;
  for (const piece of rest) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.length - tail.length >= position && text.endsWith(tail);
}

/** The parts of a path from the file's name upwards, without those that say nothing about where it is. */
export function upwards(path: string): string[] {
  const parts: string[] = [];
  for (const part of path.split(/[/\\]/)) {
    if (part === "..") parts.pop();
    else if (part !== "" && part !== "." && part !== "~") parts.push(part);
  }
  return parts.reverse();
}

/** Whether a part of a path is more than a wildcard with an extension. */
export const isSpecific = (part: string): boolean => /[\p{L}\p{N}]/u.test(part.replace(/(?<=.)\.\w+$/, ""));

/**
 * Whether two path patterns may name one file. They are compared from the end, because each may start
 * anywhere, and must agree on some real name: `*.md` alone is not every Markdown file.
 */
export function samePath(one: string, other: string): boolean {
  if (!endAlike(one, other)) return false;
  const [first, second] = [upwards(one), upwards(other)];
  let agreed = false;
  for (const [index, a] of first.entries()) {
    const b = second[index];
    if (b === undefined) break;
    if (!globMatches(a, b) && !globMatches(b, a)) return false;
    if (isSpecific(a) && isSpecific(b)) agreed = true;
    // Above a name that agrees, a wildcard may stand for any number of folders.
    else if (agreed) break;
    // A wildcard may stand for the file or for one folder, but not for both.
    else if (index > 0 && isSpecific(a) !== isSpecific(b)) return false;
  }
  return agreed;
}

/** A quick test that rules out nearly every pair: the file names agree back to the last wildcard. */
function endAlike(one: string, other: string): boolean {
  for (let back = 1; back <= Math.min(one.length, other.length); back++) {
    const [a, b] = [one.charAt(one.length - back), other.charAt(other.length - back)];
    if ("*/\\".includes(a) || "*/\\".includes(b)) return true;
    if (a !== b) return false;
  }
  return true;
}

/** A page of text, as opposed to settings or state, of which a hook mostly prints a flag or a number. */
export const isPage = (path: string): boolean => /(\.mdx?|\.txt|\/\*)$/.test(path);
