/** markdown-it's block parser, set up to tell only what kind of block stands on which lines. */
import MarkdownIt, { type StateBlock, type Token } from "markdown-it";

type Visit = (token: Token) => void;

/** The parser drops the rest of a file that nests deeper, so `asMeant` flattens what could. */
const MAX_NESTING = 120;

/** Text is taken from the source, so the parser need not copy it into its tokens. */
class TextlessState extends MarkdownIt.StateBlock {
  override getLines(): string {
    return "";
  }
}

let markdown: InstanceType<typeof MarkdownIt> | undefined;

export function eachToken(source: string, visit: Visit): void {
  markdown ??= blockParser();
  const state = new TextlessState(asMeant(source), markdown, { visit }, []);
  markdown.block.tokenize(state, 0, state.lineMax);
  handOver(state);
}

function blockParser() {
  const parser = new MarkdownIt({ html: true, maxNesting: MAX_NESTING });
  parser.block.ruler.disable("reference");
  parser.block.ruler.before("table", "hand_over", handOver);
  return parser;
}

/**
 * A rule that matches nothing, and passes on the tokens of each outermost block once it is complete.
 * Held to the end, they would take many times the memory of the text.
 */
function handOver({ level, tokens, env }: StateBlock): boolean {
  if (level === 0) tokens.splice(0).forEach(env.visit as Visit);
  return false;
}

/** Only line numbers are taken from the tokens, so the parser can be given the Markdown that was meant. */
function asMeant(source: string): string {
  return (
    source
      .replace(/\r\n?/g, "\n")
      .replace(/(^|\n)([ \t]*)(?:-(?=\[|\*\*)|•)/g, "$1$2- ")
      .replace(/(^|\n)(#{2,6})(?=[^\s#])/g, "$1$2 ")
      .replace(/(\n[ \t]{40})[ \t]+/g, "$1")
      .replace(/(?:[-*+][ \t]{1,4}|\d{1,9}[.)][ \t]{1,4}|>[ \t]{0,4}){8,}/g, "- ")
      // A tag such as <details> would swallow the Markdown that follows it.
      .replace(/<(?!!--|\/?(?:pre|script|style)\b)/g, "_")
  );
}
