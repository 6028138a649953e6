/** Tells git how to merge plans. Two branches add their notes at the same spot, which git would call a conflict. */
import { spawnSync } from "node:child_process";
import { accessSync, appendFileSync, constants, existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { bestEffort } from "../../error.ts";
import type { Env } from "../../machine.ts";
import {
  FINDINGS_FILE,
  PLAN_FILE,
  PLANNING_DIR,
  type Place,
  PROGRESS_FILE,
  ROOT_ID,
  SIDE_FILE,
} from "./project.ts";
import type { Repository } from "./repository.ts";

const RULES = [
  [FINDINGS_FILE, "union"],
  [PROGRESS_FILE, "union"],
  [PLAN_FILE, "plankeep"],
  [SIDE_FILE, "plankeep"],
];

/** Fails unless, in every conflict, both sides only added lines, and none of them is a task, a phase or a field. */
const ONLY_NOTES = [
  "/^<<<<<<< /{side=1;next}",
  "/^[|][|][|][|][|][|][|] /{side=2;next}",
  "side&&/^=======/{side=1;next}",
  "/^>>>>>>> /{side=0}",
  "side==2||side&&/^[^[:alpha:]]*[[].[]]|^###|Phase [0-9]+:|Status:|Check:/{exit 1}",
].join(" ");

/** It needs only git and the tools that git itself needs, so merges still work once plankeep is uninstalled. */
const DRIVER = [
  `git merge-file -p --diff3 %A %O %B | awk '${ONLY_NOTES}' && both="--union --diff3" || both=`,
  "git merge-file $both --marker-size=%L -L ours -L base -L theirs %A %O %B || exit 1",
].join("; ");

/** Once for each repository and project. It changes no tracked file, so that no check goes stale and no diff grows. */
export function teachGitToMerge({ root, id }: Place, { top, commonDir }: Repository, env: Env): void {
  const file = join(commonDir, "info", "attributes");
  const project = `/${relative(top, root).replaceAll(sep, "/")}/`
    .replace("//", "/")
    .replace(/[\s"*[\\]/g, "?");
  const folder = id === ROOT_ID ? project : `${project}${PLANNING_DIR}/**/`;
  const heading = `# plankeep: plans in ${folder}\n`;
  // A sandbox may keep git's folder from us. Git then reports a conflict, and nothing is lost.
  bestEffort(() => {
    if (existsSync(file) && readFileSync(file, "utf8").includes(heading)) return;
    accessSync(join(commonDir, "config"), constants.W_OK);
    // Windows would otherwise look for git in the project first.
    const options = { cwd: top, env: { ...env, NoDefaultCurrentDirectoryInExePath: "1" } };
    spawnSync("git", ["config", "--local", "merge.plankeep.driver", DRIVER], options);
    const rules = RULES.filter(([name]) => id !== ROOT_ID || name !== SIDE_FILE);
    mkdirSync(dirname(file), { recursive: true });
    appendFileSync(
      file,
      `\n${heading}${rules.map(([name, driver]) => `${folder}${name} merge=${driver}\n`).join("")}`,
    );
  });
}
