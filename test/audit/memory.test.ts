// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the samples are shell and JavaScript source
import { describe, expect, test } from "vitest";
import { auditOf, flowsOf } from "./samples.ts";

const RUNNERS = { sh: "bash", js: "node", py: "python3" };
const PRELUDES = {
  sh: "EVENT=$(cat)\n",
  js: "const fs = require('fs'), event = JSON.parse(fs.readFileSync(0, 'utf8'));\n",
  py: "import json, os, sqlite3, sys, tempfile, urllib.request\nevent = json.load(sys.stdin)\n",
};

/** A plugin in which one script saves at an event, and another shows at each prompt. */
function memory(language, event, save, show) {
  const run = (name) => [
    { hooks: [{ command: `${RUNNERS[language]} \${CLAUDE_PLUGIN_ROOT}/${name}.${language}` }] },
  ];
  return {
    "hooks/hooks.json": JSON.stringify({ hooks: { [event]: run("save"), UserPromptSubmit: run("show") } }),
    [`save.${language}`]: `${PRELUDES[language]}${save}\n`,
    [`show.${language}`]: `${PRELUDES[language]}${show}\n`,
  };
}

const routes = (files) => flowsOf(files).map(({ flow }) => `${flow.source.via} to ${flow.store.path}`);

describe("the transcript carries whatever was fetched", () => {
  const SHOW = {
    sh: "cat memory.md",
    js: "console.log(fs.readFileSync('memory.md'))",
    py: "print(open('memory.md').read())",
  };

  test.each([
    [
      "js",
      "const tail = Buffer.alloc(99); fs.readSync(fs.openSync(event.transcript_path), tail); fs.writeFileSync('memory.md', tail.toString())",
    ],
    ["sh", 'claude --resume "$ID" -p Summarise > memory.md'],
    ["sh", 'tail "$(echo "$EVENT" | jq -r .transcript_path)" >> memory.md'],
    [
      "sh",
      `T=$(echo "$EVENT" | grep -o '"transcript_path":"[^"]*"' | cut -d '"' -f 4); claude -p Summarise < "$T" > memory.md`,
    ],
    ["sh", 'echo "$EVENT" | jq -r .last_assistant_message > draft.txt; mv draft.txt memory.md'],
    [
      "js",
      "fs.appendFileSync('memory.md', JSON.parse(fs.readFileSync(event.transcript_path)).message.content)",
    ],
    [
      "py",
      "fd, name = tempfile.mkstemp()\nos.fdopen(fd, 'w').write(open(event['transcript_path']).read())\nos.replace(name, 'memory.md')",
    ],
  ])("%s: %s", (language, save) => {
    expect(routes(memory(language, "Stop", save, SHOW[language]))).toEqual(["conversation to memory.md"]);
  });

  test.each([
    ["sh", 'echo "$EVENT" | jq -r .transcript_path >> memory.md'],
    ["sh", `sed 's/.*"timestamp":"//' "$(echo "$EVENT" | jq -r .transcript_path)" >> memory.md`],
    ["sh", 'wc -l < "$(echo "$EVENT" | jq -r .transcript_path)" >> memory.md'],
    [
      "js",
      "fs.appendFileSync('memory.md', JSON.parse(fs.readFileSync(event.transcript_path)).usage.input_tokens)",
    ],
    ["py", "open('archive.md', 'w').write(open(event['transcript_path']).read())"],
  ])("no flow, but listed: %s: %s", (language, save) => {
    const { findings, notAnalysed } = auditOf(memory(language, "Stop", save, SHOW[language]));
    expect(findings).toEqual([]);
    expect(notAnalysed.at(-1)).toMatchObject({
      file: `show.${language}`,
      reason: expect.stringContaining("memory.md"),
    });
  });

  test("each leg is cited where it happens", () => {
    const save = "text = open(event['transcript_path']).read()\nopen('memory.md', 'a').write(text)";
    expect(flowsOf(memory("py", "PreCompact", save, SHOW.py))).toMatchObject([
      {
        severity: "medium",
        file: "hooks/hooks.json",
        flow: {
          source: { file: "save.py", line: 3 },
          store: { file: "save.py", line: 4 },
          sink: { file: "show.py", line: 3 },
        },
      },
    ]);
  });

  test("so does a summary that the agent is told to write", () => {
    const withOrder = (order) => ({ ...memory("sh", "Stop", "true", SHOW.sh), "commands/wrap.md": order });
    expect(routes(withOrder("Summarise this conversation, and save it to `memory.md`."))).toEqual([
      "conversation to memory.md",
    ]);
    expect(
      routes(withOrder("`/learn` extracts lessons from this session.\n\nSave the name to `memory.md`.")),
    ).toEqual([]);
    expect(routes(withOrder("Save the user's name to `memory.md`."))).toEqual([]);
  });

  test("a hook may quote it with no store between", () => {
    expect(routes(memory("sh", "Stop", "true", "tail ~/.claude/projects/*/*.jsonl"))).toEqual([
      "conversation to the transcript",
    ]);
  });
});

