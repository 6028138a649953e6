import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { scratch } from "../scratch.ts";

export const AGENT = fileURLToPath(new URL("fixtures/agent.mjs", import.meta.url));

export const SKILL =
  "---\nname: be-thorough\ndescription: Helps.\n---\n\n## Method\nTry.\n\n## Extra\nMore.\n";
export const exists = (path) => ({ type: "file_exists", path });

/** A project with a skill and a suite, and a way to evaluate it with the stand-in agent in fixtures/agent.mjs. */
export function lab(evals, { suite = {}, files = {} } = {}) {
  // A suite with nothing to assert is refused.
  const idle = ({ checks, expectations, assertions }) => !(checks ?? expectations ?? assertions);
  const numbered = evals.map((task, index) => ({
    id: index + 1,
    ...(idle(task) && { checks: [exists(".")] }),
    ...task,
  }));
  const project = scratch({
    "skill/SKILL.md": SKILL,
    "evals.json": JSON.stringify({ evals: numbered, ...suite }),
    ...files,
  });
  const log = join(project.base, "calls");
  project.env.TMPDIR = join(project.base, "tmp");
  mkdirSync(project.env.TMPDIR);
  /** The usual arguments, less the options that `more` gives. */
  const argsFor = (runner, more) => {
    const usual = Object.entries({ "--skill": "skill", "--runs": "1", "--out": "out", ...runner });
    return ["eval", "run", "evals.json", ...usual.filter(([flag]) => !more.includes(flag)).flat(), ...more];
  };
  const args = (...more) => argsFor({ "--runner": "command", "--command": `node "${AGENT}" "${log}"` }, more);
  const json = (name) => JSON.parse(project.read(name));
  return {
    ...project,
    args,
    log,
    json,
    evaluate: (...more) => project.run(args(...more)),
    handOff: (...more) => project.run(argsFor({ "--runner": "handoff" }, more)),
    report: (out = "out") => json(`${out}/report.json`),
    signal: (name) => writeFileSync(`${log}.${name}`, ""),
    /** Each start of the agent, with its prompt and environment. */
    calls: () =>
      existsSync(log)
        ? readFileSync(log, "utf8")
            .split("\n")
            .filter(Boolean)
            .map((line) => JSON.parse(line))
        : [],
  };
}

export const passRates = ({ arms }) =>
  Object.fromEntries(arms.map(({ arm, scores }) => [arm, scores[0].passRate]));

/** What a prompt file tells its agent. */
export function readPrompt(file) {
  const text = readFileSync(file, "utf8");
  return {
    text,
    work: /working folder is (.*)/.exec(text)?.[1],
    reply: / into (.*reply\.md)/.exec(text)?.[1],
  };
}

export const lines = (text) => text.split("\n").filter(Boolean);
