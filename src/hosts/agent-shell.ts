import type { Env } from "../machine.ts";
import { HOSTS } from "./index.ts";

export interface AgentShell {
  /** Known only where the host tells its shell, and no second host claims the same shell. */
  readonly conversation?: string;
}

/** Whether this environment is that of a shell that an agent runs. */
export function agentShell(env: Env): AgentShell | undefined {
  const hosts = HOSTS.filter(({ shell }) =>
    [shell.conversation, ...shell.signs].some((name) => name && env[name]),
  );
  if (hosts.length === 0) return undefined;
  const conversations = new Set(
    hosts.flatMap(({ shell }) => (shell.conversation && env[shell.conversation]) || []),
  );
  return { conversation: conversations.size === 1 ? [...conversations][0] : undefined };
}

/** Every variable that gives away an agent's shell. */
export const AGENT_SIGNS = [
  ...new Set(HOSTS.flatMap(({ shell }) => [shell.conversation ?? [], shell.signs].flat())),
];

/** Whether an agent's shell started the host in whose environment this runs. `ownSigns` it sets by itself. */
export function isNested(env: Env, ownSigns: readonly string[]): boolean {
  return AGENT_SIGNS.some((name) => env[name] && !ownSigns.includes(name));
}
