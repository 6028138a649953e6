// The part of report.html that shows single runs: what failed, and each run beside its rivals.
import { stripVTControlCharacters } from "node:util";
import { html, type Markup } from "../../html.ts";
import type { Analysis } from "../analyze.ts";
import { describeTask, describeTurns } from "../conversation.ts";
import type { Experiment } from "../experiment.ts";
import { clip } from "../outputs.ts";
import { outputText, passRate, type Result, readTurns } from "../results.ts";
import { SUBJECT } from "../suite.ts";
import { against, counted, percent } from "./figures.ts";

const MAX_SHOWN_CHARACTERS = 20_000;
const MAX_SHOWN_FILES = 30;

/** Programs colour their output, and a page would show the codes. */
export const plain = stripVTControlCharacters;

const anchorOf = ({ task, arm, run }: Result) => `run-${task.id}-${arm.name}-${run}`;
const missesOf = ({ verdicts }: Result) => verdicts.filter(({ passed }) => !passed);

/** Each failure with a link to its run. Those of other arms are expected, so they start folded. */
export function failures(results: readonly Result[]): Markup | false {
  const failed = results.filter((result) => result.failure || missesOf(result).length > 0);
  const item = (result: Result) => {
    const why = result.failure
      ? html`<span class="failed">The run failed. ${plain(result.failure)}</span>`
      : html`<ul>${missesOf(result).map(({ text }) => html`<li>${plain(text)}</li>`)}</ul>`;
    return html`<li><a href="#${anchorOf(result)}">${plain(result.task.name)}, run ${result.run}</a> ${why}</li>`;
  };
  const lists = [...new Set(results.map(({ arm }) => arm.name))].map((name) => {
    const runs = failed.filter(({ arm }) => arm.name === name);
    const open = name === SUBJECT || runs.some(({ failure }) => failure);
    return (
      runs.length > 0 &&
      html`<details${open && " open"}><summary><b>${name}</b>: ${counted(runs.length, "run")}</summary>
<ul>${runs.map(item)}</ul></details>`
    );
  });
  return failed.length > 0 && html`<section class="failures"><h2>Failures</h2>${lists}</section>`;
}

export function rounds(experiment: Experiment, results: readonly Result[], analysis: Analysis): Markup[] {
  const firsts = results.filter(
    (result) => result === results.find(({ task, run }) => task === result.task && run === result.run),
  );
  return experiment.suite.evals
    .flatMap((task) => firsts.filter((first) => first.task === task))
    .map(({ task, run }) => {
      const sides = results.filter((result) => result.task === task && result.run === run);
      const pairs = analysis.comparisons.flatMap(({ arm, pairs }) =>
        pairs.filter((pair) => pair.id === task.id && pair.run === run).map((pair) => ({ arm, ...pair })),
      );
      const scores = sides.map(
        (side) => `${side.arm.name} ${side.failure ? "failed" : percent(passRate(side.verdicts))}`,
      );
      const judgements = pairs.flatMap((pair) =>
        pair.judgements.map(({ a, b, winner = "tie", reason = "" }) => {
          const choice = { A: a, B: b, tie: "neither" }[winner];
          return html`<li>With ${a} as A and ${b} as B, the judge preferred <b>${choice}</b>. ${plain(reason)}</li>`;
        }),
      );
      return html`<details class="round"><summary><b>${plain(task.name)}, run ${run}</b>: ${scores.join(", ")}
${outcomes(sides, pairs).map((outcome) => html`<small>${outcome}</small>`)}</summary>
<pre>${plain(describeTask(task))}</pre><ul>${judgements}</ul>
<div class="sides">${sides.map((result) => side(experiment, result))}</div></details>`;
    });
}

/** Who won each pair: by the blind comparison if there was one, and otherwise by the assertions. */
function outcomes(
  sides: readonly Result[],
  judged: readonly { arm: string; winner: string; flipped: boolean }[],
) {
  const subject = sides.find(({ arm }) => arm.name === SUBJECT);
  const rateOf = (result?: Result) => (result && !result.ungraded ? passRate(result.verdicts) : undefined);
  const outcome = (rival: Result) => {
    const pair = judged.find(({ arm }) => arm === rival.arm.name);
    if (pair?.flipped) return "a tie, since the judge's choice changed with the order";
    if (pair) return `${pair.winner === "tie" ? "a tie in" : `${pair.winner} won`} the blind comparison`;
    const [ours, theirs] = [rateOf(subject), rateOf(rival)];
    if (ours === undefined || theirs === undefined) return "not decided";
    return `${ours === theirs ? "a tie" : `${ours > theirs ? SUBJECT : rival.arm.name} won`} on assertions`;
  };
  return sides
    .filter((side) => side !== subject)
    .map((rival) => `${against(rival.arm.name)}: ${outcome(rival)}`);
}

function side(experiment: Experiment, result: Result): Markup {
  const { arm, verdicts, reply, outputs, failure, skillLoaded, ungraded } = result;
  const shown = (title: string, text: string) =>
    html`<details><summary>${plain(title)}</summary><pre>${clip(plain(text), MAX_SHOWN_CHARACTERS)}</pre></details>`;
  const verdictItems = verdicts.map(({ passed, text, evidence }) => {
    const word = passed ? "passed" : "failed";
    return html`<li><b class="${word}">${word}</b> ${plain(text)}<small>${!failure && plain(evidence)}</small></li>`;
  });
  const turns = readTurns(experiment, result);
  const files = outputs
    .slice(0, MAX_SHOWN_FILES)
    .map((output) => shown(`${output.path} (${output.change})`, outputText(experiment, result, output)));
  const more = outputs.length - files.length;
  return html`<section id="${anchorOf(result)}"><h3>${arm.name}</h3>
${failure && html`<p class="failed">The run failed. ${plain(failure)}</p>`}
${!failure && skillLoaded === false && html`<p class="note">The skill never loaded.</p>`}
${ungraded && html`<p class="note">Its expectations are not graded yet.</p>`}
<ul>${verdictItems}</ul>
${shown("Final reply", reply)}${turns && shown("Calls and messages", describeTurns(turns))}${files}
${more > 0 && html`<p class="note">${more} more in the run's outputs folder.</p>`}</section>`;
}
