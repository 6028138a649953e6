import { stripVTControlCharacters } from "node:util";
import type { Analysis } from "../analyze.ts";
import { caveats, headline, method, verdict } from "./opening.ts";
import { detailTables, summaryTables, type Table } from "./tables.ts";

/** An underscore inside a word is no markup, and arms' names read better without a backslash. */
const MARKUP = /[\\`*[\]<>|&~$!#@]|(?<![a-z0-9])_|_(?![a-z0-9])|:(?=\/\/)|(?<=www)\./gi;

const escaped = (text: string) =>
  stripVTControlCharacters(text)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replace(MARKUP, "\\$&");

function table({ title, note = "", head, rows }: Table): string {
  const line = (cells: readonly string[]) => `| ${cells.map(escaped).join(" | ")} |`;
  const lines = [line(head), line(head.map(() => "---")), ...rows.map(line)];
  return `## ${escaped(title)}\n\n${escaped(note)}\n\n${lines.join("\n")}`;
}

export function markdownReport(analysis: Analysis): string {
  const blocks = [
    `# ${escaped(headline(analysis))}`,
    `**${escaped(verdict(analysis))}**`,
    escaped(method(analysis)),
    caveats(analysis)
      .map((caveat) => `- ${escaped(caveat)}`)
      .join("\n"),
    ...[...summaryTables(analysis), ...detailTables(analysis)].map(table),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
