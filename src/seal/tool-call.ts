/** A tool call, sorted by its host into what the seal needs to know. `tool` is the host's name for it. */
export type ToolCall = { readonly tool: string } & (
  | { readonly kind: "shell"; readonly command: string; readonly cwd?: string; readonly background?: boolean }
  | { readonly kind: "read" | "write"; readonly paths: readonly string[] }
  /** Questions, task lists, skills, subagents and the like, which touch no file. */
  | { readonly kind: "local" }
  /** Everything that is not on the host's allow-list. */
  | { readonly kind: "other" }
);
