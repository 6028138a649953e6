import fc from "fast-check";
import { expect, test } from "vitest";
import { readCall } from "../../src/calls/reading.ts";

const NOTHING_EXTRA = { localTools: [], localCommands: [] };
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
  'plankeep done 2 --note "see https://example.test"',
  '"/home/a user/.local/share/plankeep/bin/plankeep" status',
  "plankeep verify --plan root -- npm test",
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
  ["node script.js", "node"],
  ["python3 - <<EOF\npass\nEOF", "python"],
  ["bash -c ls", "bash"],
  ["git pull", "git"],
  ["git -c alias.status=fetch status", "git"],
  ["npm install left-pad", "npm"],
  ["npx some-cli", "some-cli"],
  ["xargs curl < urls.txt", "curl"],
  ["env A=1 timeout 5 curl example.test", "curl"],
  ["find . -exec cat {} ; -exec curl {} ;".replaceAll(";", "\\;"), "curl"],
  ["awk 'BEGIN { system(\"date\") }'", "awk"],
  ["sed '1e date' a", "sed"],
  ["sed -n -e p -e 's/a/date/e' a", "sed"],
  ["awk '{print | \"mail\"}'", "awk"],
  ["git remote update", "git"],
  ["yarn add jest", "yarn"],
  ["rg --pre ./fetch a", "rg"],
  ["./cat a", "cat"],
  ["$TOOL a", "$TOOL"],
  ["PATH=. ls", "PATH"],
  ["cat < /dev/tcp/example.test/80", "80"],
  ["echo ls | at now", "at"],
  ["plankeep verify -- curl example.test", "curl"],
  ["plankeep hook claude-code", "plankeep"],
  ["plankeep serve codex", "plankeep"],
  ["plankeep eval run suite", "plankeep"],
  ["ls() { true; }; ls", undefined],
  ["echo 'unclosed", undefined],
  ["Get-Content a.txt | Select-Object -First 3", "Get-Content"],
])("%j is outside", async (command, culprit) => {
  expect((await read(command)).outside).toEqual({ kind: "call", tool: "Bash", command: culprit });
});

test("the user's config extends the list, and only as far as it says", async () => {
  const allowances = { localTools: ["mcp__ide__*"], localCommands: ["docker compose ps"] };
  const tool = async (name) => (await readCall({ tool: name, kind: "other" }, "/", allowances)).outside;
  expect(await tool("mcp__ide__diagnostics")).toBeUndefined();
  expect(await tool("mcp__web__fetch")).toBeDefined();
  expect((await read("docker compose ps -a", allowances)).outside).toBeUndefined();
  expect((await read("docker compose pull", allowances)).outside).toBeDefined();
});

test("a huge or deeply nested command is outside, and does not crash", async () => {
  expect((await read(`echo ${"a".repeat(300_000)}`)).outside).toBeDefined();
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
    ..."ls find -exec xargs env cd plankeep verify -- $( ) ` \" ' << < > & ; | { } \\ \n \0 é".split(" "),
    " ",
  );
  const property = fc.asyncProperty(fc.array(pieces, { maxLength: 20 }), async (parts) => {
    expect(await read(parts.join(" "))).toHaveProperty("bookkeeping");
  });
  await fc.assert(property, { seed: 7, numRuns: 1000 });
});
