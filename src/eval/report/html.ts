// One file with no script and no request. Its policy would block both even if an output got past the escaping.

import { html, type Markup } from "../../html.ts";
import type { Analysis } from "../analyze.ts";
import type { Experiment } from "../experiment.ts";
import { clip } from "../outputs.ts";
import { outputText, passRate, type Result } from "../results.ts";
import { charts } from "./charts.ts";
import { STYLE } from "./style.ts";
import { caveats, detailTables, headline, method, percent, summaryTables, type Table } from "./tables.ts";

const MAX_SHOWN_CHARACTERS = 20_000;
const MAX_SHOWN_FILES = 30;

export function htmlReport(experiment: Experiment, results: readonly Result[], analysis: Analysis): string {
  const rounds = experiment.suite.evals.flatMap((task) => {
    const ofTask = results.filter((result) => result.task === task);
    const runs = [...new Set(ofTask.map(({ run }) => run))];
    return runs.map((run) =>
      round(
        experiment,
        analysis,
        ofTask.filter((result) => result.run === run),
      ),
    );
  });
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${headline(analysis)}</title>
<style>${STYLE}</style>
<main>
<h1>${headline(analysis)}</h1>
<p>${method(analysis)}</p>
<ul>${caveats(analysis).map((caveat) => html`<li>${caveat}</li>`)}</ul>
${charts(analysis)}
${[...summaryTables(analysis), ...detailTables(analysis)].map(table)}
<h2>Outputs side by side</h2>
${rounds}
</main>
</html>
`.source;
}

function table({ title, note, head, rows }: Table): Markup {
  return html`<h2>${title}</h2><p class="note">${note}</p><div class="scroll"><table>
<thead><tr>${head.map((cell) => html`<th>${cell}</th>`)}</tr></thead>
${rows.map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</table></div>`;
}

function round(
  experiment: Experiment,
  { comparisons }: Analysis,
  sides: readonly Result[],
): Markup | undefined {
  if (!sides[0]) return undefined;
  const { task, run } = sides[0];
  const scores = sides.map(({ arm, verdicts }) => `${arm.name} ${percent(passRate(verdicts))}`).join(", ");
  const judgements = comparisons
    .flatMap(({ pairs }) => pairs.filter((pair) => pair.id === task.id && pair.run === run))
    .flatMap((pair) => pair.judgements)
    .map(
      ({ a, b, winner, reason }) =>
        html`<li>Judged blind, A being ${a} and B ${b}: <b>${winner}</b>. ${reason}</li>`,
    );
  return html`<details class="round"><summary><b>${task.name}, run ${run}</b>: ${scores}</summary>
<pre>${task.prompt}</pre><ul>${judgements}</ul>
<div class="sides">${sides.map((result) => side(experiment, result))}</div></details>`;
}

function side(experiment: Experiment, result: Result): Markup {
  const { arm, verdicts, reply, outputs, failure } = result;
  const shown = (title: string, text: string) =>
    html`<details><summary>${title}</summary><pre>${clip(text, MAX_SHOWN_CHARACTERS)}</pre></details>`;
  const verdictItems = verdicts.map(({ passed, text, evidence }) => {
    const word = passed ? "passed" : "failed";
    return html`<li><b class="${word}">${word}</b> ${text}<small>${evidence}</small></li>`;
  });
  const files = outputs
    .slice(0, MAX_SHOWN_FILES)
    .map((output) => shown(`${output.path} (${output.change})`, outputText(experiment, result, output)));
  const more = outputs.length - files.length;
  return html`<section><h3>${arm.name}</h3>${failure && html`<p class="failed">${failure}</p>`}<ul>${verdictItems}</ul>
${shown("Final reply", reply)}${files}${more > 0 && html`<p class="note">${more} more in the run's outputs folder.</p>`}</section>`;
}
