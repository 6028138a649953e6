// results-0.1.0.json holds, by path, a project and the records that plankeep 0.1.0 stored for it.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { AGENT, lab } from "./lab.ts";

const files = JSON.parse(readFileSync(new URL("fixtures/results-0.1.0.json", import.meta.url), "utf8"));

test("results of 0.1.0 open, and give the figures that they gave", () => {
  const { run, report, read } = lab([], { files });
  const { arms, tasks, comparisons, differences, missing } = report();
  expect(run(["eval", "report", "out"]).status).toBe(0);

  expect(report()).toMatchObject({ tasks, comparisons, missing });
  expect(report().arms.map(({ scores }) => scores)).toEqual(arms.map(({ scores }) => scores));
  expect(report().differences[0].scores).toEqual(differences[0].scores);
  expect(read("out/report.html")).toContain("Exited with 3. It broke.");
});

test("an experiment of 0.1.0 goes on, and repeats no run", () => {
  const { args, run, calls, log } = lab([], { files });
  const more = ["--command", "node $AGENT $CALLS", "--env", "AGENT,CALLS", "--runs", "2", "--compare"];
  const env = { AGENT, CALLS: log };
  expect(run(args(...more), { env })).toMatchObject({ status: 0 });
  expect(calls().flatMap((call) => call.run ?? [])).toEqual(["2", "2", "2", "2"]);
});
