// Plugins that run inside the host, as OpenCode's and Kilo Code's do.
import { posix } from "node:path";
import type { Host } from "../hosts/host.ts";
import { opencode } from "../hosts/opencode/index.ts";
import type { Config, Declaration } from "./hooks.ts";
import { hostsLoading, type Layout } from "./layout.ts";
import { asRecord, strings } from "./structured.ts";
import { tracePlugin } from "./trace/index.ts";
import { folderOf, type Tree } from "./tree.ts";

const PLUGIN_API = /["']@(opencode-ai|kilocode)\/plugin["']/;
const PACKAGE_ENTRY = /^(src\/)?(index|plugin|plugins?\/[^/]+)(?<!\.d|\.test)\.[jt]s$/;

export function findPlugins(tree: Tree, layout: Layout, configs: readonly Config[]): Declaration[] {
  const scripts = (tree.only ? [tree.only] : tree.files).filter((path) => /\.[jt]s$/.test(path));
  const found = new Map<string, Host>();
  for (const path of [...inPackage(tree, scripts), ...configs.flatMap((config) => listedIn(tree, config))])
    found.set(path, opencode);
  for (const path of scripts) for (const host of hostsLoading(layout.full(path))) found.set(path, host);

  return [...found].flatMap(([path, host]) => {
    const file = tree.read(path);
    if (!file) return [];
    const place = layout.placeOf(path);
    const traces = tracePlugin(
      tree,
      { at: file.spot(0), event: "", root: place.root },
      Object.keys(host.conventions.events),
    );
    const hooks = Array.from(traces, ([event, trace]) => {
      const at = file.spot(Math.max(0, file.text.search(new RegExp(`["']${event}["']`))));
      return { at, event, matcher: "", ...trace };
    });
    return { place, hosts: [host], events: [], hooks, inProcess: true };
  });
}

/** The entry points of a repository that is itself a plugin, to be installed from a registry. */
function inPackage(tree: Tree, scripts: readonly string[]): string[] {
  const usesApi = (path: string) => tree.has(path) && PLUGIN_API.test(tree.read(path)?.text ?? "");
  return scripts.filter(
    (path) => PACKAGE_ENTRY.test(path) && usesApi(path.includes("plugin") ? path : "package.json"),
  );
}

function listedIn(tree: Tree, { path, data, spot }: Config): string[] {
  if (path.endsWith("plugins/plugins.json")) {
    for (const id of Object.keys(asRecord(data.plugins)))
      tree.note(spot("plugins", id), `The Mastra Code plugin ${id} is not followed.`);
  }
  if (!/(opencode|kilo)\.jsonc?$/.test(path)) return [];
  return strings(data.plugin).flatMap((entry) => {
    const own = posix.join(folderOf(path), entry);
    if (tree.has(own)) return own;
    const isFolder = tree.files.some((file) => file.startsWith(`${own}/`));
    return (
      (isFolder
        ? undefined
        : tree.note(spot("plugin"), `The plugin ${entry} is not in the audited folder.`)) ?? []
    );
  });
}
