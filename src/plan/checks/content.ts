/**
 * What a project's files hold now. Each is known by the id that git gives its content, so the index answers for every
 * unchanged file, and a commit changes nothing.
 */
import { createHash } from "node:crypto";
import { accessSync, constants, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { bestEffort, PlankeepError } from "../../error.ts";
import type { Env } from "../../machine.ts";
import type { Place } from "../files/project.ts";
import { type Git, gitIn } from "./git.ts";
import { counts, MOST_WALKED, statOf, walk } from "./project-files.ts";

/** For each file in order, its path and then what tells its versions apart. */
export type Content = string[];

interface Repository {
  readonly git: Git;
  /** The way from its top to the project. */
  readonly prefix: string;
}

/** Reading a larger file would stall every hook, so its size and times stand for it. */
const MOST_HASHED_BYTES = 256 * 1024 * 1024;
const [PLAIN, EXECUTABLE] = ["100644", "100755"];
const STATUS = ["status", "--porcelain", "-z", "-uall", "--no-renames", "--ignore-submodules=all", "."];

export function contentOf({ root, path }: Place, env: Env): Content {
  // Another tool's plan lies among the project's files, and the result is written into it.
  const own = asBytes(path);
  return contentIn(root, env, (each) => each !== own && counts(each)).sort();
}

export function hashOfContent(content: Content): string {
  return createHash("sha256").update(content.join("\0"), "latin1").digest("hex");
}

export function changedBetween(before: Content, after: Content): string[] {
  const [was, is] = [new Set(before), new Set(after)];
  const changed = [...before, ...after].filter((file) => was.has(file) !== is.has(file));
  return [...new Set(changed.map((file) => Buffer.from(file.split("\0", 1).join(), "latin1").toString()))];
}

function contentIn(folder: string, env: Env, isWanted: (path: string) => boolean): Content {
  const git = gitIn(folder, env);
  const ask = (...args: string[]) => git.run(args)?.toString("latin1");
  const prefix = ask("rev-parse", "--show-prefix")?.slice(0, -1);
  const [changes, index] =
    prefix === undefined ? [] : [ask(...STATUS), ask("ls-files", "-z", "-v", "--stage")];
  // A project that an outer repository ignores, such as one for a home folder, lists nothing.
  if (prefix === undefined || changes === undefined || index === undefined || changes + index === "")
    return read(folder, env, walked(folder).filter(isWanted));

  const unsure = new Set(
    changes.split("\0").flatMap((line) => line.slice("XY ".length + prefix.length) || []),
  );
  const content: Content = [];
  for (const line of index.split("\0")) {
    const tab = line.indexOf("\t");
    const path = line.slice(tab + 1);
    if (!path || unsure.has(path) || !isWanted(path)) continue;
    // Links and submodules have other modes, and a file that git was told not to look at has another tag.
    if (!line.startsWith("H 100")) unsure.add(path);
    else
      content.push(`${path}\0${git.tracksModes ? line.slice(2, tab - 2) : PLAIN + line.slice(8, tab - 2)}`);
  }
  return content.concat(read(folder, env, [...unsure].filter(isWanted), { git, prefix }));
}

function walked(folder: string): string[] {
  const { files, complete } = walk(folder);
  if (complete) return files.map(asBytes);
  throw new PlankeepError(
    "too-many-files",
    `The project has no git repository and more than ${MOST_WALKED.toLocaleString("en")} files, too many to tie a check to.`,
    "List data and build folders in a .gitignore file, or run `git init`.",
  );
}

/** Looks at the files themselves. */
function read(folder: string, env: Env, paths: readonly string[], repository?: Repository): Content {
  const content: Content = [];
  const regular: { path: string; file: Buffer; mode: string }[] = [];
  for (const path of paths) {
    const file = Buffer.from(`${asBytes(folder)}/${path}`, "latin1");
    const stats = statOf(file);
    if (stats?.isSymbolicLink()) {
      content.push(`${path}\0link ${readlinkSync(file, "latin1")}`);
    } else if (stats?.isDirectory() && statOf(join(String(file), ".git"))) {
      // Git lists a submodule or a nested repository as one entry.
      for (const inner of contentIn(String(file), env, counts))
        content.push(`${path.replace(/\/$/, "")}/${inner}`);
    } else if (stats?.isFile() && stats.size <= MOST_HASHED_BYTES && isReadable(file)) {
      const isExecutable = repository?.git.tracksModes !== false && stats.mode & constants.S_IXUSR;
      regular.push({ path, file, mode: isExecutable ? EXECUTABLE : PLAIN });
    } else if (stats?.isFile()) {
      content.push(`${path}\0unread ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`);
    }
  }
  const ids =
    repository && regular.length > 0
      ? idsFrom(
          repository,
          regular.map(({ path }) => path),
        )
      : undefined;
  for (const [index, { path, file, mode }] of regular.entries())
    content.push(`${path}\0${mode} ${ids?.[index] ?? blobId(file)}`);
  return content;
}

/** Git converts line endings as a commit would. It takes these paths from the top of the repository. */
function idsFrom({ git, prefix }: Repository, paths: readonly string[]): string[] | undefined {
  const quoted = paths.map(
    (path) => `"${(prefix + path).replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"\n`,
  );
  return git
    .run(["hash-object", "--stdin-paths"], Buffer.from(quoted.join(""), "latin1"))
    ?.toString()
    .split("\n");
}

function blobId(file: Buffer): string | undefined {
  // A file can go between the listing and this look.
  const bytes = bestEffort(() => readFileSync(file));
  return bytes && createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

function isReadable(file: Buffer): boolean {
  return bestEffort(() => accessSync(file, constants.R_OK) ?? true) ?? false;
}

/** A file's name need not be UTF-8, so paths are kept with one character a byte. */
function asBytes(path: string): string {
  return Buffer.from(path).toString("latin1");
}
