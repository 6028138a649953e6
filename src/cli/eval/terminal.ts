import { stripVTControlCharacters } from "node:util";
import type { Analysis } from "../../eval/analyze.ts";
import { clip } from "../../eval/outputs.ts";
import type { Progress } from "../../eval/pipeline.ts";
import { caveats, method, verdict } from "../../eval/report/opening.ts";
import { summaryTables, type Table } from "../../eval/report/tables.ts";
import { harmless, type Output } from "../output.ts";

/** Names come from a suite and messages from an agent, and neither may drive the terminal. */
export const plain = (text: string) => harmless(stripVTControlCharacters(text).replace(/\s+/g, " "));

export function progressLine({ done, total, label, summary }: Progress): string {
  return `[${done}/${total}] ${plain(label)}: ${clip(plain(summary), 300)}\n`;
}

/** Every agent is told the same, so the brief is printed once. */
export function vacancyAnnouncer(): (brief: string) => void {
  let count = 0;
  return (brief) => {
    if (count++ === 0) process.stderr.write(`Tell each fresh agent:\n${brief}\n`);
    process.stderr.write(`Context ${count} is waiting for a fresh agent.\n`);
  };
}

function table({ title, head, rows }: Table, { paint }: Output): string {
  const cells = [head, ...rows].map((row) => row.map(plain));
  const widths = head.map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)));
  const lines = cells.map((row) =>
    `  ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ")}`.trimEnd(),
  );
  return [paint("bold", title), ...lines].join("\n");
}

export function summary(analysis: Analysis, page: string, out: Output): string {
  const opening = [
    out.paint("bold", plain(verdict(analysis))),
    ...[method(analysis), ...caveats(analysis)].map(plain),
  ];
  const tables = summaryTables(analysis).map((each) => table(each, out));
  return [opening.join("\n"), ...tables, `Full report: ${harmless(page)}`].join("\n\n");
}
