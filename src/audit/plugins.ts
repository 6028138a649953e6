// Plugins that run inside the host, as OpenCode's and Kilo Code's do.
import { posix } from "node:path";
import type { Host } from "../hosts/host.ts";
import { HOSTS } from "../hosts/index.ts";
import type { Config, Declaration } from "./hooks.ts";
import { hostListing, hostsLoading, type Layout } from "./layout.ts";
import { asRecord, strings } from "./structured.ts";
import { tracePlugin } from "./trace/index.ts";
import { folderOf, type Tree } from "./tree.ts";

const PACKAGE_ENTRY = /^(src\/)?(index|plugin|plugins?\/[^/]+)(?<!\.d|\.test)\.[jt]s$/;

export function findPlugins(tree: Tree, layout: Layout, configs: readonly Config[]): Declaration[] {
  const scripts = (tree.only ? [tree.only] : tree.files).filter((path) => /\.[jt]s$/.test(path));
  const listed = new Map(configs.flatMap((config) => listedIn(tree, config)));
  return [...new Set([...scripts, ...listed.keys()])].flatMap((path) => {
    const host = hostsLoading(layout.full(path))[0] ?? listed.get(path) ?? hostOfPackage(tree, path);
    const file = host && tree.read(path);
    if (!file) return [];
    const place = layout.placeOf(path);
    const hooks = Object.keys(host.conventions.events).map((event) => {
      const at = file.spot(Math.max(0, file.text.search(new RegExp(`["']${event}["']`))));
      return { at, event, matcher: "", ...tracePlugin(tree, { at, event, root: place.root }, file) };
    });
    return { place, hosts: [host], events: [], hooks, inProcess: true };
  });
}

/** A repository may itself be a plugin, to be installed from a registry. */
function hostOfPackage(tree: Tree, path: string): Host | undefined {
  const witness = PACKAGE_ENTRY.test(path) && tree.open(path.includes("plugin") ? path : "package.json");
  const text = witness ? witness.text : "";
  return HOSTS.find(({ conventions: { plugins } }) => plugins?.api && text.includes(plugins.api));
}

function listedIn(tree: Tree, { path, data, spot }: Config) {
  const host = hostListing(path);
  return (host ? [...strings(data.plugin), ...Object.keys(asRecord(data.plugins))] : []).flatMap((entry) => {
    const own = posix.join(folderOf(path), entry);
    if (host?.conventions.plugins?.api && tree.has(own)) return [[own, host] as const];
    const isFolder = tree.files.some((file) => file.startsWith(`${own}/`));
    if (!isFolder) tree.note(spot("plugin"), `The ${host?.name} plugin ${entry} is not followed.`);
    return [];
  });
}
