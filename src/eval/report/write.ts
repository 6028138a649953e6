import { join } from "node:path";
import { type Analysis, analyze } from "../analyze.ts";
import { type Experiment, FORMAT, toJson } from "../experiment.ts";
import { writeFile } from "../outputs.ts";
import { readResults } from "../results.ts";
import { htmlReport } from "./html.ts";
import { junitReport } from "./junit.ts";
import { markdownReport } from "./markdown.ts";
import { verdict } from "./opening.ts";
import { writeSkillCreatorFiles } from "./skill-creator.ts";

export const HTML_REPORT = "report.html";

export const jsonReport = (analysis: Analysis) => ({
  format: FORMAT,
  verdict: verdict(analysis),
  ...analysis,
});

/** Writes every report afresh from the stored results. */
export function writeReports(experiment: Experiment): Analysis {
  const results = readResults(experiment);
  const analysis = analyze(experiment, results);
  const reports = {
    "report.json": toJson(jsonReport(analysis)),
    "report.md": markdownReport(analysis),
    [HTML_REPORT]: htmlReport(experiment, results, analysis),
    "junit.xml": junitReport(experiment, results),
  };
  for (const [name, content] of Object.entries(reports)) writeFile(join(experiment.dir, name), content);
  writeSkillCreatorFiles(experiment, results, analysis);
  return analysis;
}
