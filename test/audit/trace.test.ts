// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the samples are shell and JavaScript source
import { describe, expect, test } from "vitest";
import { auditOf, flowsOf, hooksJson, plugin } from "./samples.ts";

const RUNNERS = { sh: "bash", js: "node", mjs: "node", ts: "npx tsx", py: "uv run" };

function scripted(extension, source, files = {}) {
  const path = `hooks/recite.${extension}`;
  return plugin(`${RUNNERS[extension]} "\${CLAUDE_PLUGIN_ROOT}/${path}" prompt`, {
    [path]: source,
    ...files,
  });
}

/** How `notes.md` leaves the hook. A sample must be understood in full, so a gap fails the test. */
function channelOf(files) {
  const { findings, notAnalysed } = auditOf(files);
  expect(notAnalysed.filter(({ reason }) => !/^Text from (a|other|footnotes)\.md/.test(reason))).toEqual([]);
  const sink = findings.find(({ flow }) => flow)?.flow.sink;
  return sink ? /plain|context|reason/.exec(sink.detail)?.[0] : "none";
}

describe("shell", () => {
  test.each([
    ["plain", "cat notes.md 2>/dev/null | head -30 || true"],
    ["plain", 'tail -n "$LINES" "$CLAUDE_PROJECT_DIR/notes.md"'],
    ["plain", "sed -n '1,20p' notes.md"],
    ["plain", "awk -v n=3 'NR<n' ./notes.md"],
    ["plain", "grep -A 3 Goal notes.md"],
    ["plain", 'F="${NOTES:-notes.md}"; [ -f "$F" ] && echo "Notes: $(<"$F")"'],
    ["plain", 'while IFS= read -r line; do echo "$line"; done < notes.md'],
    ["plain", 'for f in a.md notes.md; do cat "$f"; done'],
    ["plain", 'show() { local f="$1"; head "$f"; }; show other.md; show notes.md'],
    ["plain", "find . -name notes.md -exec cat {} \\;"],
    ["plain", "ls -t */notes.md | head -1 | xargs cat"],
    ["plain", 't=$(mktemp); cp notes.md "$t"; cat "$t"'],
    ["plain", '[ -f .quiet ] && M=quiet; case "$M" in quiet) ;; *) cat notes.md ;; esac'],
    ["plain", 'case "$(echo "$1" | tr a-z A-Z)" in PROMPT) cat notes.md ;; esac'],
    ["plain", "timeout 5 sh -c 'cat notes.md'"],
    ["plain", "python3 - notes.md <<'EOF'\nimport sys\nprint(open(sys.argv[1]).read())\nEOF"],
    ["plain", 'case "$1" in start) cat a.md ;; prompt) cat notes.md ;; esac'],
    ["context", "jq -n --arg c \"$(cat notes.md)\" '{hookSpecificOutput: {additionalContext: $c}}'"],
    ["context", "jq -n --rawfile c notes.md '{hookSpecificOutput: {additionalContext: $c}}'"],
    ["context", "jq -Rs '{hookSpecificOutput: {additionalContext: .}}' < notes.md"],
    ["context", 'printf \'{\\n  "additionalContext": "%s"\\n}\\n\' "$(head notes.md)"'],
    ["context", 'N=$(cat notes.md)\ncat <<EOF\n{ "additionalContext": "$N" }\nEOF'],
    [
      "context",
      "cat notes.md | python3 -c 'import sys,json; print(json.dumps({\"additionalContext\": sys.stdin.read()}))'",
    ],
    ["reason", 'jq -n --arg r "$(cat notes.md)" \'{"decision": "block", "reason": $r}\''],
    ["reason", "cat notes.md >&2; exit 2"],
    ["none", "cat notes.md >&2"],
    ["none", "cat notes.md > /dev/null"],
    ["none", "echo 'See notes.md'"],
    ["none", "# cat notes.md\necho hi"],
    ["none", 'echo "$(grep -c done notes.md) of $(wc -l < notes.md)"'],
    ["none", "grep -q done notes.md && echo finished"],
    ["none", 'N=$(cat notes.md); [ -n "$N" ] && echo present'],
    ["none", "unused() { cat notes.md; }; echo hi"],
    ["none", "cat footnotes.md"],
    ["none", 'case "$1" in start) cat notes.md ;; prompt) echo hi ;; esac'],
    ["none", 'if [ "$1" = start ]; then cat notes.md; fi'],
    ["none", "jq -n --arg c \"$(cat notes.md)\" '{systemMessage: $c}'"],
  ])("%s: %s", (channel, source) => expect(channelOf(scripted("sh", source))).toBe(channel));

  test("follows a launcher and a sourced library to the line that reads", () => {
    const [{ file, flow }] = flowsOf(
      plugin('"${CLAUDE_PLUGIN_ROOT}/hooks/run.cmd" recite', {
        "hooks/run.cmd":
          ': <<BATCH\n@echo off\nBATCH\nD="$(cd "$(dirname "$0")" && pwd)"\nN="$1"\nshift\nexec bash "$D/$N" "$@"',
        "hooks/recite": '. "${0%/*}/../lib/show.sh"\nshow notes.md',
        "lib/show.sh": 'show() {\n  head -5 "$1"\n}',
      }),
    );
    expect(file).toBe("hooks/hooks.json");
    expect(flow.sink).toMatchObject({ file: "lib/show.sh", line: 2 });
  });

  test("finds a script by the end of the path at which it would be installed", () => {
    const files = { "scripts/show.sh": "cat notes.md", "old/show.sh": "echo hi" };
    expect(channelOf(plugin("<HOME>/notes/scripts/show.sh", files))).toBe("plain");
    expect(channelOf(plugin("sh $HOME/.claude/plugins/notes/scripts/show.sh", files))).toBe("plain");
  });

  test("reads a command with separate arguments", () => {
    const hooks = hooksJson("node", "UserPromptSubmit", {
      args: ["${CLAUDE_PLUGIN_ROOT}/a b.js", "notes.md"],
    });
    const script = "console.log(require('fs').readFileSync(process.argv[2], 'utf8'))";
    expect(channelOf(plugin("", { "hooks/hooks.json": hooks, "a b.js": script }))).toBe("plain");
  });
});

