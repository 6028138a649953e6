/** Between Markdown and plain text, within one line. */

const CODE_SPAN = /(?<![`\\])(`[^`]+`|`` `[^` ]+` ``)(?!`)/;
const ENTITIES: Record<string, string> = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&nbsp;": " " };
const TAG = /<[a-z/?]/i;
const STRIKE = /(`[^`]+`)|~~/g;
const BOLD = /(?<![\w/*\\])\*\*(?![\s/])((?:`[^`]+`|[^*`])+)(?<![\s/\\])\*\*/g;
const EMPHASIS = /(`[^`]+`)|(?<![^\s(])([*_])(?![\s*_./])([^*_`]+)(?<![\s/\\])\2(?![^\s.,;:!?)])/g;

/** What a line says, without comments, emphasis or strike-through. */
export function plainText(markdown: string): string {
  if (!/[*~<&_\\]/.test(markdown)) return oneLine(markdown);
  let bare = blankComments(markdown);
  if (bare.includes("~~")) bare = bare.replace(STRIKE, "$1");
  if (bare.includes("**")) bare = bare.replace(BOLD, "$1");
  if (/(?:^|[\s(])[*_]/.test(bare)) bare = bare.replace(EMPHASIS, "$1$3");
  return oneLine(/[<&\\]/.test(bare) ? mapParts(bare, unescaped, unshielded) : bare);
}

/** Puts spaces where comments were, so that offsets still hold. One at the end is dropped. */
export function blankComments(markdown: string): string {
  if (!markdown.includes("<!--")) return markdown;
  const blank = (comment: string, code?: string) =>
    code ?? (comment.endsWith("-->") ? " ".repeat(comment.length) : comment);
  return markdown.replace(/(`[^`]+`)|<!--.*?(?:-->|$)/gs, blank).trimEnd();
}

export function oneLine(text: string): string {
  // Lone spaces are not matched, which spares nearly every line a copy.
  return text.replace(/[\s\u0085]{2,}|[^\S ]|\u0085/g, " ").trim();
}

/**
 * A user's text as Markdown that stays text: no tag, comment or image, and nothing that starts a block.
 * It escapes no more than it takes for `read` to give the same text back.
 */
export function asMarkdown(raw: string, read: (markdown: string) => string | undefined = plainText): string {
  const text = oneLine(raw);
  const escaping = (special: RegExp) => text.replace(special, encode);
  const shielded = (part: string) =>
    part
      .split(" ")
      .map((word) =>
        TAG.test(word) && !word.includes("`")
          ? asCode(word)
          : word.replace(/&(?=#?\w+;)|<(?=[a-z/!?])|!(?=\[)|\\(?=[|*_])/gi, encode),
      )
      .join(" ");
  const plain = mapParts(text, shielded, (code) => (unshielded(code) === code ? code : asCode(code)));
  const attempts = [
    () => plain,
    () => mapParts(plain, (part) => part.replace(/[*_]/g, "\\$&")),
    () => escaping(/[&<!\\*_~`([]/g),
    () => escaping(/[^\p{L}\p{N} ,.'"/]|,$/gu),
  ];
  for (const attempt of attempts) {
    const markdown = attempt()
      .replace(/^(?:[#>|•]|[-+*=_](?=[-+*=_ ]|$)|-(?=\[)|`(?=``)|~(?=~~)|\[(?=[^\]]*\]:))/, encode)
      .replace(/(?<=^\d{1,9})[.)](?= |$)|[\p{Cc}\ufffd]|#$/gu, encode);
    // Even in a code span: a stray backtick elsewhere on the line could turn it into a comment.
    if (markdown.includes("<!--")) continue;
    // Text may also open with something that means more to its reader, such as a number.
    const fitting = [markdown, markdown.replace(/^[^&`\\]/u, encode)].find((each) => read(each) === text);
    if (fitting !== undefined) return fitting;
  }
  return escaping(/[^ ]/gu);
}

/** A code span that holds any command, backticks included. */
export function asCode(command: string): string {
  const fence = fenceFor(command, 1);
  return fence.length > 1 ? `${fence} ${command} ${fence}` : `${fence}${command}${fence}`;
}

export function asRow(cells: readonly string[]): string {
  return `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
}

/** A run of backticks that is longer than any in the text. */
export function fenceFor(text: string, shortest: number): string {
  const runs = text.match(/`+/g) ?? [];
  return "`".repeat(runs.reduce((length, run) => Math.max(length, run.length + 1), shortest));
}

/** A word such as Promise<User> is written in a code span, where it renders and where `grep` finds it. */
function unshielded(code: string): string {
  const word = code.startsWith("``") ? code.slice(3, -3) : code.slice(1, -1);
  return TAG.test(word) && !word.includes(" ") ? word : code;
}

function mapParts(text: string, prose: (part: string) => string, code = (part: string) => part): string {
  return text
    .split(CODE_SPAN)
    .map((part, index) => (index % 2 ? code(part) : prose(part)))
    .join("");
}

function encode(character: string): string {
  return character === "<" ? "&lt;" : character === "&" ? "&amp;" : `&#${character.codePointAt(0)};`;
}

function unescaped(text: string): string {
  return text.replace(/&(?:[a-z]{2,4}|#\d{1,7});|\\[|*_]/g, decode);
}

function decode(entity: string): string {
  if (entity[0] === "\\") return entity.slice(1);
  const code = Number(entity.slice(2, -1));
  return entity[1] === "#" && code <= 0x10ffff ? String.fromCodePoint(code) : (ENTITIES[entity] ?? entity);
}
