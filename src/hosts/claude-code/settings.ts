/** What in Claude Code's settings decides whether our plugin loads, and whether its server may start. */
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { bestEffort } from "../../error.ts";
import type { Machine } from "../../machine.ts";
import { packagedServer, residentServer } from "../launch.ts";
import { fields, type Payload, text } from "../payload.ts";
import { hooksSwitchedOff, type Settings, settingsFiles } from "../settings.ts";
import type { Obstacle, Problem, ReadConfig, Site } from "../setup.ts";
import { hasSwitched, PACKAGED_PARTS } from "./switch.ts";

export const ID = "claude-code";
export const SERVER = "plugin:plankeep:hooks";
export const INSTALLED_PLUGIN = "skills/plankeep/";

const MANAGED_DIRS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

export function userDir({ env, home }: Machine): string {
  return env.CLAUDE_CONFIG_DIR || join(home, ".claude");
}

export function obstacles(machine: Machine, project: string | undefined, read: ReadConfig): Obstacle[] {
  const load = (file: string): Settings => ({ file, values: read(file) });
  const managed = managedFiles(machine).map(load);
  const layers = [
    ...settingsFiles(userDir(machine), project && join(project, ".claude")).map(load),
    ...managed,
  ];
  const exclusive = join(managedDir(machine), "managed-mcp.json");
  const limitedIn = existsSync(exclusive) ? exclusive : layerThatBarsServer(machine, layers, managed)?.file;
  const noServer = (file: string): Obstacle => ({
    stops: "resident",
    cause: `${file} limits which MCP servers may run.`,
    fix: "Use `--entry command`, which needs no server.",
    isWorkedAround: doesWithoutServer(machine, project, read),
  });
  return [
    ...hooksSwitchedOff(layers),
    ...managed.flatMap(forbidden),
    ...(limitedIn ? [noServer(limitedIn)] : []),
  ];
}

export function diagnose({ machine, dir, scope, entry }: Site, read: ReadConfig): Problem[] {
  const id = fromMarketplace(machine, read)?.id ?? "plankeep@skills-dir";
  const files = settingsFiles(userDir(machine), dir, join(machine.cwd, ".claude"));
  const enabled: Payload = Object.assign({}, ...files.map((file) => read(file).enabledPlugins));
  if (enabled[id] === false)
    return [{ cause: "The plugin is disabled.", fix: `Run \`claude plugin enable ${id}\`.` }];
  const state = read(join(machine.env.CLAUDE_CONFIG_DIR || machine.home, ".claude.json"));
  const here = Object.entries(fields(state.projects))
    .filter(([folder]) => isAround(folder, machine))
    .map(([, project]) => fields(project));
  if (scope === "project" && !here.some(({ hasTrustDialogAccepted }) => hasTrustDialogAccepted))
    return [
      {
        cause: "Claude Code does not trust this project.",
        fix: "Start it here, trust the folder, and restart it.",
      },
    ];
  const isDisabled = here.some(({ disabledMcpServers }) => items(disabledMcpServers).includes(SERVER));
  if (isDisabled && entry === "resident" && !doesWithoutServer(machine, dirname(dir), read))
    return [
      { cause: "The plugin's server is disabled in this project.", fix: `Enable ${SERVER} under /mcp.` },
    ];
  return [];
}

interface MarketplaceInstall {
  readonly id: string;
  readonly dir?: string;
  /** Absent where it is the user's own. */
  readonly project?: string;
}

/** Even while it is disabled, it keeps the one in the skills folder from loading (2.1.358). */
export function fromMarketplace(machine: Machine, read: ReadConfig): MarketplaceInstall | undefined {
  return marketplaceInstalls(machine, read).find(({ project }) => !project || isAround(project, machine));
}

export function marketplaceInstalls(machine: Machine, read: ReadConfig): MarketplaceInstall[] {
  const { plugins } = read(join(userDir(machine), "plugins", "installed_plugins.json"));
  return Object.entries(fields(plugins))
    .filter(([id]) => id.startsWith("plankeep@"))
    .flatMap(([id, installs]) =>
      items(installs)
        .map(fields)
        .map(({ installPath, projectPath }) => ({ id, dir: text(installPath), project: text(projectPath) })),
    );
}

/** Whether the plugin that runs here has switched to command hooks by itself. */
function doesWithoutServer(machine: Machine, project: string | undefined, read: ReadConfig): boolean {
  const packaged = fromMarketplace(machine, read)?.dir;
  const hostDirs = [userDir(machine), ...(project ? [join(project, ".claude")] : [])];
  const plugins = packaged
    ? [join(packaged, PACKAGED_PARTS)]
    : hostDirs.map((dir) => join(dir, INSTALLED_PLUGIN));
  return plugins.some(hasSwitched);
}

function isAround(folder: string, { cwd }: Machine): boolean {
  return join(cwd, "/").startsWith(join(folder, "/"));
}

/** Allow-lists add up, and admit a plugin's server only by its exact command (2.1.358). */
function layerThatBarsServer(
  machine: Machine,
  layers: Settings[],
  managed: Settings[],
): Settings | undefined {
  const { pluginDir } = machine;
  const { command, args } = pluginDir ? packagedServer(pluginDir, ID) : residentServer({ machine }, ID);
  const isOurs = (item: unknown) => isDeepStrictEqual(fields(item).serverCommand, [command, ...args]);
  const counted = managed.some(({ values }) => values.allowManagedMcpServersOnly) ? managed : layers;
  const lists = counted.filter(({ values }) => values.allowedMcpServers !== undefined);
  const isListed = lists.some(({ values }) => items(values.allowedMcpServers).some(isOurs));
  const denial = layers.find(({ values }) =>
    items(values.deniedMcpServers).some((item) => isOurs(item) || fields(item).serverName === SERVER),
  );
  return denial ?? (isListed ? undefined : lists[0]);
}

function forbidden({ file, values }: Settings): Obstacle[] {
  const namesSkillsDir = (list: unknown) => items(list).some((item) => fields(item).source === "skills-dir");
  const { allowManagedHooksOnly, strictKnownMarketplaces, blockedMarketplaces } = values;
  if (allowManagedHooksOnly === true) {
    const fix = "Ask your administrator to enable the plankeep plugin in that file.";
    const isEnabled = Object.entries(fields(values.enabledPlugins)).some(
      ([id, on]) => on && id.startsWith("plankeep@"),
    );
    return isEnabled ? [] : [{ stops: "all", cause: `${file} allows managed hooks only.`, fix }];
  }
  if (
    namesSkillsDir(blockedMarketplaces) ||
    (strictKnownMarketplaces && !namesSkillsDir(strictKnownMarketplaces))
  ) {
    const fix =
      'Ask your administrator to allow the source "skills-dir", or a marketplace that has plankeep.';
    return [{ stops: "install", cause: `${file} blocks plugins in the skills folder.`, fix }];
  }
  return [];
}

function managedFiles(machine: Machine): string[] {
  const dropIns = join(managedDir(machine), "managed-settings.d");
  const names = (bestEffort(() => readdirSync(dropIns)) ?? []).filter((name) => name.endsWith(".json"));
  return [
    join(managedDir(machine), "managed-settings.json"),
    ...names.sort().map((name) => join(dropIns, name)),
  ];
}

function managedDir({ env, platform = process.platform }: Machine): string {
  return env.CLAUDE_CODE_MANAGED_SETTINGS_PATH || (MANAGED_DIRS[platform] ?? "/etc/claude-code");
}

function items(list: unknown): unknown[] {
  return Array.isArray(list) ? list : [];
}
