// JavaScript and Python are both reduced to these few forms, so that one interpreter serves them.
import { literal, type Value } from "./value.ts";

export type Expr =
  | { readonly is: "text"; readonly value: Value }
  | { readonly is: "name"; readonly name: string }
  /** `effects` are evaluated, and their result (a number, a truth value) holds none of their text. */
  | {
      readonly is: "concat" | "path" | "either" | "list" | "block" | "effects";
      readonly parts: readonly Expr[];
    }
  | { readonly is: "spread" | "element" | "return"; readonly of: Expr }
  | { readonly is: "member"; readonly of: Expr; readonly key: Expr }
  | { readonly is: "record"; readonly entries: readonly Entry[] }
  | { readonly is: "class"; readonly base: Expr; readonly entries: readonly Entry[] }
  | { readonly is: "branch"; readonly test: Expr; readonly yes: Expr; readonly no: Expr }
  | { readonly is: "equals"; readonly left: Expr; readonly right: Expr; readonly negated: boolean }
  | { readonly is: "assign"; readonly target: Expr; readonly value: Expr; readonly declares: boolean }
  /** A name whose value is worked out when it is first used, so that an unused import is never parsed. */
  | { readonly is: "defer"; readonly name: string; readonly value: Expr }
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

export const UNREAD: Expr = { is: "effects", parts: [] };
export const EMPTY: Expr = { is: "either", parts: [] };

export const text = (text: string): Expr => ({ is: "text", value: literal(text) });
export const name = (name: string): Expr => ({ is: "name", name });
export const block = (parts: readonly Expr[]): Expr => ({ is: "block", parts });
export const member = (of: Expr, key: string): Expr => ({ is: "member", of, key: text(key) });
export const branch = (test: Expr, yes: Expr, no: Expr = EMPTY): Expr => ({ is: "branch", test, yes, no });
export const perhaps = (yes: Expr): Expr => branch(UNREAD, yes);
export const declare = (target: Expr, value: Expr): Expr => ({ is: "assign", target, value, declares: true });
export const assign = (target: Expr, value: Expr): Expr => ({ is: "assign", target, value, declares: false });

export function nameOf(expr: Expr): string {
  if (expr.is === "member") return nameOf(expr.key);
  return expr.is === "name" ? expr.name : expr.is === "text" ? expr.value.texts.join() : "";
}
export const isArguments = (expr: Expr): boolean => /^(argv|args|flags)$/i.test(nameOf(expr));
export function among(left: Expr, of: Expr): Expr {
  return { is: "equals", left, right: { is: "element", of }, negated: false };
}

/** A body is reduced when it is first called, since hooks leave most of their libraries unused. */
export function lambda(params: readonly Param[], reduce: () => Expr): Expr {
  let body: Expr | undefined;
  return { is: "function", params, body: () => (body ??= reduce()) };
}
