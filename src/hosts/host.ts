import type { Conventions } from "./conventions.ts";

export type HostId = "claude-code" | "codex" | "cursor" | "opencode" | "kilo" | "codebuddy" | "mastra-code";

/** Everything that plankeep knows about one agent host. */
export interface Host {
  readonly id: HostId;
  readonly name: string;
  /** Its executable. */
  readonly program: string;
  readonly conventions: Conventions;
}
