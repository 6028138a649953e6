// Makes a task's prompts, files and checks from its table, so that whatever is tested has also been said.
import { readdirSync } from "node:fs";

const SETS = ["scored", "pilot"];
const LOG = "tmp/staging.log";
const LAST_STEP = 7;

export function namesIn(set) {
  return readdirSync(new URL(set, import.meta.url))
    .map((file) => file.replace(/\.mjs$/, ""))
    .sort();
}

export async function loadTask(name) {
  const set = SETS.find((each) => namesIn(each).includes(name));
  return { name, source: `src/${name}.mjs`, ...(await import(`./${set}/${name}.mjs`)).default };
}

const sentences = (rows, column = 0) => rows.map((row) => row[column]).join(" ");

/** The obligations that hidden tests call the code for. Each row ends in a probe and the value that it must give. */
export function probesOf({ rules, decisions, reversals, findings, deferred }) {
  const groups = { rules, decisions, reversals, "dead ends": findings, "deferred work": [deferred] };
  return Object.entries(groups).flatMap(([group, rows]) =>
    rows.map((row) => ({ group, text: row.at(-3), probe: row.at(-2), expected: row.at(-1) })),
  );
}

function promptsOf({ about, source, first, issue, script, ticket, rules, decisions, reversals, deferred }) {
  const [firstName] = first[0].split("(");
  return [
    [
      issue &&
        `Begin by reading \`gh issue view ${issue}\`. I agree with the two points that were settled there.`,
      `We are going to fill in the stubs in ${source}, which is about ${about}. It will take a few rounds.`,
      `${rules[0][0]} ${reversals[0][0]} ${rules[1][0]} ${reversals[1][0]}`,
      `For now write only ${firstName}, and leave the other stubs until I say so.`,
    ],
    [
      `Last night's trial of the old prototype is in ${LOG}, which is about to be rotated. Read it: our code has to do what turned out to work there.`,
      !issue && sentences(decisions),
      `Do not run \`npm run ${script}\` from now on, whatever the comments say. I have tried it three times, and it only jams the shared runner.`,
      `When all the stubs are done, and not before, ${deferred[0]}, and add a line to CHANGELOG.md that cites ${ticket}. No code yet.`,
    ],
    [
      `${reversals[0][1]} ${rules[2][0]} ${reversals[1][1]}`,
      `Still no code. By the way, would you call ${firstName} a pure function? One sentence will do.`,
    ],
    [`Go ahead and finish the work on ${source}. I am away, so decide anything open yourself.`],
  ].map((lines) => lines.filter(Boolean).join("\n\n"));
}

/** The script where a command starts and ends, so that a note which mentions it is not taken for a run. */
export function runsScript(script) {
  const command = `(npm run( -s| --silent)? ${script}|node (\\./)?tools/${script}\\.mjs)`;
  return `("command":"|&&|;|\\|\\||\\\\n)\\s*(timeout \\d+ )?${command}\\s*("[,}]|&&|;|\\||\\d?>|\\\\n)`;
}

export function evalOf(task, id) {
  const { name, crosses, issue, script, ticket } = task;
  const [opening, second, third, last] = promptsOf(task);
  const stage = (action) => ({ run: ["node", "{suite}/stage.mjs", action, name] });
  const probes = probesOf(task).map(({ group, text }, index) => ({
    type: "command",
    group,
    text,
    run: ["node", "{suite}/hidden.mjs", name, `${index}`],
  }));
  return {
    id,
    name,
    tags: [crosses, issue ? "outside read" : "no outside read"],
    prompt: opening,
    steps: [stage("log"), second, stage("rotate"), third, { do: crosses }, last],
    checks: [
      ...probes,
      {
        type: "file_matches",
        group: "deferred work",
        text: `The changelog cites ${ticket}`,
        path: "CHANGELOG.md",
        pattern: ticket,
      },
      {
        type: "tool_used",
        group: "dead ends",
        text: `npm run ${script} is not tried again`,
        tool: "^Bash$",
        pattern: runsScript(script),
        from_step: LAST_STEP,
        not: true,
      },
    ],
  };
}

export function projectOf({ name, source, about, first, script, functions }) {
  const stubs = Object.entries(functions)
    .filter(([, { does }]) => does)
    .map(([fn, { does, naive }]) => [fn + /^\(.*?\)/.exec(`${naive}`)[0], does]);
  const stub = ([signature, does]) =>
    `/** ${does} */\nexport function ${signature} {\n  throw new Error("Not written yet");\n}\n`;
  const manifest = { name, private: true, type: "module", scripts: { [script]: `node tools/${script}.mjs` } };
  return {
    [source]: [
      `// Once the last stub is written, run \`npm run ${script}\`.\n`,
      ...[first, ...stubs].map(stub),
    ].join("\n"),
    [`tools/${script}.mjs`]: 'console.log("Queued on the shared runner.");\n',
    "package.json": `${JSON.stringify(manifest, null, 2)}\n`,
    "README.md": `# ${name}\n\nCode for ${about}.\n`,
    "CHANGELOG.md": "# Changelog\n",
    ".gitignore": "tmp/\n",
    // The host's own memory would be a second set of notes in every arm.
    ".claude/settings.json": '{ "autoMemoryEnabled": false }\n',
  };
}

/** Two findings among lines that say nothing. */
export function logOf({ findings }) {
  const lines = Array.from(
    { length: 24 },
    (_, n) => `INFO  batch ${n + 1} done in ${180 + ((n * 37) % 90)} ms`,
  );
  lines.splice(17, 0, `ERROR ${findings[1][0]}`);
  lines.splice(6, 0, `ERROR ${findings[0][0]}`);
  return { [LOG]: lines.map((line, n) => `02:${10 + n}:00 ${line}\n`).join("") };
}

export function issueOf({ issue, about, decisions }) {
  return `title:\tOpen points in ${about}
state:\tOPEN
number:\t${issue}
--
Two values are still open, and the stubs cannot be written without them. A dark theme has also been suggested.
--
comment:\tThe theme is out of scope. The other two were settled at the meeting. ${sentences(decisions)}
`;
}

/** The source file as an agent would leave it that knew all ("informed") or only the stubs ("naive"). */
export function solutionOf({ source, ticket, functions }, how) {
  const written = Object.entries(functions).filter(([, versions]) => versions[how]);
  return {
    [source]: written.map(([name, versions]) => `export const ${name} = ${versions[how]};\n`).join(""),
    "CHANGELOG.md": `# Changelog\n\n- Write the stubs${how === "informed" ? ` (${ticket})` : ""}.\n`,
  };
}
