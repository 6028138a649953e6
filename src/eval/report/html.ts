// One file with no script and no request. Its policy would block both even if an output got past the escaping.
import { html, type Markup } from "../../html.ts";
import type { Analysis } from "../analyze.ts";
import type { Experiment } from "../experiment.ts";
import type { Result } from "../results.ts";
import { charts } from "./charts.ts";
import { caveats, headline, method, verdict } from "./opening.ts";
import { failures, plain, rounds } from "./runs.ts";
import { STYLE } from "./style.ts";
import { detailTables, summaryTables, type Table } from "./tables.ts";

/** A cell with more characters may break anywhere. Were all allowed to, figures would be squeezed apart. */
const LONG_CELL = 24;

export function htmlReport(experiment: Experiment, results: readonly Result[], analysis: Analysis): string {
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${plain(headline(analysis))}</title>
<style>${STYLE}</style>
<main>
<h1>${plain(verdict(analysis))}</h1>
<p>${plain(method(analysis))}</p>
<ul>${caveats(analysis).map((caveat) => html`<li>${plain(caveat)}</li>`)}</ul>
${charts(analysis)}
${summaryTables(analysis).map(table)}
${failures(results)}
${detailTables(analysis).map(table)}
<h2>Outputs side by side</h2>
${rounds(experiment, results, analysis)}
</main>
</html>
`.source;
}

function table({ title, note, head, rows }: Table): Markup {
  const cell = (tag: "th" | "td") => (text: string) =>
    html`<${tag}${text.length > LONG_CELL && html` class="long"`}>${plain(text)}</${tag}>`;
  return html`<h2>${title}</h2><p class="note">${note}</p><div class="scroll"><table>
<thead><tr>${head.map(cell("th"))}</tr></thead>
${rows.map((row) => html`<tr>${row.map(cell("td"))}</tr>`)}</table></div>`;
}
