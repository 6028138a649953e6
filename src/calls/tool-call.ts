/** A tool call, sorted by its host into what the seal needs to know. `tool` is the host's name for it. */
export type ToolCall = { readonly tool: string } & (
  | {
      readonly kind: "shell";
      readonly command: string;
      readonly cwd?: string;
      readonly background?: boolean;
      readonly powershell?: boolean;
    }
  | { readonly kind: "read"; readonly paths: readonly string[] }
  /** Prints matching lines from the files under `paths`, or under the working folder if there are none. */
  | { readonly kind: "search"; readonly paths: readonly string[] }
  /** `text` is what the call puts there: a file's content, a replacement, or a patch's added lines. */
  | { readonly kind: "write"; readonly paths: readonly string[]; readonly text?: string }
  | { readonly kind: "todos"; readonly change: TodoChange }
  /** Arranges for `prompt` to come back later, as if it had been typed. */
  | { readonly kind: "schedule"; readonly prompt?: string }
  /** Questions, skills, subagents and the like, which touch no file. */
  | { readonly kind: "local" }
  /** Everything that is not on the host's allow-list. */
  | { readonly kind: "other" }
);

/** A change to the host's own todo list. Added todos are numbered from 1. */
export type TodoChange =
  { readonly open: readonly string[] } | { readonly add: string } | { readonly close: number };
