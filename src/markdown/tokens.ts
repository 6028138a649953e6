/** markdown-it's block parser, set up to tell only what kind of block stands on which lines. */
import MarkdownIt, { type Token } from "markdown-it";

/** A block that holds only text. Lines are counted from 0, and `stop` is the one after its last. */
export interface Leaf {
  readonly kind: "paragraph" | "heading" | "fence" | "code" | "html" | "table";
  readonly first: number;
  readonly stop: number;
  /** A heading's hashes or the character that underlines it, or a fence's backticks. */
  readonly markup: string;
}

export interface Visitor {
  /** A list is known by its first line. */
  openItem?(line: number, list: number): void;
  closeItem?(first: number, stop: number): void;
  leaf(leaf: Leaf): void;
}

type Parser = InstanceType<typeof MarkdownIt>;
type Lines = [first: number, stop: number];

/** The parser drops the rest of a file that nests deeper, so `asMeant` flattens what could. */
const MAX_NESTING = 120;
const LEAVES = new Map<string, Leaf["kind"]>([
  ["paragraph_open", "paragraph"],
  ["heading_open", "heading"],
  ["fence", "fence"],
  ["code_block", "code"],
  ["html_block", "html"],
]);
/** A line that `mended` may change, with the line break before it. */
const SLIP = /(?:^|\n)(?:[ \t]*(?:-[[*]|•)|#+[^\s#]|[-*+\d.)> \t]{8})[^\n]*/g;

/**
 * Tokens would take many times the memory of the text. So the parser fills in the same one again and again,
 * and each is passed on when the next is asked for.
 */
class VisitingState extends MarkdownIt.StateBlock {
  private readonly token = new MarkdownIt.Token("", "", 0);
  /** The lines of the whole text, and of each list, item and table that is open. The parser fills in where they stop. */
  private readonly open: Lines[] = [[0, this.lineMax]];

  private readonly visitor: Visitor;

  constructor(source: string, parser: Parser, visitor: Visitor) {
    super(source, parser, {}, []);
    this.visitor = visitor;
  }

  override push(type: string, _tag: string, nesting: number): Token {
    this.passOn();
    this.level += nesting;
    this.token.type = type;
    return this.token;
  }

  /** Text is taken from the source, so the parser need not copy it. */
  override getLines(): string {
    return "";
  }

  passOn(): void {
    const { token, open, visitor } = this;
    const lines = token.map as Lines;
    switch (token.type) {
      case "list_item_open":
        visitor.openItem?.(lines[0], (open.at(-1) as Lines)[0]);
        open.push(lines);
        break;
      case "list_item_close": {
        const item = open.pop() as Lines;
        visitor.closeItem?.(item[0], item[1]);
        break;
      }
      case "bullet_list_open":
      case "ordered_list_open":
      case "table_open":
        open.push(lines);
        break;
      case "bullet_list_close":
      case "ordered_list_close":
        open.pop();
        break;
      case "table_close":
        this.passLeaf("table", open.pop() as Lines);
        break;
      default: {
        const kind = LEAVES.get(token.type);
        if (kind) this.passLeaf(kind, lines);
      }
    }
  }

  private passLeaf(kind: Leaf["kind"], lines: Lines): void {
    this.visitor.leaf({ kind, first: lines[0], stop: lines[1], markup: this.token.markup });
  }
}

let parser: Parser | undefined;

export function visitBlocks(source: string, visitor: Visitor): void {
  parser ??= blockParser();
  const state = new VisitingState(asMeant(source), parser, visitor);
  parser.block.tokenize(state, 0, state.lineMax);
  state.passOn();
}

/** Block rules need no more of a parser than this, and the rest is slow to build. */
function blockParser(): Parser {
  const block = new MarkdownIt.ParserBlock();
  block.ruler.disable("reference");
  return { block, options: { html: true, maxNesting: MAX_NESTING } } as Parser;
}

/** Only line numbers are taken from the tokens, so the parser can be given the Markdown that was meant. */
function asMeant(source: string): string {
  return (
    source
      .replace(/\r\n?/g, "\n")
      .replace(SLIP, mended)
      // A tag such as <details> would swallow the Markdown that follows it.
      .replace(/<(?!!--|\/?(?:pre|script|style)\b)/g, "_")
  );
}

/** Puts in the space that people leave out after a bullet or hashes, and makes very deep nesting flat. */
function mended(line: string): string {
  return line
    .replace(/^(\n?[ \t]*)(?:-(?=\[|\*\*)|•)/, "$1- ")
    .replace(/^\n?#{2,6}(?=[^\s#])/, "$& ")
    .replace(/^(\n[ \t]{40})[ \t]+/, "$1")
    .replace(/(?:[-*+][ \t]{1,4}|\d{1,9}[.)][ \t]{1,4}|>[ \t]{0,4}){8,}/g, "- ");
}