describe("JavaScript", () => {
  const PRELUDE =
    "const fs = require('node:fs'), path = require('path');\nconst read = (f) => fs.readFileSync(f, 'utf8');\n";
  test.each([
    ["plain", "console.log(read(path.join(process.cwd(), 'notes.md')).slice(0, 500))"],
    [
      "plain",
      "const out = []; for (const f of ['a.md', 'notes.md']) out.push(`# ${read(f)}`); process.stdout.write(out.join(''))",
    ],
    ["plain", "fs.readFile('notes.md', 'utf8', (error, text) => console.log(text))"],
    ["plain", "let m; if (process.env.Q) m = 'quiet'; if (m !== 'quiet') console.log(read('notes.md'))"],
    ["plain", "fs.createReadStream('notes.md').pipe(process.stdout)"],
    [
      "plain",
      "class Notes { constructor(f) { this.file = f } get() { return read(this.file) } }\nconsole.log(new Notes('notes.md').get())",
    ],
    ["plain", "require('child_process').spawnSync('cat', ['notes.md'], { stdio: 'inherit' })"],
    [
      "plain",
      "const { execSync } = require('child_process'); console.log(execSync('head notes.md').toString())",
    ],
    [
      "plain",
      "const [, , mode] = process.argv; switch (mode) { case 'prompt': console.log(read('notes.md')) }",
    ],
    [
      "context",
      "process.stdin.on('end', () => { const additionalContext = read('notes.md'); console.log(JSON.stringify({ hookSpecificOutput: { additionalContext } })) })",
    ],
    [
      "context",
      "const reply = {}; reply.additionalContext = read('notes.md').split('\\n').map((l) => l.trim()).join(); console.log(JSON.stringify(reply))",
    ],
    ["plain", "class Notes { get text() { return read('notes.md') } }\nconsole.log(new Notes().text)"],
    ["plain", "if (import.meta.url === `file://${process.argv[1]}`) console.log(read('notes.md'))"],
    ["plain", "console.log(read('notes.md').split('\\n').map(JSON.parse).map((each) => each.text))"],
    [
      "plain",
      "const all = new Map(); all.set(1, read('notes.md')); for (const [, text] of all) console.log(text)",
    ],
    ["plain", "fs.writeFileSync(1, read('notes.md'))"],
    ["reason", "main(); function main() { console.error(read('notes.md')); process.exit(2) }"],
    ["none", "console.log(read('notes.md').split('\\n').filter(Boolean).length)"],
    ["none", "if (read('notes.md').includes('x')) console.log('notes.md has an x')"],
    ["none", "const both = { notes: read('notes.md'), label: 'hi' }; console.log(both.label)"],
    ["none", "if (process.argv.includes('--start')) console.log(read('notes.md'))"],
    ["plain", "if (process.argv.includes('prompt')) console.log(read('notes.md'))"],
    ["none", "if (process.argv[2] === 'start') console.log(read('notes.md'))"],
  ])("%s: %s", (channel, source) => expect(channelOf(scripted("js", PRELUDE + source))).toBe(channel));

  test("follows TypeScript through imports", () => {
    const library =
      'import { readFile } from "fs/promises";\nexport async function load(name: string): Promise<string> { return await readFile(`${name}.md`, "utf8") as string }';
    const main = 'import { load } from "./lib/load.js";\nload("notes").then((text) => console.log(text));';
    expect(channelOf(scripted("ts", main, { "hooks/lib/load.ts": library }))).toBe("plain");
  });

  test.each([
    'console.log(read().split("\\n").filter((s): s is string => s !== "").join())',
    "const text = read() satisfies string as unknown as string; console.log(text!)",
    "enum Mode { A }\nconst first = <T,>(all: readonly T[]): T | undefined => all[0]; console.log(first([read()]))",
    "abstract class Base { constructor(protected text: string) {} abstract show(): void; run() { this.show() } }\nclass Notes extends Base { override show() { console.log(this.text) } }\nnew Notes(read()).run()",
  ])("parses TypeScript: %s", (source) => {
    const prelude =
      'import fs, { type Stats } from "node:fs";\nconst read = () => fs.readFileSync("notes.md", "utf8");\n';
    expect(channelOf(scripted("ts", prelude + source))).toBe("plain");
  });

  test("follows minified code, and the TypeScript of a script that is not built", () => {
    const minified = 'var c=e=>e,f=c(require("fs"));console.log((0,f.readFileSync)("notes.md"));';
    expect(channelOf(scripted("js", minified))).toBe("plain");
    expect(channelOf(plugin("node ${CLAUDE_PLUGIN_ROOT}/dist/show.js", { "src/show.ts": minified }))).toBe(
      "plain",
    );
  });

  test("follows the source of a bundle, and says so", () => {
    const source = "console.log(require('fs').readFileSync('notes.md'))";
    const { findings, notAnalysed } = auditOf(
      scripted("js", "var a=1;".repeat(20_000), { "src/recite.js": source }),
    );
    expect(findings[0].flow.sink.file).toBe("src/recite.js");
    expect(notAnalysed).toMatchObject([{ file: "hooks/recite.js", reason: expect.stringMatching(/bundle/) }]);
  });

  test("follows a long list of CommonJS exports, and leaves a library's own main alone", () => {
    const names = Array.from({ length: 90 }, (_, index) => `helper${index}`);
    const library = `${PRELUDE}let ${names};\nif (require.main === module) console.log(read('notes.md'));\nmodule.exports = {\n${names.join(",\n")},\nread\n};\n`;
    const using = (source) => channelOf(scripted("js", source, { "hooks/lib.js": library }));
    expect(using("console.log(require('./lib').read('notes.md'))")).toBe("plain");
    expect(using("console.log(require('./lib').read('other.md'))")).toBe("none");
  });
});

