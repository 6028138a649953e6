// JSON, TOML and YAML as plain data, with a way back to the line of any part.
import { findNodeAtLocation, getNodeValue, type ParseError, parseTree } from "jsonc-parser";
import { parse as parseToml, TomlError } from "smol-toml";
import { isMap, isNode, isSeq, parseDocument } from "yaml";
import { bestEffort } from "../error.ts";
import type { Spot } from "./report.ts";
import type { TextFile } from "./text-file.ts";

export type KeyPath = readonly (string | number)[];

export interface Structured {
  readonly data: Readonly<Record<string, unknown>>;
  /** Where the syntax is first wrong. `data` then holds what could be saved. */
  readonly broken?: Spot | undefined;
  spot(...path: KeyPath): Spot;
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const asRecord = (value: unknown): Record<string, unknown> => (isRecord(value) ? value : {});

/** A string, or the strings of a list. */
export const strings = (value: unknown): string[] =>
  [value].flat().filter((each) => typeof each === "string");

export function readJson(file: TextFile): Structured {
  const [errors, options] = [[] as ParseError[], { allowTrailingComma: true, allowEmptyContent: true }];
  // Nesting deep enough to overflow the stack counts as broken syntax.
  const root = bestEffort(() => parseTree(file.text, errors, options) ?? null);
  return {
    data: asRecord(root && bestEffort(() => getNodeValue(root))),
    broken: errors[0] || root === undefined ? file.spot(errors[0]?.offset ?? 0) : undefined,
    spot(...path) {
      const node = root ? findNodeAtLocation(root, [...path]) : undefined;
      return file.spot((node?.parent?.type === "property" ? node.parent : node)?.offset ?? 0);
    },
  };
}

export function readToml(file: TextFile): Structured {
  // The parser keeps no positions, so each key is sought after the one before it.
  const seek = (from: number, key: KeyPath[number]) =>
    typeof key === "string" ? Math.max(from, file.text.indexOf(key, from + 1)) : from;
  const spot = (...path: KeyPath) => file.spot(path.reduce(seek, 0));
  try {
    return { data: parseToml(file.text), spot };
  } catch (error) {
    return { data: {}, broken: { file: file.path, line: error instanceof TomlError ? error.line : 1 }, spot };
  }
}

export interface FrontMatter extends Structured {
  /** Where the body starts: 0 when there is no front matter. */
  readonly end: number;
  readonly tooLong?: boolean;
}

const MAX_FRONT_MATTER = 64 * 1024;

export function readFrontMatter(file: TextFile): FrontMatter {
  const opening = /^\s*---[ \t]*\n/.exec(file.text)?.[0].length;
  if (opening === undefined) return { data: {}, end: 0, spot: () => file.spot(0) };
  const closing = /^---[ \t]*$/m.exec(file.text.slice(opening));
  const yaml = file.text.slice(opening, closing ? opening + closing.index : undefined);
  const end = closing ? opening + closing.index + 3 : opening;

  if (yaml.length > MAX_FRONT_MATTER) return { data: {}, end, tooLong: true, spot: () => file.spot(0) };
  const whole = readYaml(file, yaml, opening);
  if (!whole.broken && closing) return { ...whole, end };

  // Hosts accept much that YAML does not, so one bad key must not hide the others.
  const entries = [...yaml.matchAll(/^([\w-]+):(.*(?:\n(?![\w-]+:).*)*)/gm)];
  const keys = entries.map(({ 0: text, 1: key = "", 2: raw = "", index }) => {
    const part = readYaml(file, text, opening + index);
    return { key, part, value: part.broken ? raw.trim() : part.data[key] };
  });
  return {
    data: Object.fromEntries(keys.map(({ key, value }) => [key, value])),
    broken: whole.broken ?? file.spot(0),
    spot: (...path) => keys.findLast(({ key }) => key === path[0])?.part.spot(...path) ?? file.spot(0),
    end,
  };
}

function readYaml(file: TextFile, text: string, start: number): Structured {
  const document = parseDocument(text, { prettyErrors: false, logLevel: "silent" });
  const [error] = document.errors;
  // Converting throws on an alias bomb or a missing anchor.
  const data = error ? undefined : bestEffort(() => document.toJS() ?? {});
  return {
    data: asRecord(data),
    broken: isRecord(data) ? undefined : file.spot(start + (error?.pos[0] ?? 0)),
    spot(...path) {
      let [node, offset]: [unknown, number] = [document.contents, 0];
      for (const step of path) {
        const pair = isMap(node) ? node.items.find(({ key }) => String(key) === step) : undefined;
        node = isSeq(node) ? node.items[Number(step)] : pair?.value;
        const marker = pair?.key ?? node;
        if (isNode(marker)) offset = marker.range?.[0] ?? offset;
      }
      return file.spot(start + offset);
    },
  };
}
