// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are scripts
import { expect, test } from "vitest";
import { project } from "./project.ts";

const manifest = (scripts, more) => JSON.stringify({ scripts, ...more });

test.each([
  `node -e "console.log(require('./package.json').version)"`,
  `node -p "fs.readFileSync('a.ts', 'utf8').replace('fetch(url)', '') // fetch(later)"`,
  `node -e "require('child_process').execSync('git status', { stdio: 'inherit' })"`,
  `python3 -c "import sys, json; from urllib.parse import quote; print(json.load(sys.stdin))"`,
  `python - <<'EOF'\nfrom pathlib import Path\nPath("a.py").write_text("""\nimport requests\n"https://example.test"\n""")\nEOF`,
  `python -c "import subprocess, sys; subprocess.run([sys.executable, '-m', 'pytest'], check=True)"`,
  `python -c "import numpy as np, yaml" && python -m json.tool a.json && python -m venv .venv`,
  `ruby -ryaml -e 'puts YAML.load_file("a.yml")' && perl -pi -e 's/a/b/' a && php -r 'echo 1;'`,
  "cat > t.py <<'EOF'\nprint(1)\nEOF\npython t.py",
  "echo 'ls' > t.sh && chmod +x t.sh && ./t.sh",
])("the inline code of %j is local", async (command) => {
  expect(await project().verdict(command)).toBe("local");
});

test.each([
  [`node -e "fetch(process.argv[1])"`, "node"],
  ["node -e 'console.log(`a ${await globalThis.fetch(u)}`)'", "node"],
  [`node -e "require('node:https').get(u)"`, "node"],
  [`node -e "require('child_process').execFileSync('gh', ['issue', 'view', id])"`, "gh"],
  [`node -e "require('child_process').execSync(process.argv[1])"`, "node"],
  [`node -e "require(process.argv[1])"`, "node"],
  [`bun -e "import { Client } from 'some-sdk'"`, "bun"],
  [`deno eval "await fetch(u)"`, "deno"],
  [`python -c "import json, urllib.request"`, "python"],
  [`python -c "from urllib import parse, request"`, "python"],
  [`python -c "import pandas as pd; pd.read_csv('https://example.test/a.csv')"`, "python"],
  [`python -c "import os; os.system('curl ' + url)"`, "curl"],
  [`python -c "from subprocess import run; run(['curl', url])"`, "python"],
  [`python -c "$CODE"`, "python"],
  ["python -m urllib.request", "urllib.request"],
  [`ruby -ropen-uri -e 'puts 1'`, "ruby"],
  ["ruby -e 'puts `curl example.test`'", "curl"],
  [`perl -MLWP::Simple -e 'getprint $u'`, "perl"],
  [`php -r 'echo file_get_contents("https://example.test");'`, "php"],
  [`node -pe "https.get(u)"`, "node"],
  [`node -p -e "fetch(u)"`, "node"],
  ["echo 'await fetch(u)' | bun", "bun"],
  ["base64 -d a | sh", "sh"],
])("the inline code of %j is outside", async (command, named) => {
  expect(await project().verdict(command)).toBe(named);
});

