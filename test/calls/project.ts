import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { onTestFinished } from "vitest";
import { readCall } from "../../src/calls/reading.ts";

export const NOTHING_EXTRA = { localTools: [], localCommands: [] };

/** A folder with these files, in which commands are judged and never run. */
export function project(files = {}, { powershell = false, localCommands = [] } = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "plankeep-calls-")));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, text] of Object.entries({ ".git/HEAD": "", ...files })) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const read = (command, more = {}) =>
    readCall({ tool: "Bash", kind: "shell", command, powershell, ...more }, root, {
      localTools: [],
      localCommands,
    });
  const shorten = (paths) => paths.map((path) => relative(root, path).replaceAll("\\", "/") || ".").sort();
  return {
    root,
    read,
    shorten,
    /** `local`, or the program that is named as the way outside. */
    verdict: async (command) => {
      const { outside } = await read(command);
      return outside ? (outside.command ?? "unreadable") : "local";
    },
    paths: async (field, command) => shorten((await read(command))[field]),
  };
}
