import { parse as parseForPatch, patch } from "@decimalturn/toml-patch";
import { parse, stringify } from "smol-toml";
import { bestEffort } from "../error.ts";
import type { Entry } from "../hosts/setup.ts";
import { type ConfigFormat, valueAt } from "./format.ts";

export const tomlFormat: ConfigFormat = {
  parse: (text) => parse(text, { integersAsBigInt: "asNeeded" }),

  add(text, { path, value }: Entry) {
    const table = stringify(path.reduceRight<unknown>((nested, name) => ({ [name]: nested }), value));
    const separator = text === "" ? "" : text.endsWith("\n") ? "\n" : "\n\n";
    const appended = text + (separator + table).replaceAll("\n", text.includes("\r\n") ? "\r\n" : "\n");
    // A table of its own reads best, but cannot extend a parent that is written inline.
    return bestEffort(() => tomlFormat.parse(appended)) ? appended : patched(text, path, value);
  },

  remove: (text, path) => patched(text, path, undefined),
};

function patched(text: string, path: readonly (string | number)[], value: unknown): string {
  const data: unknown = parseForPatch(text);
  const parent = valueAt(data, path.slice(0, -1)) as Record<string, unknown>;
  const key = String(path.at(-1));
  if (value === undefined) delete parent[key];
  else parent[key] = value;
  return patch(text, data);
}
