import fc from "fast-check";
import { expect, test } from "vitest";
import { readCall } from "../../src/calls/reading.ts";
import { parseBash } from "../../src/calls/syntax/bash.ts";
import { parsePlain } from "../../src/calls/syntax/plain.ts";
import { NOTHING_EXTRA } from "./project.ts";

const read = (command, allowances = NOTHING_EXTRA) =>
  readCall({ tool: "Bash", kind: "shell", command }, "/project", allowances);

test.each([
  "git diff --stat | tail -5",
  "git -C packages/api log --oneline -3 && git status -sb",
  "git add -A && git commit -m \"$(cat <<'EOF'\nUse curl; don't wget\nEOF\n)\"",
  "GIT_PAGER=cat git show HEAD",
  "cd src && grep -rn 'fetch(' . | sort | uniq -c > /tmp/out 2>&1",
  "sed -n '1,40p' a.ts; sed -i 's/the e /an e /g' b.ts; awk -F'|' '{print $1}' c.csv",
  "find . -name '*.ts' -not -path './node_modules/*' -exec wc -l {} +",
  "rg -l todo | xargs -n 1 -I {} head -3 {}",
  'for file in src/*.ts; do echo "$file"; done',
  "[ -f a ] && cat a || [[ -d b ]]",
  "cat > notes.txt <<EOF\ncurl is not run here\nEOF",
  "CI=1 timeout 60 npm test -- --run",
  "npx vitest run && npx -y tsc --noEmit && ./node_modules/.bin/eslint .",
  "pnpm --filter api build; yarn test; bun test",
  "node --test test/ && node --version",
  "python3 -m pytest -q && uv run pytest && .venv/bin/ruff check",
  "cargo test && go vet ./... && make -j4 && ./gradlew build",
  "source .venv/bin/activate && ENV=test python3.12 -m pytest && python manage.py test",
  "pnpm vitest run; pnpm test:unit; yarn workspace web test; cargo +nightly test",
  "git remote -v; node -v; ps aux | grep node",
  "sed -i 's/old/new/' src/store && sed -n 1,20p src/core && awk '{print $2 \"|\" $3}' a",
  "command -v curl",
  `awk '$1 || "a"' a`,
  'plankeep done 2 --note "see https://example.test"',
  '"/home/a user/.local/share/plankeep/bin/plankeep" status',
  "plankeep verify --plan root -- npm test",
  "git push -u origin HEAD && git fetch --all --prune && git pull --rebase origin main",
  "git fetch --depth 1 upstream main && git -c user.name=A -c core.editor=true commit",
  "git rebase --exec 'npm test' main && git bisect run pytest && git submodule update --init",
  "gh pr create --fill && gh -R a/b issue comment 3 -b done && gh pr merge 4 --squash && gh auth status",
  "gh api repos/a/b/pulls/1/comments/2/replies -f body=Fixed && gh api -X DELETE repos/a/b/git/refs/heads/x",
  "npm ci && npm i -D left-pad && yarn && pnpm add -w zod && bun install && corepack pnpm install",
  "pip3 install -r requirements.txt && python -m pip install -e . && uv sync && poetry add rich",
  "cargo add serde && go mod tidy && go get example.test/m && bundle install && composer require a/b",
  "sudo apt-get install -y jq && brew install jq && dotnet restore && mix deps.get && flutter pub get",
  "bundle exec rspec && bin/rails db:migrate && php artisan test && vendor/bin/phpunit && ./mvnw -q verify",
  "mise exec node@22 -- npm test && nvm use 22 && asdf exec pytest && nix develop -c cargo test",
  'eval "$(fnm env)" && source ~/.nvm/nvm.sh && export PATH="$HOME/.cargo/bin:$PATH" && ~/.cargo/bin/cargo t',
  "docker compose -f dev.yml up -d && docker compose exec -T api pytest && docker ps",
  "psql -h localhost -c 'select 1' && sqlite3 app.db .tables",
  "npx @biomejs/biome@2 check . && uvx ruff check && npx concurrently 'tsc -w' vite",
  "bash -lc 'ls | wc -l' && sh -c 'cat \"$1\"' _ a && watch -n 1 'git status'",
  "say() { echo \"$@\"; }; say curl; RUN='npm test'; $RUN",
  "some-tool --version && some-tool sub --help && gh pr view --help",
])("%j is local", async (command) => {
  expect((await read(command)).outside).toBeUndefined();
});

