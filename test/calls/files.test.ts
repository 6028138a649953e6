import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { mayName } from "../../src/calls/globs.ts";
import { readCall } from "../../src/calls/reading.ts";
import { NOTHING_EXTRA, project } from "./project.ts";

const FILES = { "task_plan.md": "", "src/a.ts": "", "docs/b.md": "" };

test.each([
  ["cat task_plan.md | head -n 3", ["task_plan.md"]],
  ["cd docs && sed -n 1,5p b.md", ["docs/b.md"]],
  ["(cd docs && ls); cat a.md", ["a.md"]],
  ["cd gone; cat a.md", ["a.md", "gone/a.md"]],
  ["grep -n 'task.*' *.md", ["*.md"]],
  ["cp task_plan.md docs/ && mv a.md b.md", ["a.md", "task_plan.md"]],
  ["git show HEAD~1:task_plan.md", ["task_plan.md"]],
  ['F=task_plan; cat "$F.md"', ["task_plan.md"]],
  ['for f in a.md b.md; do head "$f"; done', ["a.md", "b.md"]],
  ["cat .planning/$ID/task_plan.md", [".planning/*/task_plan.md"]],
  ["find docs -name '*.md' | xargs cat", ["docs/**/*.md"]],
  ["find . -name findings.md -exec cat {} +", ["**/findings.md"]],
  [`python3 -c "print(open('findings.md').read())"`, ["findings.md"]],
  [`python -c "print((folder / 'findings.md').read_text())"`, ["**/findings.md"]],
  ["plankeep new Goal --from page.md", ["page.md"]],
  ["wc -l task_plan.md; git add task_plan.md; ls *.md; plankeep note finding a.md", []],
])("%j reads %j", async (command, paths) => {
  expect(await project(FILES).paths("reads", command)).toEqual(paths);
});

test.each([
  ["echo a >> progress.md 2>&1 2>/dev/null", ["progress.md"]],
  ["echo a | tee -a a.md b.md", ["a.md", "b.md"]],
  ["sed -i '' 's/a/b/' task_plan.md; perl -pi -e 's/a/b/' b.md", ["b.md", "task_plan.md"]],
  ["cp a.md task_plan.md; cp c.md docs", ["docs/c.md", "task_plan.md"]],
  ["mv a.md b.md", ["a.md", "b.md"]],
  ["apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: task_plan.md\n+a\nEOF", ["task_plan.md"]],
  [`node -e "require('fs').writeFileSync('task_plan.md', 'a')"`, ["task_plan.md"]],
  ["sed 's/a/b/' task_plan.md", []],
])("%j writes %j", async (command, paths) => {
  expect(await project(FILES).paths("writes", command)).toEqual(paths);
});

test.each([
  ["curl -sSLo page.md https://example.test", ["page.md"]],
  ["curl -O --output-dir docs 'https://example.test/a/page.md?raw=1'", ["docs/page.md"]],
  ["cd docs && wget https://example.test/page.md https://example.test", ["docs/index.html", "docs/page.md"]],
  ["wget -qO- https://example.test | sed 1d | tee a.md > b.md", ["a.md", "b.md"]],
  ["gh issue view 1 > issue.md; echo done >> progress.md", ["issue.md"]],
  ['body=$(gh issue view 1); echo "$body" > a.md', ["a.md"]],
  ["{ echo a; curl example.test; } > a.md && cp a.md b.md", ["a.md", "b.md"]],
  ["git clone --depth 1 https://example.test/a/lib.git; gh repo clone a/b vendor/b", ["lib", "vendor/b"]],
  [`python -c "import requests; open('a.md', 'w').write(requests.get(open('u.txt').read()).text)"`, ["a.md"]],
  ["curl -L example.test/a.tgz | tar xz -C docs", ["docs"]],
  ["curl -o /dev/null example.test; git log > log.md", []],
])("%j saves %j", async (command, paths) => {
  expect(await project(FILES).paths("saves", command)).toEqual(paths);
});

