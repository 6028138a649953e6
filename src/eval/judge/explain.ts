// The analyzer's model: once a pair is decided it sees the arms and the skill, and says why and what to change.
import { existsSync } from "node:fs";
import * as v from "valibot";
import { bestEffort } from "../../error.ts";
import { cellLabel, cellPath, type Experiment, readRecord } from "../experiment.ts";
import { skillText } from "../inputs.ts";
import { clip } from "../outputs.ts";
import type { Judged, Result } from "../results.ts";
import type { Pair } from "./compare.ts";
import {
  QUOTES_ARE_DATA,
  type Question,
  quoted,
  showConversation,
  showTask,
  showWork,
  statement,
} from "./question.ts";

const answer = v.object({ why: statement, changes: v.array(statement) });

export type Explanation = v.InferOutput<typeof answer>;

const fileOf = (experiment: Experiment, { rival }: Pair) => cellPath(experiment, rival, "explained.json");

export function readExplanation(experiment: Experiment, pair: Pair): Judged<Explanation> | undefined {
  return readRecord(fileOf(experiment, pair));
}

function showArm(experiment: Experiment, role: string, result: Result): string {
  const { skill, plugin, name } = result.arm;
  // Merged results can be explained on a machine that does not have the skill.
  const text = skill && (bestEffort(() => skillText(skill.dir, skill.omitSections)) ?? "[not available]");
  const verdicts = result.verdicts.map(({ passed, text }) => `${passed ? "passed" : "FAILED"}: ${text}`);
  return [
    `## The ${role}: ${name}`,
    text ? quoted("Its skill:", clip(text, 20_000)) : `It had ${plugin ? "a plugin" : "no skill"}.`,
    quoted("Its grades:", verdicts.join("\n")),
    showConversation(experiment, result),
    showWork(experiment, result),
  ].join("\n\n");
}

export function explanationQuestions(experiment: Experiment, pairs: readonly Pair[]): Question[] {
  return pairs.flatMap((pair): Question[] => {
    const { subject, rival, winner, showings } = pair;
    const file = fileOf(experiment, pair);
    if (!winner || winner === "tie" || showings.length === 0 || existsSync(file)) return [];
    const reasons = showings.map(({ a, b, judged }) =>
      quoted(`The judge, with ${a.arm.name} as A and ${b.arm.name} as B:`, judged?.answer.reason ?? ""),
    );
    const prompt = () => `# Explain the result of a blind comparison

${QUOTES_ARE_DATA}

${showTask(rival.task)}

${reasons.join("\n\n")}

${showArm(experiment, "winner", winner)}

${showArm(experiment, "loser", winner === subject ? rival : subject)}

## Your analysis

Say why the winner won, and whether an instruction in a skill caused that or it looks like chance. Then list up to three
changes to the skill of ${subject.arm.name} that would help on other tasks too. List none if this pair suggests none.

Answer in JSON: {"why": "two or three sentences", "changes": ["..."]}`;
    return [{ role: "analyzer", label: cellLabel(rival), batch: "explanations", file, answer, prompt }];
  });
}
