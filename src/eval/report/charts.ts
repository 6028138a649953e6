import { html, type Markup } from "../../html.ts";
import type { Analysis } from "../analyze.ts";
import type { PairedDifference } from "../statistics.ts";
import { SUBJECT } from "../suite.ts";
import { against, percent, points } from "./figures.ts";

interface Row {
  readonly group: string;
  readonly arm: string;
  readonly shapes: Markup;
  readonly value: string;
}

const across = (share: number) => `${(share * 100).toFixed(1)}%`;

function chart(title: string, note: string, rows: readonly Row[]): Markup | false {
  const groups = [...new Set(rows.map(({ group }) => group))];
  const plot = ({ arm, shapes, value }: Row) =>
    html`<span>${arm}</span><svg aria-hidden="true">${shapes}</svg><b>${value}</b>`;
  const plots = groups.map(
    (group) =>
      html`<h3>${group}</h3><div class="plot">${rows.filter((row) => row.group === group).map(plot)}</div>`,
  );
  return (
    rows.length > 0 &&
    html`<figure><figcaption><h2>${title}</h2><p class="note">${note}</p></figcaption>${plots}</figure>`
  );
}

function whisker({ mean, interval }: PairedDifference): Markup {
  const at = (difference: number) => across((difference + 1) / 2);
  const line = interval && html`<line x1="${at(interval[0])}" x2="${at(interval[1])}" y1="50%" y2="50%"/>`;
  return html`<line class="zero" x1="50%" x2="50%" y2="100%"/>${line}<circle cx="${at(mean)}" cy="50%" r="5"/>`;
}

export function charts({ arms, differences }: Analysis): Markup {
  const rates = arms.flatMap(({ arm, scores }) =>
    scores.flatMap(({ group, passRate }) => {
      if (passRate === undefined) return [];
      const shapes = html`<rect class="${arm === SUBJECT && "subject"}" width="${across(passRate)}" height="100%"/>`;
      return [{ group, arm, shapes, value: percent(passRate) }];
    }),
  );
  const gains = differences.flatMap(({ arm, scores }) =>
    scores.flatMap(({ group, difference }) =>
      difference
        ? [{ group, arm: against(arm), shapes: whisker(difference), value: points(difference.mean) }]
        : [],
    ),
  );
  return html`<div class="charts">${[
    chart("Pass rate", "From 0 to 100%.", rates),
    chart(`Gain of ${SUBJECT} over each arm`, "From -100 to +100 points, with 95% intervals.", gains),
  ]}</div>`;
}