test.each([
  ["curl https://example.test", "curl"],
  ["ls\nwget example.test", "wget"],
  ['echo "$(curl example.test)"', "curl"],
  ["cat <(curl example.test)", "curl"],
  ["cat <<EOF\n`curl example.test`\nEOF", "curl"],
  ["if true; then gh issue view 1; fi", "gh"],
  ["node -e 'fetch(u)'", "node"],
  ["node script.js", "node script.js"],
  ["git -c alias.status=fetch status", "git"],
  ["npx some-cli", "some-cli"],
  ["xargs curl < urls.txt", "curl"],
  ["env A=1 timeout 5 curl example.test", "curl"],
  ["find . -exec cat {} ; -exec curl {} ;".replaceAll(";", "\\;"), "curl"],
  ["awk 'BEGIN { system(\"date\") }'", "awk"],
  ["sed '1e date' a", "sed"],
  ["sed -n -e p -e 's/a/date/e' a", "sed"],
  ["awk '{print | \"mail\"}'", "awk"],
  ["git remote update", "git remote update"],
  ["rg --pre ./fetch a", "./fetch"],
  ["./cat a", "./cat"],
  ["$TOOL a", "$TOOL"],
  ["PATH=. ls", "PATH"],
  ["cat < /dev/tcp/example.test/80", "/dev/tcp"],
  ["echo ls | at now", "at"],
  ["plankeep verify -- curl example.test", "curl"],
  ["plankeep hook claude-code", "plankeep hook"],
  ["plankeep serve codex", "plankeep serve"],
  ["plankeep eval run suite", "plankeep eval"],
  ["git clone https://example.test/a.git", "git"],
  ["git fetch origin pull/12/head:review", "git"],
  ["git fetch origin '+refs/merge-requests/*:refs/remotes/mr/*'", "git"],
  ["git pull https://example.test/fork.git main", "git"],
  ["git remote add fork https://example.test/a && git fetch fork", "git"],
  ["git remote add -f fork https://example.test/a", "git remote add"],
  ["git submodule add https://example.test/a", "git"],
  ["git rebase -x 'curl example.test' main", "curl"],
  ["gh pr checkout 12", "gh"],
  ["gh pr create --fill && gh pr checks", "gh"],
  ["gh run view 1 --log", "gh"],
  ["gh api -X GET search/issues -f q=a", "gh"],
  ["gh api graphql -f query='{ viewer { login } }'", "gh"],
  ["gh api -X PATCH repos/a/b/issues/1 -f state=closed", "gh"],
  ["gh repo create a --template b/c --clone", "gh"],
  ["curl -s localhost:3000", "curl"],
  ["npm view left-pad readme", "npm"],
  ["pnpm info left-pad", "pnpm"],
  ["cargo search serde", "cargo"],
  ["uvx some-cli", "some-cli"],
  ["deno run https://example.test/a.ts", "deno run https://example.test/a.ts"],
  ["ssh host uptime --help", "ssh"],
  ["rsync -a host:notes .", "rsync"],
  ["psql -h db.example.test -c 'select 1'", "psql"],
  ['psql "$DATABASE_URL"', "psql"],
  ["pandoc https://example.test -t plain", "pandoc"],
  ["docker run alpine ls", "docker run"],
  ["make -f - <<< 'a:; curl example.test'", "make"],
  ["./gradlew run", "gradlew"],
  ["awk -f report.awk a", "awk"],
  ["docker compose exec api curl example.test", "curl"],
  ["mise exec -- rtk gh issue list", "gh"],
  ["bash -lc 'gh issue list'", "gh"],
  ["npx -c 'curl example.test'", "curl"],
  ["fd -e txt -x curl -K", "curl"],
  ['try() { "$@"; }; try curl example.test', "curl"],
  ["trap 'curl example.test' EXIT", "curl"],
  ["if a=1; then X=curl; else X=cat; fi; $X a", "$X"],
  ["PAGER='curl example.test' git log", "curl"],
  ["echo 'unclosed", undefined],
  ["Get-Content a.txt | Select-Object -First 3", "Get-Content"],
])("%j is outside", async (command, culprit) => {
  expect((await read(command)).outside).toMatchObject({ kind: "call", tool: "Bash", command: culprit });
});

test("the user's config extends the list, and only as far as it says", async () => {
  const allowances = { localTools: ["mcp__ide__*"], localCommands: ["kubectl get pods"] };
  const tool = async (name) => (await readCall({ tool: name, kind: "other" }, "/", allowances)).outside;
  expect(await tool("mcp__ide__diagnostics")).toBeUndefined();
  expect(await tool("mcp__web__fetch")).toBeDefined();
  expect((await read("kubectl get pods -A", allowances)).outside).toBeUndefined();
  expect((await read("kubectl logs api", allowances)).outside).toBeDefined();
});

