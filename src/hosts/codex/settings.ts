/** What in Codex's config decides whether hooks run, and whether our server may start. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { bestEffort } from "../../error.ts";
import { isWindows, type Machine } from "../../machine.ts";
import { findProject } from "../../plan/files/project.ts";
import { fields } from "../payload.ts";
import type { Obstacle, ReadConfig } from "../setup.ts";

export const PLUGIN_SERVER = "plankeep-plugin";
export const REQUIREMENTS = "requirements.toml";
/** 0.146 rejects a whole hooks.json over one resident hook. */
export const VERSIONS = { oldest: "0.146.0", resident: "0.153.0" };

export function userDir({ env, home }: Machine): string {
  return env.CODEX_HOME || join(home, ".codex");
}

export function userConfig(machine: Machine): string {
  return join(userDir(machine), "config.toml");
}

export function obstacles(machine: Machine, project: string | undefined, read: ReadConfig): Obstacle[] {
  const system = isWindows(machine) ? join(machine.env.ProgramData ?? "", "OpenAI", "Codex") : "/etc/codex";
  const files = [userConfig(machine), ...(project ? [join(project, ".codex", "config.toml")] : [])];
  return [...files, join(system, REQUIREMENTS)].flatMap((file): Obstacle[] => {
    const { features, mcp_servers, plugins, allow_managed_hooks_only } = read(file);
    const { hooks, codex_hooks } = fields(features);
    if ((hooks ?? codex_hooks) === false || allow_managed_hooks_only === true)
      return [{ stops: "all", cause: `${file} switches hooks off.`, fix: "Have them switched on there." }];
    const ours = machine.pluginDir
      ? Object.values(fields(plugins)).map((plugin) => fields(fields(plugin).mcp_servers)[PLUGIN_SERVER])
      : [fields(mcp_servers).plankeep, fields(mcp_servers)["plankeep-project"]];
    // Among an administrator's requirements, a table of servers is an allow-list.
    const isLimited = files.includes(file)
      ? ours.some((server) => fields(server).enabled === false)
      : mcp_servers && !ours.some(Boolean);
    const fix = "Use `--entry command`, which needs no server.";
    return isLimited
      ? [{ stops: "resident", cause: `${file} keeps plankeep's MCP server from running.`, fix }]
      : [];
  });
}

const installedIn = new Map<string, boolean>();

/** Codex would run a plugin's hooks and installed ones alike. It reads them once, so this does too. */
export function hasInstalledHooks(machine: Machine, cwd: string): boolean {
  const hasOurs = (dir: string) =>
    bestEffort(() => readFileSync(join(dir, "hooks.json")).includes("plankeep"));
  if (!installedIn.has(cwd))
    installedIn.set(cwd, [userDir(machine), join(findProject(cwd, {}), ".codex")].some(hasOurs));
  return installedIn.get(cwd) === true;
}

export function pluginsOf(machine: Machine, read: ReadConfig): [id: string, settings: unknown][] {
  return Object.entries(fields(read(userConfig(machine)).plugins)).filter(([id]) =>
    id.startsWith("plankeep@"),
  );
}

export function marketplacePlugin(machine: Machine, read: ReadConfig): string | undefined {
  const [id] = pluginsOf(machine, read).find(([, settings]) => fields(settings).enabled !== false) ?? [];
  if (!id) return undefined;
  const versions = join(userDir(machine), "plugins", "cache", id.slice("plankeep@".length), "plankeep");
  const newest = bestEffort(() => readdirSync(versions))
    ?.sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
    .at(-1);
  return newest && join(versions, newest);
}