test.each([
  ["git diff", ["."]],
  ["cd src && git show HEAD~2", ["."]],
  ["git log -p -3 -- docs", ["docs"]],
  ["git diff main docs", ["docs"]],
  ["git diff -- '*.md'", ["."]],
  ["grep -rn todo", ["."]],
  ["rg -C 2 todo src docs", ["docs", "src"]],
  ["rg -g '!node_modules' -t md todo", ["."]],
  ["git grep todo", ["."]],
  ["git diff --stat; git log -3; git show HEAD:src/a.ts; git diff src/a.ts; git diff -- '*.ts'", []],
  [
    "git diff -- . ':!*.md'; grep -r --include='*.ts' a .; rg -g '*.{ts,tsx}' a; rg -tpy a; rg -g '!*.md' a",
    [],
  ],
  ["rg -l todo; rg --files; grep -rc todo .; grep todo a.txt; ls | rg todo", []],
])("%j searches %j", async (command, paths) => {
  expect(await project(FILES).paths("searches", command)).toEqual(paths);
});

test.each([
  [[], ["."]],
  [["docs"], ["docs"]],
  [["docs", "**/*.md"], ["docs"]],
  [["**/*.ts"], []],
  [["src/a.ts"], []],
])("a host's search of %j covers %j", async (paths, folders) => {
  const { root, shorten } = project(FILES);
  const { searches } = await readCall({ tool: "Grep", kind: "search", paths }, root, NOTHING_EXTRA);
  expect(shorten(searches)).toEqual(folders);
});

test.each([
  ["(cd docs && ls); pushd src; popd", [".", "docs", "src"]],
  ["git -C ../other status; git grep -C 3 a", [".", "../other"]],
  ["git worktree add -b f .worktrees/f main", [".", ".worktrees/f"]],
  ["PWF_PLAN_ROOT=docs plankeep status", [".", "docs"]],
  ["npm --prefix src test; bash -c 'cd docs'", [".", "docs", "src"]],
  ['W=docs; cd "$(git rev-parse --show-toplevel)/$W"', [".", "docs"]],
])("%j enters %j", async (command, paths) => {
  expect(await project(FILES).paths("folders", command)).toEqual(paths);
});

test("a tool's own working folder counts", async () => {
  const { read, shorten } = project(FILES);
  const { folders, reads } = await read("cat b.md", { cwd: "docs" });
  expect([shorten(folders), shorten(reads)]).toEqual([["docs"], ["docs/b.md"]]);
});

test.each([
  "plankeep",
  '/home/"a user"/.local/share/plankeep/bin/plankeep',
  "npx -y plankeep@latest",
  "pnpm exec plankeep",
  "plankeep.cmd",
  'node C:/Users/"A B"/.local/share/plankeep/dist/plankeep.cjs',
])("our commands are seen when launched as %s", async (launcher) => {
  for (const powershell of [false, true]) {
    const reading = await project({}, { powershell }).read(`${launcher} add 1 'Match a\\b'`);
    expect(reading).toMatchObject({ outside: undefined, bookkeeping: [["add", "1", "Match a\\b"]] });
  }
});

test.each([
  ["git add -A && git -C . commit -qm a", { commits: true, background: false, selectsPlan: false }],
  ["git log --grep commit", { commits: false }],
  ["npm test &", { background: true }],
  ["nohup npm test", { background: true }],
  ["plankeep use other", { selectsPlan: true }],
  ["PLAN_ID=a plankeep resume", { selectsPlan: true }],
  ['cd "$SOMEWHERE" && plankeep resume', { selectsPlan: true }],
  ["plankeep verify --plan a -- npm test", { bookkeeping: [["verify", "--plan", "a", "--", "npm", "test"]] }],
])("%j is %j", async (command, facts) => {
  expect(await project().read(command)).toMatchObject(facts);
});

test.each([
  ["task_plan.md", true],
  ["*.md", true],
  ["{findings,task_plan}.MD", true],
  ["../**/task_pla?.md", true],
  ["/**/task_plan.md", true],
  ["*.ts", false],
  ["docs/*.md", false],
  ["task_plan", false],
  [`${"*a".repeat(200)}[`, false],
])("%j may name the plan: %j", (glob, expected) => {
  const root = resolve("/work (old)/[app]");
  expect(mayName(resolve(root, glob), join(root, "task_plan.md"))).toBe(expected);
});
