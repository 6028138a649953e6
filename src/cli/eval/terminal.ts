import colors from "picocolors";
import type { Analysis } from "../../eval/analyze.ts";
import { clip } from "../../eval/outputs.ts";
import type { Progress } from "../../eval/pipeline.ts";
import { caveats, headline, method, summaryTables, type Table } from "../../eval/report/tables.ts";

/** Names come from a suite and messages from an agent, and neither may drive the terminal. */
const plain = (text: string) => text.replace(/[\s\p{Cc}\p{Cf}]+/gu, " ");

export function progressLine({ done, total, label, summary }: Progress): string {
  return `[${done}/${total}] ${plain(label)}: ${clip(plain(summary), 300)}\n`;
}

function table({ title, head, rows }: Table): string {
  const cells = [head, ...rows].map((row) => row.map(plain));
  const widths = head.map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)));
  const lines = cells.map((row) =>
    `  ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ")}`.trimEnd(),
  );
  return [colors.bold(title), ...lines].join("\n");
}

export function summary(analysis: Analysis, page: string): string {
  const opening = [
    colors.bold(plain(headline(analysis))),
    ...[method(analysis), ...caveats(analysis)].map(plain),
  ];
  return `${[opening.join("\n"), ...summaryTables(analysis).map(table), `Full report: ${page}`].join("\n\n")}\n`;
}
