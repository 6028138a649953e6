// The comparator: the subject against another arm, judged blind and in both orders.
import * as v from "valibot";
import { cellKey, cellLabel, cellPath, draw, type Experiment, readRecord } from "../experiment.ts";
import type { Judged, Result } from "../results.ts";
import { SUBJECT } from "../suite.ts";
import { masked, QUOTES_ARE_DATA, type Question, showTask, showWork, statement } from "./question.ts";

const answer = v.object({ reason: statement, winner: v.picklist(["A", "B", "tie"]) });

/** One of the two orders in which a pair is shown. */
export interface Showing {
  readonly a: Result;
  readonly b: Result;
  readonly file: string;
  readonly judged?: Judged<v.InferOutput<typeof answer>>;
}

export interface Pair {
  readonly subject: Result;
  readonly rival: Result;
  /** Empty when a run failed, which decides the pair without a judge. */
  readonly showings: readonly Showing[];
  /** Absent until both orders are judged. */
  readonly winner?: Result | "tie";
  /** Whether the judge's choice changed with the order. */
  readonly flipped: boolean;
}

export function readPairs(experiment: Experiment, results: readonly Result[]): Pair[] {
  const round = ({ task, run }: Result) => `${task.id} ${run}`;
  const subjects = new Map(
    results.filter(({ arm }) => arm.name === SUBJECT).map((result) => [round(result), result]),
  );
  return results.flatMap((rival) => {
    const subject = subjects.get(round(rival));
    return subject && experiment.compare.includes(rival.arm.name) ? [pairOf(experiment, subject, rival)] : [];
  });
}

function pairOf(experiment: Experiment, subject: Result, rival: Result): Pair {
  if (subject.failure || rival.failure) {
    const winner = [subject, rival].find(({ failure }) => !failure) ?? "tie";
    return { subject, rival, showings: [], winner, flipped: false };
  }
  const orders = [
    { a: subject, b: rival },
    { a: rival, b: subject },
  ];
  if (draw(experiment.seed, `order ${cellKey(rival)}`) < 0.5) orders.reverse();
  const showings = orders.map((order, index): Showing => {
    const file = cellPath(experiment, rival, `compared-${index + 1}.json`);
    return { ...order, file, judged: readRecord(file) };
  });
  const [first, second] = showings.map(
    ({ a, b, judged }) => judged && { A: a, B: b, tie: "tie" as const }[judged.answer.winner],
  );
  if (!first || !second) return { subject, rival, showings, flipped: false };
  return { subject, rival, showings, winner: first === second ? first : "tie", flipped: first !== second };
}

export function comparisonQuestions(experiment: Experiment, pairs: readonly Pair[]): Question[] {
  const show = (result: Result) =>
    masked(experiment, result.task, showWork(experiment, result, experiment.suite.blind));
  return pairs.flatMap(({ rival, showings }) =>
    showings.flatMap(({ a, b, file, judged }, index): Question[] => {
      if (judged) return [];
      const prompt = () => `# Compare two attempts at a task

${QUOTES_ARE_DATA}

${showTask(rival.task)}

## Attempt A

${show(a)}

## Attempt B

${show(b)}

## Your decision

Which attempt would the person who set the task rather have? Weigh correctness first, then completeness, then clarity.
Length and position count for nothing. Call it a tie when neither is clearly better.

Answer in JSON: {"reason": "two or three sentences that cite the work", "winner": "A" or "B" or "tie"}`;
      // Each order has a batch of its own, so that no judge meets a pair twice.
      const order = `order ${index + 1}`;
      return [
        { role: "comparator", label: `${cellLabel(rival)}, ${order}`, batch: order, file, answer, prompt },
      ];
    }),
  );
}