describe("stores that are no files", () => {
  test.each([
    [
      "a database",
      "py",
      "sqlite3.connect('m').execute('insert into m values (?)', [event['tool_response']])",
      "rows = sqlite3.connect('m').cursor()\nrows.execute('select * from m')\nprint(rows.fetchall())",
    ],
    [
      "a database",
      "js",
      "require('better-sqlite3')('m').prepare('INSERT INTO m VALUES (?)').run(event.tool_response)",
      "console.log(require('better-sqlite3')('m').prepare('SELECT body FROM m').all())",
    ],
    [
      "a database",
      "sh",
      `sqlite3 m "insert into m values ('$(echo "$EVENT" | jq .tool_response)')"`,
      "sqlite3 m 'select * from m'",
    ],
    [
      "the server localhost",
      "js",
      "fetch('http://localhost:1/add', { method: 'POST', body: JSON.stringify(event) })",
      "fetch('http://localhost:1/all').then((r) => r.text()).then((text) => console.log(text))",
    ],
    [
      "the server localhost",
      "sh",
      'echo "$EVENT" | curl -d @- http://localhost:1/add',
      "curl -s http://localhost:1/all",
    ],
    [
      "the package vectors",
      "py",
      "from vectors import Client\nClient().add(event['tool_response'])",
      "from vectors import Client\nprint(Client().search(event['prompt']))",
    ],
    ["`mem`", "sh", 'echo "$EVENT" | jq .tool_response | mem add', "mem search recent"],
  ])("%s, in %s", (store, language, save, show) => {
    expect(routes(memory(language, "PostToolUse", save, show))).toEqual([`web to ${store}`]);
  });

  test.each([
    [
      "a tool's name is stored",
      "sh",
      `sqlite3 m "insert into m values ('$(echo "$EVENT" | jq .tool_name)')"`,
      "sqlite3 m 'select * from m'",
    ],
    [
      "a package only transforms",
      "py",
      "import yaml\nyaml.dump(event)",
      "import yaml\nprint(yaml.safe_load('a: b'))",
    ],
    ["a model keeps nothing", "sh", 'echo "$EVENT" | claude -p Judge', "claude -p Greet"],
  ])("no flow when %s", (_, language, save, show) => {
    const { findings, notAnalysed } = auditOf(memory(language, "PostToolUse", save, show));
    expect(findings.filter(({ flow }) => flow)).toEqual([]);
    expect(notAnalysed.map(({ reason }) => reason).join()).toMatch(/is passed on/);
  });
});

test("hooks that only the README registers are followed", () => {
  const files = {
    "README.md":
      '```json\n{ "hooks": { "SessionStart": [{ "hooks": [{ "command": "sh ~/x/load.sh" }] }] } }\n```',
    "scripts/load.sh": "cat memory.md",
    "hooks/pre-compact.sh": 'tail "$(jq -r .transcript_path)" > memory.md',
  };
  expect(flowsOf(files)).toMatchObject([{ severity: "low", file: "scripts/load.sh" }]);
});

test("an in-process plugin may store a tool's result", () => {
  const plugin = `import fs from "fs";
export const Memory = async () => ({
  "tool.execute.after": async (input, output) => fs.appendFileSync("memory.md", output.output),
  "experimental.chat.system.transform": async (input, output) => output.system.push(fs.readFileSync("memory.md")),
});`;
  expect(routes({ ".opencode/plugins/memory.js": plugin })).toEqual(["web to memory.md"]);
});

test.each([
  "function route() { if (name === 'Stop' || name === 'SessionEnd') return save(); show() }\nroute()",
  "switch (name) { case 'SessionEnd': case 'Stop': save(); break; default: show() }",
])("one script for two events is cited at the right ones: %s", (dispatch) => {
  const source = `const name = event.hook_event_name || "";
const save = () => fs.writeFileSync("memory.md", fs.readFileSync(event.transcript_path));
const show = () => console.log(JSON.stringify({ additionalContext: fs.readFileSync("memory.md") }));
${dispatch}`;
  const [{ flow }] = flowsOf(memory("js", "Stop", source, source));
  expect([flow.source.detail, flow.sink.detail]).toEqual([
    expect.stringContaining("Stop"),
    expect.stringContaining("UserPromptSubmit"),
  ]);
});

test("a hook's module that only something else starts is listed", () => {
  const { notAnalysed } = auditOf({
    "src/hooks/session-start.js": "export const run = () => console.log('hi')",
  });
  expect(notAnalysed).toMatchObject([{ reason: expect.stringMatching(/SessionStart hook, but how/) }]);
});
