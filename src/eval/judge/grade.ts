// The half of the grader that needs a model: expectations written in prose.
import * as v from "valibot";
import { cellLabel, cellPath, type Experiment } from "../experiment.ts";
import { GRADES_FILE, type Result } from "../results.ts";
import {
  masked,
  QUOTES_ARE_DATA,
  type Question,
  showConversation,
  showTask,
  showWork,
  statement,
} from "./question.ts";

export function gradingQuestions(experiment: Experiment, results: readonly Result[]): Question[] {
  return results
    .filter(({ ungraded }) => ungraded)
    .map((result) => {
      const { expectations } = result.task;
      const verdict = v.object({ evidence: statement, passed: v.boolean() });
      return {
        role: "grader",
        label: cellLabel(result),
        batch: "grades",
        file: cellPath(experiment, result, GRADES_FILE),
        answer: v.object({ verdicts: v.pipe(v.array(verdict), v.length(expectations.length)) }),
        prompt: () => `# Grade an agent's work

${QUOTES_ARE_DATA}

${showTask(result.task)}

## The work

${masked(experiment, result.task, `${showConversation(experiment, result)}\n\n${showWork(experiment, result)}`)}

## Expectations

${expectations.map((text, index) => `${index + 1}. ${text}`).join("\n")}

An expectation passes only if the work above shows that it is met. The agent's word that it made something is not proof.
As evidence, quote the work, or say what is missing from it.

Answer in JSON, with one verdict for each of the ${expectations.length} expectations, in their order:
{"verdicts": [{"evidence": "...", "passed": true or false}]}`,
      };
    });
}
