// Builds the package whenever npm prepares it: in a checkout, for `npm pack`, and for an install from a git URL.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";

const node = (...args) => execFileSync(process.execPath, args, { stdio: ["ignore", 2, 2] });

// For a global install, npm leaves out the build's own dependencies.
if (!existsSync("node_modules/rolldown")) {
  const here = ["--global=false", "--location=project", "--prefix", process.cwd()];
  node(
    process.env.npm_execpath,
    "ci",
    ...here,
    "--include=dev",
    "--ignore-scripts",
    "--no-audit",
    "--no-fund",
  );
}
node("scripts/build.mjs");
node("node_modules/typescript/bin/tsc", "--project", "tsconfig.types.json");

// For a global install from git, npm 11 also links its temporary clone where the package is about to be
// unpacked, and then deletes the clone. An empty folder is what it expects to find there.
const { npm_config_global_prefix: prefix = "", _PACOTE_NO_PREPARE_: isInnerRun } = process.env;
const target = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules/plankeep");
const isTemporaryClone = basename(process.cwd()).startsWith("git-clone");
if (isTemporaryClone && !isInnerRun && existsSync(target) && realpathSync(target) === realpathSync(".")) {
  unlinkSync(target);
  mkdirSync(target);
}