test("only what is merely unknown can be declared, and a known way outside is named first", async () => {
  expect((await read("mytool sync")).outside).toMatchObject({ command: "mytool", declarable: true });
  expect((await read("mytool sync; curl a")).outside).toEqual({
    kind: "call",
    tool: "Bash",
    command: "curl",
  });
  expect((await read("python -c 'import mystery'")).outside.declarable).toBeUndefined();
});

test.each([
  "mytool sync",
  "cargo +nightly -q run",
  "./bin/tool a",
  "uv run python3 gone.py a",
  "bun gone.ts",
  "npm run deploy",
  "just deploy",
])("declaring the program that is named for %j makes it local", async (command) => {
  const { outside } = await read(command);
  expect(outside.declarable).toBe(true);
  expect((await read(command, { localTools: [], localCommands: [outside.command] })).outside).toBeUndefined();
});

test("what a declared command does to plans is still seen", async () => {
  const reading = await read("npx plankeep resume && npx some-cli > a.md", {
    localTools: [],
    localCommands: ["npx"],
  });
  expect(reading).toMatchObject({ outside: undefined, bookkeeping: [["resume"]], saves: [] });
});

test("a huge or deeply nested command is outside, and does not crash", async () => {
  expect((await read(`echo ${"a".repeat(300_000)}`)).outside).toBeDefined();
  expect((await read(`${"env ".repeat(20_000)}ls`)).outside).toBeDefined();
  expect((await read(`${"for a in 1 2 3 4; do ".repeat(30)}ls${"; done".repeat(30)}`)).outside).toBeDefined();
  expect((await read(`${"echo $(".repeat(5000)}curl x${")".repeat(5000)}`)).outside).toBeDefined();
});

test("no shell syntax around a web call hides it", async () => {
  const wrappers = [
    (inner) => `ls && ${inner}`,
    (inner) => `${inner} | head`,
    (inner) => `( ${inner} )`,
    (inner) => `{ ${inner}; }`,
    (inner) => `echo "a $( ${inner} ) b"`,
    (inner) => `A=$( ${inner} )`,
    (inner) => `echo \${B:-$( ${inner} )}`,
    (inner) => `echo $(( 1 + $( ${inner} ) ))`,
    (inner) => `cat <<< "$( ${inner} )"`,
    (inner) => `[[ -n $( ${inner} ) ]]`,
    (inner) => `while ${inner}; do break; done`,
    (inner) => `case a in a) ${inner};; esac`,
    (inner) => `cat > "$( ${inner} )"`,
  ];
  const hidden = fc.array(fc.constantFrom(...wrappers), { maxLength: 5 });
  const property = fc.asyncProperty(hidden, async (layers) => {
    const wrap = (core) => layers.reduce((inner, layer) => layer(inner), core);
    expect((await read(wrap("curl example.test"))).outside).toBeDefined();
    expect((await read(wrap("cat a"))).outside).toBeUndefined();
  });
  await fc.assert(property, { seed: 7, numRuns: 400 });
});

test("any text can be judged", async () => {
  const pieces = fc.constantFrom(
    ..."ls find -exec bash -c python node make npm eval if @{ f() f xargs env cd plankeep verify -- $( ) ` \" ' << < > & ; | { } \\ \n \0 é".split(
      " ",
    ),
    " ",
  );
  const property = fc.asyncProperty(fc.array(pieces, { maxLength: 20 }), async (parts) => {
    for (const powershell of [false, true]) {
      const call = { tool: "Bash", kind: "shell", command: parts.join(" "), powershell };
      expect(await readCall(call, "/project", NOTHING_EXTRA)).toHaveProperty("bookkeeping");
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 1000 });
});

test("the short cut for plain commands agrees with the Bash parser", () => {
  const pieces = fc.constantFrom(
    ...`ls a=b -n *.md 'a|b' "c;'" '' "$@" && | ; 2>&1 2 time $a \\ # &`.split(" "),
    ..."     ",
  );
  const shapeOf = (steps) => steps.map(({ words, piped = false }) => ({ words, piped }));
  let compared = 0;
  const property = fc.property(fc.array(pieces, { maxLength: 8 }), (parts) => {
    const source = `ls ${parts.join("")}`;
    const plain = parsePlain(source);
    if (plain && ++compared) expect(shapeOf(plain)).toEqual(shapeOf(parseBash(source)));
  });
  fc.assert(property, { seed: 7, numRuns: 5000 });
  expect(compared).toBeGreaterThan(500);
});
