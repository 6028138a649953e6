import { execFileSync } from "node:child_process";
import { contentOf, hashOfContent } from "../../src/plan/checks/content.ts";
import { placeOf } from "../../src/plan/files/project.ts";
import { scratch } from "../scratch.ts";

const IDENTITY = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];

/** A scratch project that can use git, and tell the hash of its content. */
export function project(files) {
  const made = scratch(files);
  const git = (...args) =>
    execFileSync("git", [...IDENTITY, ...args], { cwd: made.root, env: made.env, stdio: "pipe" });
  const commit = () => {
    git("add", "--all");
    git("commit", "--allow-empty", "--message", "Save");
  };
  const hash = (folder = made.root) => hashOfContent(contentOf(placeOf(folder, "root"), made.env));
  return { ...made, git, commit, hash };
}

export function repository(files) {
  const made = project(files);
  made.git("init");
  made.commit();
  return made;
}
