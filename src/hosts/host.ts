import type { Conventions } from "./conventions.ts";
import type { Headless } from "./headless.ts";

export type HostId = "claude-code" | "codex" | "cursor" | "opencode" | "kilo" | "codebuddy" | "mastra-code";

/** Everything that plankeep knows about one agent host. */
export interface Host {
  readonly id: HostId;
  readonly name: string;
  /** Its executable. */
  readonly program: string;
  readonly conventions: Conventions;
  /** Variables set in the agent's shell: one that names the conversation, and others that give the host away. */
  readonly shell: { readonly conversation?: string; readonly signs: readonly string[] };
  readonly headless?: Headless;
}
