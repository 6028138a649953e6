/** plankeep as a dependency of someone's own agent, with nothing installed. */
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import skill from "../../skill/SKILL.md?raw";
import { type Env, homeIn, type Machine, pathWithLauncher } from "../machine.ts";
import { settleState } from "../state/lodging.ts";

/** The skill, for a system prompt. */
export const INSTRUCTIONS: string = skill.replace(/^---[\s\S]*?---\s*/, "# Working memory\n\n");

/** Its `env` also finds this package's `plankeep` command. */
export function embeddedIn(cwd = ".", env: Env = process.env): Machine {
  // The bundles lie in `dist`.
  const pluginDir = resolve(fileURLToPath(import.meta.url), "../..");
  const machine = { env, home: homeIn(env), cwd: resolve(cwd), now: Date.now, pluginDir };
  settleState(machine);
  // Windows has `Path`, and of two spellings only one would be passed on.
  const name = Object.keys(env).find((key) => /^path$/i.test(key) && process.platform === "win32") ?? "PATH";
  return { ...machine, env: { ...env, [name]: pathWithLauncher(machine, env[name]) } };
}
