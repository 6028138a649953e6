import type { ToolCall } from "../calls/tool-call.ts";
import { fields, type Payload, text } from "./payload.ts";

/** A host's allow-list, by tool name. Every tool that is not on it counts as outside. */
export interface Tools {
  readonly shell: readonly string[];
  readonly read: readonly string[];
  readonly write: readonly string[];
  readonly local: readonly string[];
}

/** The arguments by which any host's tools name a file. */
export const PATH_ARGUMENTS = ["file_path", "filePath", "notebook_path", "path"] as const;
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

export function sortCall(tools: Tools, name: unknown, args: unknown): ToolCall {
  const tool = text(name) ?? "unnamed";
  const input = fields(args);
  const command = text(input.command);
  if (tools.shell.includes(tool) && command !== undefined) {
    const background = String(input.run_in_background ?? input.background) === "true";
    return { tool, kind: "shell", command, cwd: text(input.workdir ?? input.cwd), background };
  }
  if (tools.read.includes(tool)) return { tool, kind: "read", paths: pathsIn(input) };
  if (tools.write.includes(tool)) return { tool, kind: "write", paths: pathsIn(input) };
  return { tool, kind: tools.local.includes(tool) ? "local" : "other" };
}

function pathsIn(input: Payload): string[] {
  const patch = text(input.patchText ?? input.command) ?? "";
  const filter = text(input.glob ?? input.include);
  return [
    ...PATH_ARGUMENTS.flatMap((key) => text(input[key]) ?? []),
    ...Array.from(patch.matchAll(PATCHED_FILE), ([, path = ""]) => path.trim()),
    // A search's filter applies at any depth.
    ...(filter === undefined ? [] : [`**/${filter}`]),
  ];
}
