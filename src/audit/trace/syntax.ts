// JavaScript and Python are both reduced to these few forms, so that one interpreter serves them.
import type { SyntaxNode } from "@lezer/common";
import type { parser as javascript } from "@lezer/javascript";
import { bestEffort } from "../../error.ts";

export type Expr =
  | { readonly is: "text"; readonly text: string }
  | { readonly is: "name"; readonly name: string }
  /** `effects` are evaluated, and their result (a number, a truth value) holds none of their text. */
  | {
      readonly is: "concat" | "path" | "format" | "either" | "list" | "block" | "effects";
      readonly parts: readonly Expr[];
    }
  | { readonly is: "spread" | "element" | "return"; readonly of: Expr }
  | { readonly is: "member"; readonly of: Expr; readonly key: Expr }
  | { readonly is: "record" | "class"; readonly entries: readonly Entry[] }
  | { readonly is: "branch"; readonly test: Expr; readonly yes: Expr; readonly no: Expr }
  | { readonly is: "equals"; readonly left: Expr; readonly right: Expr; readonly negated: boolean }
  | { readonly is: "assign"; readonly target: Expr; readonly value: Expr; readonly declares: boolean }
  | { readonly is: "function"; readonly params: readonly Param[]; readonly body: () => Expr }
  | { readonly is: "import"; readonly module: Expr; readonly offset: number }
  | Call;

export interface Call {
  readonly is: "call";
  readonly callee: Expr;
  readonly args: readonly Expr[];
  readonly named: readonly Entry[];
  readonly offset: number;
}

/** With no key, the value's own entries are spread in. */
export type Entry = readonly [key: string | undefined, value: Expr];

export interface Param {
  readonly target: Expr;
  readonly fallback?: Expr | undefined;
}

export interface Program {
  readonly body: Expr;
  /** Where the parser first lost its way, if it did. */
  readonly brokenAt: number | undefined;
}

const MAX_RECOVERY = 128 * 1024;

export function program(
  parser: typeof javascript,
  source: string,
  reduce: (node: SyntaxNode) => Expr,
  isHarmless?: (error: SyntaxNode) => boolean,
): Program {
  // Recovering from errors is far slower than parsing, so a long text has to be correct.
  const tree = bestEffort(() => parser.configure({ strict: source.length > MAX_RECOVERY }).parse(source));
  if (!tree) return { body: EMPTY, brokenAt: 0 };
  const body = reduce(tree.topNode);
  for (const cursor = tree.cursor(); cursor.next(); ) {
    if (cursor.type.isError && !isHarmless?.(cursor.node)) return { body, brokenAt: cursor.from };
  }
  return { body, brokenAt: undefined };
}

export const UNREAD: Expr = { is: "effects", parts: [] };
export const EMPTY: Expr = { is: "either", parts: [] };

export const text = (text: string): Expr => ({ is: "text", text });
export const name = (name: string): Expr => ({ is: "name", name });
export const block = (parts: readonly Expr[]): Expr => ({ is: "block", parts });
export const member = (of: Expr, key: string): Expr => ({ is: "member", of, key: text(key) });
export const perhaps = (yes: Expr): Expr => ({ is: "branch", test: UNREAD, yes, no: EMPTY });
export const declare = (target: Expr, value: Expr): Expr => ({ is: "assign", target, value, declares: true });
export const assign = (target: Expr, value: Expr): Expr => ({ is: "assign", target, value, declares: false });

/** A body is reduced when it is first called, since hooks leave most of their libraries unused. */
export function lambda(params: readonly Param[], reduce: () => Expr): Expr {
  let body: Expr | undefined;
  return { is: "function", params, body: () => (body ??= reduce()) };
}

export function childrenOf(node: SyntaxNode | null | undefined): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node?.firstChild; child; child = child.nextSibling) {
    if (!child.type.isSkipped) children.push(child);
  }
  return children;
}

/** The runs of nodes between separators, without brackets. */
export function split(nodes: readonly SyntaxNode[], separator = ","): SyntaxNode[][] {
  const runs: SyntaxNode[][] = [[]];
  for (const node of nodes) {
    if (node.name === separator) runs.push([]);
    else if (!/^[()[\]{};]$/.test(node.name)) runs.at(-1)?.push(node);
  }
  return runs.filter((run) => run.length > 0);
}

/** A string with holes, whose own text lies between `from` and `to`. */
export function interpolated(
  source: string,
  [from, to]: readonly [number, number],
  holes: readonly SyntaxNode[],
  reduce: (hole: SyntaxNode) => Expr,
): Expr {
  const between = (index: number) =>
    text(unescaped(source.slice(holes[index - 1]?.to ?? from, holes[index]?.from ?? to)));
  if (holes.length === 0) return between(0);
  return {
    is: "concat",
    parts: [between(0), ...holes.flatMap((hole, index) => [reduce(hole), between(index + 1)])],
  };
}

const unescaped = (raw: string) => raw.replace(/\\(["'`\\n])/g, (_, char) => (char === "n" ? "\n" : char));
