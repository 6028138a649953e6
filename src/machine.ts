import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

export type Env = Readonly<Record<string, string | undefined>>;

/** The surroundings of a run. They are passed in, so that tests and the demo can supply their own. */
export interface Machine {
  readonly env: Env;
  readonly home: string;
  readonly cwd: string;
  /** Milliseconds since the epoch. */
  now(): number;
}

export function thisMachine(): Machine {
  return { env: process.env, home: homedir(), cwd: process.cwd(), now: Date.now };
}

const XDG_DEFAULTS = { CONFIG: ".config", DATA: ".local/share", STATE: ".local/state" };

export function xdgDir({ env, home }: Machine, kind: keyof typeof XDG_DEFAULTS): string {
  const chosen = env[`XDG_${kind}_HOME`];
  return chosen && isAbsolute(chosen) ? chosen : join(home, XDG_DEFAULTS[kind]);
}
