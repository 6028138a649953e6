import { resolve } from "node:path";
import { readSearch } from "./search-paths.ts";
import type { ToolCall } from "./tool-call.ts";

/** What the user's own config adds to the allow-list. */
export interface Allowances {
  /** Tool names. A final `*` matches any ending. */
  readonly localTools: readonly string[];
  /** The first words of shell commands. */
  readonly localCommands: readonly string[];
}

/** Why a call may take in outside content. */
export interface Outside {
  readonly kind: "call";
  readonly tool: string;
  /** The program, as a person would put it in `localCommands`. */
  readonly command?: string;
  /** It is merely unknown or unreadable, so a person may well know it to be local. */
  readonly declarable?: true;
}

/** What a tool call is about to do, as far as its text tells. */
export interface Reading {
  readonly call: ToolCall;
  /** Present unless the call is known to be local. */
  readonly outside?: Outside;
  /** Paths that it may show the content of, and paths that it may change. They can hold wildcards. */
  readonly reads: readonly string[];
  readonly writes: readonly string[];
  /** Files and folders that it fills from the network. */
  readonly saves: readonly string[];
  /** Folders from which it prints lines of files that it does not name, as a diff or a wide search does. */
  readonly searches: readonly string[];
  /** The arguments of each plankeep command in it. */
  readonly bookkeeping: readonly (readonly string[])[];
  /** Every folder that a shell command starts in, enters or points a program at. */
  readonly folders: readonly string[];
  /** Whether something in it may make our commands pick another plan. */
  readonly selectsPlan: boolean;
  readonly background: boolean;
  readonly commits: boolean;
}

/** A call of which nothing more is known. */
export function plainReading(call: ToolCall): Reading {
  return {
    call,
    reads: [],
    writes: [],
    saves: [],
    searches: [],
    bookkeeping: [],
    folders: [],
    selectsPlan: false,
    background: false,
    commits: false,
  };
}

export async function readCall(call: ToolCall, cwd: string, allowances: Allowances): Promise<Reading> {
  const plain = plainReading(call);
  const outside: Outside = { kind: "call", tool: call.tool };
  switch (call.kind) {
    case "local":
    case "todos":
    case "schedule":
      return plain;
    case "read":
      return { ...plain, reads: call.paths.map((path) => resolve(cwd, path)) };
    case "search":
      return { ...plain, ...readSearch(call.paths, cwd) };
    case "write": {
      // Editing tools echo the lines around a change.
      const paths = call.paths.map((path) => resolve(cwd, path));
      return { ...plain, reads: paths, writes: paths };
    }
    case "shell": {
      const { readShell } = await import("./shell-reading.ts");
      return { call, ...(await readShell(call, cwd, allowances.localCommands)) };
    }
    default:
      return allowances.localTools.some((name) => namesTool(name, call.tool)) ? plain : { ...plain, outside };
  }
}

function namesTool(name: string, tool: string): boolean {
  return name.endsWith("*") ? tool.startsWith(name.slice(0, -1)) : tool === name;
}