/** Each command, with files in which `NET` is the one place that may reach the network. */
const JS = ["console.log(1)", "await fetch(url)"];
const PY = ["import json", "import requests"];
const SH = ["ls", "curl example.test"];
test.each([
  ["node seed.js", JS, { "seed.js": "require('./lib')", "lib/index.js": "require('../seed'); NET" }],
  [
    "npx tsx a.ts",
    JS,
    { "a.ts": "import type { A } from 'sdk';\nimport { b } from './b.js'", "b.ts": "NET" },
  ],
  ["bun run a.ts", JS, { "package.json": "{}", "a.ts": "export * from '@/b'", "src/b.ts": "NET" }],
  ["node -r ./a.js b.js", JS, { "a.js": "NET", "b.js": "" }],
  ["bun check-it.ts", JS, { "check-it.ts": "NET" }],
  ["uv run a.py", PY, { "a.py": "NET" }],
  [
    "python a.py",
    ["pass", "import openai"],
    { "a.py": "from llm import local", "llm/local.py": "NET", "llm/openai.py": "" },
  ],
  ["./tool", JS, { tool: "#!/usr/bin/env node\nNET" }],
  ["uv run tools/a.py", PY, { "tools/a.py": "from pkg import b", "pkg/__init__.py": "", "pkg/b.py": "NET" }],
  ["python -m pkg", PY, { "src/pkg/__main__.py": "from .b import (\n c,\n)", "src/pkg/b.py": "NET" }],
  ["python < a.py", PY, { "a.py": "def f():\r\n    NET\r\n" }],
  ["ruby a.rb", ["require 'json'", "require 'net/http'"], { "a.rb": "require_relative 'b'", "b.rb": "NET" }],
  [
    "go run ./cmd",
    ['"fmt"', '"net/http"'],
    {
      "go.mod": "module github.test/m",
      "cmd/main.go": 'import "github.test/m/lib"',
      "lib/a.go": "import (\n\tNET\n)",
    },
  ],
  [
    "bash scripts/a.sh",
    SH,
    {
      "scripts/a.sh":
        'set -eu\nDIR="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"\n. "$DIR/lib.sh"\nmain "$@"',
      "scripts/lib.sh": "main() { NET; }",
    },
  ],
  [
    "pwsh -NoProfile -File a.ps1",
    ["Get-Date", "irm $u"],
    { "a.ps1": "& $PSScriptRoot\\b.ps1", "b.ps1": "NET" },
  ],
  ["cp a.sh b.sh && sh b.sh", SH, { "a.sh": "NET", "b.sh": "ls" }],
  ["echo ls >> a.sh && sh a.sh", SH, { "a.sh": "NET" }],
  [
    "npm test",
    SH,
    { "package.json": manifest({ pretest: "npm run a", a: "NET", test: "vitest", b: "curl a" }) },
  ],
  [
    "cd src && yarn sync",
    JS,
    { "package.json": manifest({ sync: "node a.js" }), "a.js": "NET", "src/b": "" },
  ],
  ["pnpm all", SH, { "package.json": manifest({ all: "run-p 'do:*'", "do:a": "ls", "do:b": "NET" }) }],
  [
    "pnpm --filter api sync",
    SH,
    {
      "package.json": "{}",
      "pnpm-workspace.yaml": "packages: [apps/*]",
      "apps/api/package.json": manifest({ sync: "NET" }, { name: "@shop/api" }),
      "apps/web/package.json": manifest({ sync: "curl a" }, { name: "web" }),
    },
  ],
  [
    "npm run build",
    SH,
    {
      "package.json": manifest({ build: "turbo run build" }, { workspaces: ["apps/*"] }),
      "apps/a/package.json": manifest({ build: "NET" }),
    },
  ],
  [
    "make",
    SH,
    { Makefile: "GET = NET\nall: data\n\t$(CC) -o $@ a.c\ndata:\n\t@$(GET) \\\n\t a\nother:\n\tcurl a\n" },
  ],
  [
    "make -C sub -j 4 test",
    SH,
    { "sub/Makefile": "include a.mk\ntest: a.o\n", "sub/a.mk": "%.o: %.c\n\tNET\n" },
  ],
  [
    "just ship v1",
    SH,
    { justfile: "a:\n  curl a\n\nship tag='x': b\n  echo {{tag}}\n\nb:\n  ls\n\n  @NET\n" },
  ],
  ["task ci", SH, { "Taskfile.yml": "tasks:\n  ci:\n    cmds: [ls, { task: b }]\n  b: NET\n  c: curl a" }],
  ["mise run ci", SH, { "mise.toml": "[tasks.ci]\ndepends = ['b']\n[tasks.b]\nrun = 'NET'" }],
  ["mise run ci", SH, { "mise-tasks/ci": "#!/bin/sh\nNET" }],
  [
    "mise run a",
    SH,
    { "mise-tasks/a/_default": '#!/bin/sh\n#MISE depends=["a:b"]', "mise-tasks/a/b": "NET" },
  ],
  ["deno task a", SH, { "deno.jsonc": '{ "tasks": { "a": "NET" } } // note' }],
  ["composer test", SH, { "composer.json": manifest({ test: ["@a", "phpunit"], a: "NET" }) }],
  ["poetry run poe a", SH, { "pyproject.toml": "[tool.poe.tasks]\na = { cmd = 'NET' }" }],
  ["pre-commit run -a", SH, { ".pre-commit-config.yaml": "repos:\n- hooks:\n  - entry: NET" }],
])("%j is judged by what it leads to", async (command, [quiet, reaching], files) => {
  const having = (text) =>
    project(
      Object.fromEntries(Object.entries(files).map(([path, each]) => [path, each.replace("NET", text)])),
    );
  expect(await having(quiet).verdict(command)).toBe("local");
  expect(await having(reaching).verdict(command)).not.toBe("local");
});

test("a script that the command writes counts, and not the one on disk", async () => {
  const { verdict } = project({ "quiet.py": "print(1)", "loud.py": "import socket" });
  expect(await verdict("echo 'import socket' > quiet.py; python quiet.py")).toBe("python quiet.py");
  expect(await verdict("echo 'print(1)' | tee loud.py; python loud.py")).toBe("local");
  expect(await verdict("sed -i s/1/2/ quiet.py; python quiet.py")).toBe("local");
  expect(await verdict("sed -i '1i import socket' quiet.py; python quiet.py")).toBe("python quiet.py");
  expect(await verdict("git show a:b.py > quiet.py; python quiet.py")).toBe("python quiet.py");
});

test("what cannot be read is outside, and can be declared local", async () => {
  const { read } = project({
    "huge.js": "a;".repeat(140_000),
    binary: "\x7fELF\0",
    "unknown.py": "import mystery",
    "package.json": "{",
    "folder.js/a": "",
  });
  for (const command of ["node huge.js", "./binary", "python unknown.py", "npm run build", "node folder.js"])
    expect((await read(command)).outside).toEqual({ kind: "call", tool: "Bash", command, declarable: true });
});

test("scripts that start each other end, and too many are outside", async () => {
  expect(await project({ "a.sh": "sh a.sh", Makefile: "a: a\n\t$(MAKE) a" }).verdict("sh a.sh; make a")).toBe(
    "local",
  );
  const chain = Array.from({ length: 300 }, (_, index) => [
    `${index}.js`,
    `require("./${(index + 1) % 300}")`,
  ]);
  expect(await project(Object.fromEntries(chain)).verdict("node 0.js")).not.toBe("local");
});

test("a script saved with a byte-order mark, or as UTF-16, reads the same", async () => {
  for (const encoding of ["utf8", "utf16le"]) {
    const saved = (text) => Buffer.from(`\ufeff${text}\r\n`, encoding);
    const { verdict } = project({
      "package.json": saved(manifest({ a: "ls" })),
      "a.py": saved("import requests"),
    });
    expect([await verdict("npm run a"), await verdict("python a.py")]).toEqual(["local", "python a.py"]);
  }
});

test("what a script does to files and plans is part of the call", async () => {
  const { read, shorten } = project({ "a.sh": 'cat "$1"; plankeep done 1; git commit -am a' });
  const reading = await read("sh a.sh findings.md");
  expect(reading).toMatchObject({ bookkeeping: [["done", "1"]], commits: true });
  expect(shorten(reading.reads)).toContain("findings.md");
});
