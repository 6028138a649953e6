/** Between Markdown and plain text, within one line. Code spans pass through untouched both ways. */

const CODE_SPAN = /(?<![`\\])(`[^`]+`)(?!`)/;
const ENTITIES: Record<string, string> = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&nbsp;": " " };

/** What a line says, without comments, bold or strike-through. */
export function plainText(markdown: string): string {
  if (!/[*~<&_\\]/.test(markdown)) return oneLine(markdown);
  const bare = blankComments(markdown)
    .replace(/(`[^`]+`)|~~/g, "$1")
    .replace(/(?<![\w/*])\*\*(?![\s/])((?:`[^`]+`|[^*`])+)(?<![\s/])\*\*/g, "$1");
  return oneLine(outsideCode(bare, (text) => text.replace(/&(?:[a-z]{2,4}|#\d{1,7});|\\\|/g, decode)));
}

/** Puts spaces where comments were, so that offsets still hold. One at the end is dropped. */
export function blankComments(markdown: string): string {
  if (!markdown.includes("<!--")) return markdown;
  const blank = (comment: string, code?: string) => code ?? " ".repeat(comment.length);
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
  const attempts = [
    () => outsideCode(text, (part) => part.replace(/&(?=#?\w+;)|<(?=[a-z/!?])|!(?=\[)|\\(?=\|)/gi, encode)),
    () => escaping(/[&<!\\*~`([]/g),
    () => escaping(/[^\p{L}\p{N} ,.'"/]|,$/gu),
  ];
  for (const attempt of attempts) {
    const markdown = attempt()
      .replace(/^(?:[#>|•]|[-+*=_](?=[-+*=_ ]|$)|-(?=\[)|`(?=``)|~(?=~~)|\[(?=[^\]]*\]:))/, encode)
      .replace(/(?<=^\d{1,9})[.)](?= |$)|\p{Cc}|#$/gu, encode);
    // Even in a code span: a stray backtick elsewhere on the line could turn it into a comment.
    if (!markdown.includes("<!--") && read(markdown) === text) return markdown;
  }
  return escaping(/[^ ]/gu);
}

/** A code span that holds any command, backticks included. */
export function asCode(command: string): string {
  const fence = fenceFor(command, 1);
  return fence.length > 1 ? `${fence} ${command} ${fence}` : `${fence}${command}${fence}`;
}

/** A run of backticks that is longer than any in the text. */
export function fenceFor(text: string, shortest: number): string {
  const runs = text.match(/`+/g) ?? [];
  return "`".repeat(runs.reduce((length, run) => Math.max(length, run.length + 1), shortest));
}

function outsideCode(text: string, change: (part: string) => string): string {
  return text
    .split(CODE_SPAN)
    .map((part, index) => (index % 2 ? part : change(part)))
    .join("");
}

function encode(character: string): string {
  return character === "<" ? "&lt;" : character === "&" ? "&amp;" : `&#${character.codePointAt(0)};`;
}

function decode(entity: string): string {
  if (entity === "\\|") return "|";
  const code = Number(entity.slice(2, -1));
  return entity[1] === "#" && code <= 0x10ffff ? String.fromCodePoint(code) : (ENTITIES[entity] ?? entity);
}
