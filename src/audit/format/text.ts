import picocolors from "picocolors";
import { type Finding, type Flow, type Report, SEVERITIES, type Spot } from "../report.ts";
import { visible } from "./visible.ts";

type Colors = ReturnType<typeof picocolors.createColors>;

const PAINT = { high: "red", medium: "yellow", low: "cyan" } as const;

const place = ({ file, line }: Spot) => visible(`${file}:${line}`);
const count = (number: number, noun: string) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export function formatText({ findings, notAnalysed, filesRead }: Report, coloured: boolean): string {
  const colors = picocolors.createColors(coloured);
  const gaps = notAnalysed.map((gap) => `  ${place(gap)}  ${colors.dim(visible(gap.reason))}`);
  const tally = SEVERITIES.map(
    (severity) => `${findings.filter((each) => each.severity === severity).length} ${severity}`,
  );
  const verdict =
    findings.length > 0 ? `${count(findings.length, "finding")} (${tally.join(", ")})` : "No findings";
  const caveat = gaps.length > 0 ? ` ${count(gaps.length, "part")} not analysed.` : "";
  const blocks = [
    ...grouped(findings).map((group) => describe(group, colors)),
    ...(gaps.length > 0 ? [[colors.bold("Not analysed"), ...gaps]] : []),
    [colors.bold(`${verdict} in ${count(filesRead, "file")}.${caveat}`)],
  ];
  return `${blocks.map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

type Group = [Finding, ...Finding[]];

/** Each flow stands alone. Other findings that have one fix in common are told together. */
function grouped(findings: readonly Finding[]): Group[] {
  const groups = new Map<unknown, Group>();
  for (const finding of findings) {
    const key = finding.flow ?? `${finding.severity} ${finding.rule} ${finding.fix}`;
    if (!groups.get(key)?.push(finding)) groups.set(key, [finding]);
  }
  return [...groups.values()].sort(
    ([a], [b]) =>
      SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || Number(!a.flow) - Number(!b.flow),
  );
}

function describe(group: Group, colors: Colors): string[] {
  const [{ severity, rule, fix, flow }] = group;
  const messages = [...new Set(group.map(({ message }) => message))];
  return [
    `${colors.bold(colors[PAINT[severity]](severity.toUpperCase()))}  ${colors.bold(rule)}`,
    ...group.flatMap((each, index) => [
      `  ${place(each)}`,
      ...(messages.length > 1 || index === group.length - 1 ? wrapped(each.message, "    ") : []),
    ]),
    ...(flow ? ["", ...draw(flow, colors), ""] : []),
    ...wrapped(`Fix: ${fix}`, "    ").map((line) => colors.green(line)),
  ];
}

function wrapped(text: string, indent: string): string[] {
  return Array.from(visible(text).matchAll(/\S.{0,95}(?= |$)|\S+/g), ([line]) => indent + line);
}

function draw({ source, store, sink }: Flow, { dim, bold }: Colors): string[] {
  return [
    `${bold("source")}  ${visible(source.detail)}`,
    `  │     ${dim(place(source))}`,
    `  ▼`,
    `${bold("store")}   ${visible(store.detail)}`,
    `  │     ${dim(place(store))}`,
    `  ▼`,
    `${bold("sink")}    ${visible(sink.detail)}`,
    `        ${dim(place(sink))}`,
    `        ${visible(sink.delivery)}`,
  ].map((line) => `    ${line}`);
}