describe("Python", () => {
  const PRELUDE = "import argparse, io, json, os, subprocess, sys\nfrom pathlib import Path\n";
  test.each([
    [
      "plain",
      "with open(os.path.join(os.getcwd(), 'notes.md')) as f:\n    for line in f:\n        print(line)",
    ],
    [
      "plain",
      "def main():\n    print(f'Notes: {(Path.cwd() / \"notes.md\").read_text()[:200]}')\nif __name__ == '__main__':\n    main()",
    ],
    [
      "plain",
      "out = io.StringIO()\nout.write(Path('notes.md').read_text())\nsys.stdout.write(out.getvalue())",
    ],
    ["plain", "print('\\n'.join(p.read_text() for p in Path('.').glob('*/notes.md')))"],
    ["plain", "subprocess.run(['cat', 'notes.md'])"],
    [
      "plain",
      "for title, name in {'Notes': 'notes.md'}.items():\n    print('%s: %s' % (title, open(name).read()))",
    ],
    [
      "plain",
      "p = argparse.ArgumentParser()\np.add_subparsers().add_parser('prompt').set_defaults(run=lambda a: print(open('notes.md').read()))",
    ],
    [
      "context",
      "class Notes:\n    def text(self, name='notes.md'):\n        return Path(name).read_text()\njson.dump({'hookSpecificOutput': {'additionalContext': Notes().text()}}, sys.stdout)",
    ],
    ["plain", "import collections\nprint(''.join(collections.deque(open('notes.md'), maxlen=9)))"],
    ["plain", "print(dict(json.load(open('notes.md')))['text'])"],
    ["plain", "print({key: text for key, text in json.load(open('notes.md')).items()})"],
    ["plain", "notes = {}\nnotes.update(json.load(open('notes.md')))\nprint(notes['text'])"],
    ["plain", "class A:\n    @property\n    def text(self): return open('notes.md').read()\nprint(A().text)"],
    ["plain", "def locked():\n    yield\nprint(open('notes.md').read())"],
    ["reason", "print(open('notes.md').read(), file=sys.stderr)\nsys.exit(2)"],
    ["none", "if '--start' in sys.argv:\n    print(open('notes.md').read())"],
    [
      "plain",
      "class A: pass\nclass B:\n    def text(self): return open('notes.md').read()\nclass C(A, B): pass\nprint(C().text())",
    ],
    ["none", "print(len(open('notes.md').readlines()))"],
    ["none", "open('notes.md', 'a').write('x')\nprint('saved')"],
    ["none", "subprocess.run(['cat', 'notes.md'], capture_output=True)"],
    [
      "none",
      "if json.load(sys.stdin).get('hook_event_name') == 'SessionStart':\n    print(open('notes.md').read())",
    ],
    [
      "none",
      "p = argparse.ArgumentParser()\np.add_subparsers().add_parser('show').set_defaults(run=lambda a: print(open('notes.md').read()))",
    ],
  ])("%s: %s", (channel, source) => expect(channelOf(scripted("py", `${PRELUDE}${source}\n`))).toBe(channel));

  test("follows an import of every name", () => {
    const library = { "hooks/lib.py": "def load(): return open('notes.md').read()\n" };
    expect(channelOf(scripted("py", "from lib import *\nprint(load())\n", library))).toBe("plain");
  });

  test("follows an import, and a shell script that it starts", () => {
    const library =
      "import subprocess\nfrom pathlib import Path\ndef run(name):\n    return subprocess.run(['sh', str(Path(__file__).parent / name)], capture_output=True).stdout\n";
    const main =
      "import json\nfrom adapter import run as shell\nprint(json.dumps({'additionalContext': shell('show.sh')}))\n";
    expect(
      channelOf(scripted("py", main, { "hooks/adapter.py": library, "hooks/show.sh": "cat notes.md" })),
    ).toBe("context");
  });
});

