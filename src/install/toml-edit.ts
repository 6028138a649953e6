import { parse as parseForPatch, patch } from "@decimalturn/toml-patch";
import { parse, stringify } from "smol-toml";
import { bestEffort } from "../error.ts";
import type { Entry } from "../hosts/setup.ts";
import { type ConfigFormat, type Path, valueAt } from "./format.ts";

export const tomlFormat: ConfigFormat = {
  parse: (text) => parse(text, { integersAsBigInt: "asNeeded" }),

  add(text, { path, value }: Entry) {
    const table = stringify(path.reduceRight<unknown>((nested, name) => ({ [name]: nested }), value));
    const separator = text === "" ? "" : text.endsWith("\n") ? "\n" : "\n\n";
    const appended = text + (separator + table).replaceAll("\n", text.includes("\r\n") ? "\r\n" : "\n");
    // A table of its own reads best, but cannot extend a parent that is written inline.
    return bestEffort(() => tomlFormat.parse(appended)) ? appended : patched(text, path, value);
  },

  /** The library would take the comments after a table along with it, so it is only the second choice. */
  remove(text, path) {
    const cut = withoutTable(text, path);
    const isGone = bestEffort(() => valueAt(tomlFormat.parse(cut), path) === undefined);
    return isGone ? cut : patched(text, path, undefined);
  },
};

/** Drops a table and those below it. Its comments stay, since they may be about what follows. */
function withoutTable(text: string, path: Path): string {
  let isInside = false;
  const kept: string[] = [];
  for (const line of text.split(/(?<=\n)/)) {
    const header = /^\s*\[/.test(line) ? bestEffort(() => parse(line)) : undefined;
    if (header !== undefined) isInside = valueAt(header, path) !== undefined;
    if (!isInside || /^\s*(#|$)/.test(line)) kept.push(line);
    else if (header !== undefined && kept.at(-1)?.trim() === "") kept.pop();
  }
  return kept.join("");
}

function patched(text: string, path: Path, value: unknown): string {
  const data: unknown = parseForPatch(text);
  const parent = valueAt(data, path.slice(0, -1)) as Record<string, unknown>;
  const key = String(path.at(-1));
  if (value === undefined) delete parent[key];
  else parent[key] = value;
  return patch(text, data);
}
