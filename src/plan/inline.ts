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

/** Puts spaces where comments were, so that offsets still hold. */
export function blankComments(markdown: string): string {
  if (!markdown.includes("<!--")) return markdown;
  return markdown.replace(
    /(`[^`]+`)|<!--.*?(?:-->|$)/gs,
    (comment, code) => code ?? " ".repeat(comment.length),
  );
}

export function oneLine(text: string): string {
  return text.replace(/[\s\u0085]+/g, " ").trim();
}

/**
 * A user's text as Markdown that stays text: no tag, comment or image, and nothing that starts a block.
 * It escapes no more than it takes for `read` to give the same text back.
 */
export function asMarkdown(raw: string, read: (markdown: string) => string | undefined = plainText): string {
  const text = oneLine(raw);
  const inert = outsideCode(text, (part) =>
    part.replace(/&(?=#?\w+;)|<(?=[a-z/!?])|!(?=\[)|\\(?=\|)/gi, encode),
  )
    .replace(/^(?:[#>|]|[-+*=_](?=[-+*=_ ]|$)|-(?=\[)|•|`(?=``)|~(?=~~)|\[(?=[^\]]*\]:))/, encode)
    .replace(/(?<=^\d{1,9})[.)](?= |$)/, encode);
  if (read(inert) === text) return inert;
  const unmarked = text.replace(/[^\p{L}\p{N} ,.'"/]/gu, encode);
  return read(unmarked) === text ? unmarked : text.replace(/[^ ]/gu, encode);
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