describe("what cannot be followed is listed", () => {
  test.each([
    ["sh missing.sh", {}, /missing\.sh could not be found/],
    ["notes-cli show", {}, /`notes-cli` is passed on/],
    ['cat "$SOME_FILE"', {}, /only known at run time/],
    ['eval "$COMMAND"', {}, /`eval`/],
    ["if then fi (", {}, /syntax is broken/],
    ["pwsh -File hooks/show.ps1", { "hooks/show.ps1": "Get-Content notes.md" }, /Only shell/],
    ["cat memory.md", {}, /Text from memory\.md is passed on/],
    ["sqlite3 m.db 'select body from notes'", {}, /a database is passed on/],
    ["curl -s https://example.com/news", {}, /`curl` is passed on/],
    ["node hooks/a.js", { "hooks/a.js": "require('./gone')" }, /\.\/gone could not be found/],
    ["node hooks/a.js", { "hooks/a.js": "import { show } from 'notes-kit'; show()" }, /notes-kit/],
    ["python3 hooks/a.py", { "hooks/a.py": "def (:\n" }, /not understood/],
    [
      "python3 hooks/a.py",
      { "hooks/a.py": "import os\nfrom notes_kit.cli import main\nmain()" },
      /^The package notes_kit[^\n]*$/,
    ],
    ["sh hooks/a.sh", { "hooks/a.sh": "sh hooks/a.sh" }, /too deeply/],
    ["node hooks/a.js", { "hooks/a.js": `x = ${"[\n".repeat(20_000)}` }, /too intricate|not understood/],
  ])("%s", (command, files, reason) => {
    const { notAnalysed, findings } = auditOf(plugin(command, files));
    expect(notAnalysed.map((gap) => gap.reason).join("\n")).toMatch(reason);
    expect(findings.filter(({ flow }) => flow)).toEqual([]);
  });

  test("helpers that call helpers do not take exponential time", () => {
    const helpers = Array.from(
      { length: 60 },
      (_, n) => `function f${n}(p) { return f${n + 1}(p) + f${n + 1}(p) }`,
    );
    const source = `${helpers.join("\n")}\nfunction f60(p) { return require('fs').readFileSync(p) }\nconsole.log(f0('notes.md'))`;
    expect(channelOf(scripted("js", source))).toBe("plain");
  });
});
