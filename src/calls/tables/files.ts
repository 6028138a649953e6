/** What programs do with the files that they name. */
import { table, words } from "./table.ts";

/** Subcommands that name files without printing them. */
export const BLIND_SUBCOMMANDS = table({
  git: "add branch check-ignore checkout clean commit ls-files ls-tree push reset restore rm status switch worktree",
});

/** Their first operand is a pattern or a program, unless an option supplies that. */
export const PROGRAMMED = words("ack ag awk egrep fgrep gawk grep jq rg sd sed yq zgrep");

/** The last operand receives the others. */
export const COPYING = table({ "cp, mv, install, rsync, scp, git mv": true });

/** Programs that change their operands: always (`*`), or when given one of these options. */
export const EDITING = table({
  "touch, truncate, rm, unlink, sd, dos2unix, unix2dos, git rm": "*",
  "sed, perl, ruby, yq, gawk": "-i --in-place --inplace",
  "prettier, biome, markdownlint, markdownlint-cli2": "-w --write --fix",
});

/** Words that an edit would need, to make a script reach outside. */
export const REACHING_EDIT = /\b(curl|wget|gh|import|require)\b|fetch|http|request|socket/i;

/** Options that name the file, or the folder, that a program fills. */
export const OUTPUT_OPTIONS = table({
  "curl, http, https, xh, aria2c, yt-dlp, sort": "-o --out --output",
  "invoke-webrequest, iwr, invoke-restmethod, irm, start-bitstransfer": "--output",
  "wget, wget2, gh": "-O --output --output-document",
});
export const OUTPUT_FOLDER_OPTIONS = "-D -P --dir --directory-prefix --output-dir";

/** Programs that save each address under its own name: always (`*`), or when given one of these options. */
export const DOWNLOADING = table({
  "wget, wget2, aria2c": "*",
  curl: "-O --remote-name --remote-name-all",
  "http, https, xh": "-d --download",
});

/** After these words come a repository and, perhaps, the folder for it. */
export const CLONING = table({
  "git clone, git submodule add, gh repo clone, gh gist clone, glab repo clone, hg clone, degit": true,
});

/** Searches that go through folders: always (`*`), or when given one of these options. */
export const SEARCHING = table({
  "rg, ag, ack, git grep, diff, git diff, git show, git range-diff, git format-patch, jj diff, hg diff": "*",
  "grep, egrep, fgrep": "-r -R --recursive --dereference-recursive",
  "git log, git stash, git diff-tree, git diff-index, git whatchanged, git reflog":
    "-p -u -U --patch --unified",
  "git status": "-v --verbose",
});

/** With these options, a search prints names or counts, and no lines. */
export const SUMMARY_OPTIONS = table({
  "grep, egrep, fgrep, git grep":
    "-L -c -l -q --count --files-with-matches --files-without-match --name-only --quiet",
  "rg, ag, ack":
    "-c -l -q --count --count-matches --files --files-with-matches --files-without-match --quiet",
  diff: "-q --brief",
  "git diff, git show, jj diff, hg diff": `-s --compact-summary --dirstat --name-only --name-status --no-patch
    --numstat --quiet --raw --shortstat --stat --summary`,
});

export const COMMITTING = table({
  git: "am cherry-pick commit commit-tree merge rebase revert",
  "jj, hg": "commit",
  gt: "create modify",
});
