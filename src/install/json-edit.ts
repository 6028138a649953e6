/** Adds and removes JSON values in place. jsonc-parser finds them; its own edits would reflow the neighbours. */
import { createScanner, findNodeAtLocation, type Node, parseTree } from "jsonc-parser";
import type { Entry } from "../hosts/setup.ts";
import { parseJsonc } from "../jsonc.ts";
import type { ConfigFormat, Path } from "./format.ts";

export const jsonFormat: ConfigFormat = { parse: parseJsonc, add, remove: removeAndTidy, replace };

function add(text: string, entry: Entry): string {
  const root = parseTree(text);
  const eol = eolOf(text);
  if (!root) return add(`${text}${/[^\n]$/.test(text) ? eol : ""}{}${eol}`, entry);

  // Everything below the deepest container that exists is new.
  let depth = entry.path.length - (entry.inList ? 0 : 1);
  while (!findNodeAtLocation(root, entry.path.slice(0, depth))) depth -= 1;
  const container = findNodeAtLocation(root, entry.path.slice(0, depth)) ?? root;
  const [key, ...inner] = entry.path.slice(depth);
  const leaf = entry.inList && key !== undefined ? [entry.value] : entry.value;
  const value = inner.reduceRight<unknown>((nested, name) => ({ [name]: nested }), leaf);
  const label = key === undefined ? "" : `${JSON.stringify(key)}: `;

  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  const contentEnd = text.slice(0, close).trimEnd().length;
  const comma = last && commaAfter(text, last) === undefined ? "," : "";
  const head = last
    ? text.slice(0, endOf(last)) + comma + text.slice(endOf(last), contentEnd)
    : text.slice(0, contentEnd);
  if (last && !text.slice(container.offset, close).includes("\n")) {
    return `${head} ${label}${JSON.stringify(value)}${text.slice(contentEnd)}`;
  }
  const step = stepOf(text);
  const outer = indentAt(text, container.offset);
  const indent = last ? indentAt(text, last.offset) : outer + step;
  const lines = `\n${label}${JSON.stringify(value, null, step)}`.replaceAll("\n", eol + indent);
  const gap = text.slice(contentEnd, close);
  return head + lines + (last || gap.includes("\n") ? gap : eol + outer) + text.slice(close);
}

function replace(text: string, path: Path, value: unknown): string {
  const root = parseTree(text);
  const node = root && findNodeAtLocation(root, [...path]);
  if (!node) return text;
  const lines = JSON.stringify(
    value,
    null,
    text.slice(node.offset, endOf(node)).includes("\n") ? stepOf(text) : "",
  );
  const indented = lines.replaceAll("\n", eolOf(text) + indentAt(text, node.offset));
  return text.slice(0, node.offset) + indented + text.slice(endOf(node));
}

/** A container that is left with nothing in it, not even a comment, goes too. */
function removeAndTidy(text: string, path: Path): string {
  const result = remove(text, path);
  const [root, above] = [parseTree(result), path.slice(0, -1)];
  const parent = root && above.length > 0 ? findNodeAtLocation(root, above) : undefined;
  const isBlank = parent && result.slice(parent.offset + 1, endOf(parent) - 1).trim() === "";
  return isBlank ? removeAndTidy(result, above) : result;
}

function remove(text: string, path: Path): string {
  const root = parseTree(text);
  const value = root && findNodeAtLocation(root, [...path]);
  if (!value) return text;
  const node = value.parent?.type === "property" ? value.parent : value;
  const siblings = node.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const comma = commaAfter(text, node) ?? (previous && commaAfter(text, previous));
  const withoutComma = comma === undefined ? text : cut(text, comma, comma + 1);
  const shift = comma !== undefined && comma < node.offset ? 1 : 0;
  const [start, end] = [node.offset - shift, endOf(node) - shift];
  // The line break before it stays if it is all that ends a comment.
  const endsItsLine = /^[ \t]*\r?\n/.test(withoutComma.slice(end));
  const before = withoutComma.slice(0, start);
  return cut(withoutComma, (endsItsLine ? before.trimEnd() : before.replace(/ $/, "")).length, end);
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function eolOf(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

function stepOf(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function cut(text: string, start: number, end: number): string {
  return text.slice(0, start) + text.slice(end);
}
