/**
 * The plugin carries its hooks in both forms, and `hooks.json` is a copy of one. The host reads it before any hook
 * runs, and has no way to silence a hook whose server is barred (2.1.358), so a switch takes effect with the next load.
 */
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { bestEffort } from "../../error.ts";
import type { Machine } from "../../machine.ts";
import { replace } from "../../state/disk.ts";
import { DAY } from "../../state/prune.ts";
import type { EntryKind } from "../setup.ts";

export const HOOKS_FILE = "hooks/hooks.json";
export const PACKAGED_PARTS = "dist/claude-code";
/** Long enough that someone who bars servers only now and then is not met by errors every Monday. */
const WITHOUT_SERVER_MS = 3 * DAY;

export function formFile(entry: EntryKind): string {
  return `hooks/${entry}.json`;
}

/** The folder that has `hooks`, in the plugin that started this process. */
export function runningPlugin({ env, pluginDir }: Machine): string | undefined {
  return pluginDir ? join(pluginDir, PACKAGED_PARTS) : env.CLAUDE_PLUGIN_ROOT;
}

export function hasSwitched(plugin: string): boolean {
  const read = (name: string) => readFileSync(join(plugin, name));
  return bestEffort(() => read(HOOKS_FILE).equals(read(formFile("command")))) ?? false;
}

/** Says whether it worked, since the folder may be read-only. */
export function switchTo(entry: EntryKind, plugin: string | undefined): boolean {
  if (!plugin) return false;
  const copy = () => {
    replace(join(plugin, HOOKS_FILE), readFileSync(join(plugin, formFile(entry)), "utf8"));
    return true;
  };
  return bestEffort(copy) ?? false;
}

/** For the server, which by running shows that it may. */
export function switchBackIfDue(machine: Machine): void {
  const plugin = runningPlugin(machine);
  if (!plugin || !hasSwitched(plugin)) return;
  const lastBarred = statSync(join(plugin, HOOKS_FILE)).mtimeMs;
  if (machine.now() - lastBarred > WITHOUT_SERVER_MS) switchTo("resident", plugin);
}
