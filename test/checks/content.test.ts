import {
  chmodSync,
  existsSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { contentOf } from "../../src/plan/checks/content.ts";
import { placeOf } from "../../src/plan/files/project.ts";
import { project, repository } from "./project.ts";

const FILES = {
  "a.txt": "one\n",
  "b.txt": "two\n",
  "src/target/c.py": "",
  ".github/ci.yml": "",
  ".gitignore": "dist/\n",
};

const CHANGES = {
  "an edit that keeps the size and the time": ({ root, write }) => {
    const { atime, mtime } = statSync(join(root, "a.txt"));
    write({ "a.txt": "uno\n" });
    utimesSync(join(root, "a.txt"), atime, mtime);
  },
  "a moved folder": ({ root }) => renameSync(join(root, "src"), join(root, "lib")),
  "two files that swap their content": ({ write }) => write({ "a.txt": "two\n", "b.txt": "one\n" }),
  "a deletion": ({ root }) => rmSync(join(root, "a.txt")),
  "a new file with an awkward name": ({ write }) => write({ 'é "x"\n\\.txt': "" }),
  "a new link": ({ root }) => symlinkSync("missing", join(root, "link")),
  "the executable bit": ({ root }) => chmodSync(join(root, "a.txt"), 0o755),
  "source in a folder named target": ({ write }) => write({ "src/target/c.py": "x" }),
  "a file in a hidden folder": ({ write }) => write({ ".github/ci.yml": "x" }),
};

describe.each([
  ["with git", repository],
  ["without git", project],
])("%s", (_, make) => {
  test.each(Object.keys(CHANGES))("%s changes the content, and committing it does not", (change) => {
    const made = make(FILES);
    const before = made.hash();
    CHANGES[change](made);
    const after = made.hash();
    expect(after).not.toBe(before);
    made.git("init");
    made.commit();
    expect(made.hash()).toBe(after);
  });

  test("a touch, an undone edit, the plans and ignored files change nothing", () => {
    const { root, write, hash } = make(FILES);
    const before = hash();
    utimesSync(join(root, "a.txt"), 1, 4e9);
    write({ "b.txt": "other" });
    write({
      "b.txt": "two\n",
      "dist/out.js": "",
      "src/__pycache__/c.pyc": "",
      "progress.md": "",
      ".planning/x/y": "",
    });
    expect(hash()).toBe(before);
  });
});

test("without git, dependencies and folders that say they are generated do not count", () => {
  const { write, hash } = project(FILES);
  const before = hash();
  write({ "node_modules/x/i.js": "", "target/CACHEDIR.TAG": "", "target/app": "", "env/pyvenv.cfg": "" });
  expect(hash()).toBe(before);
});

test.each(["--assume-unchanged", "--skip-worktree"])("an edit behind %s is seen", (flag) => {
  const { git, write, hash } = repository(FILES);
  const before = hash();
  git("update-index", flag, "a.txt");
  expect(hash()).toBe(before);
  write({ "a.txt": "edited\n" });
  expect(hash()).not.toBe(before);
});

test("a project in a repository's subfolder stays the same across a commit that converts line endings", () => {
  const { root, write, commit, hash } = repository({
    ".gitattributes": "app/*.txt text\n",
    "app/a.txt": "a\n",
  });
  write({ "app/a.txt": "b\r\n", "app/new.txt": "c\r\n" });
  const before = hash(join(root, "app"));
  commit();
  expect(hash(join(root, "app"))).toBe(before);
});

test("an edit in a nested repository is seen, before and after it is committed as a submodule", () => {
  const { git, write, commit, hash } = repository(FILES);
  write({ "lib/a.txt": "a" });
  git("-C", "lib", "init");
  git("-C", "lib", "commit", "--allow-empty", "--message", "Begin");
  const before = hash();
  commit();
  expect(hash()).toBe(before);
  write({ "lib/a.txt": "b" });
  expect(hash()).not.toBe(before);
});

test.runIf(process.platform === "linux")("each edit of a file whose name is not UTF-8 is seen", () => {
  const { root, hash } = repository(FILES);
  const file = Buffer.concat([Buffer.from(`${root}/caf`), Buffer.of(0xe9)]);
  writeFileSync(file, "a");
  const before = hash();
  writeFileSync(file, "b");
  expect(hash()).not.toBe(before);
});

test("another tool's plan is no part of the content that its checks speak for", () => {
  const { root, env, write } = repository({ ...FILES, "specs/tasks.md": "- [ ] a" });
  const content = () => contentOf({ ...placeOf(root, "root"), path: "specs/tasks.md" }, env);
  const before = content();
  write({ "specs/tasks.md": "- [x] a" });
  expect(content()).toEqual(before);
});

test("nothing is written to the repository, and no program that its config names is run", () => {
  const { root, git, write, hash } = repository({ ...FILES, ".gitattributes": "*.txt filter=mark\n" });
  git("config", "filter.mark.clean", "touch ran; cat");
  git("config", "filter.mark.required", "true");
  git("config", "core.fsmonitor", "touch ran");
  write({ "a.txt": "uno\n", "new.txt": "new" });
  const stored = () =>
    readdirSync(join(root, ".git"), { recursive: true }).map((name) => [
      name,
      statSync(join(root, ".git", name)).mtimeMs,
    ]);
  const before = stored();
  hash();
  expect(stored()).toEqual(before);
  expect(existsSync(join(root, "ran"))).toBe(false);
});
