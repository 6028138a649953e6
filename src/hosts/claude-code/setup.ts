import { join } from "node:path";
import { hookGroup, residentInput } from "../claude-style.ts";
import { hookProgram, type Launch, packagedHook, packagedServer, residentServer } from "../launch.ts";
import {
  bookkeepingRules,
  type EntryKind,
  HOOK_TIMEOUT_SECONDS,
  json,
  listItem,
  type Materials,
  type PackagedPlugin,
  type Probe,
  RESIDENT_TOOL,
  type Setup,
  type Site,
  under,
} from "../setup.ts";
import { protocol } from "./protocol.ts";
import { fromMarketplace, ID, INSTALLED_PLUGIN, marketplaceInstalls, SERVER, userDir } from "./settings.ts";
import { formFile, HOOKS_FILE, PACKAGED_PARTS } from "./switch.ts";

/** A plugin in the skills folder loads with no further step, and its `bin` is on the agent's PATH (2.1.358). */
export function setup(site: Site): Setup {
  const hook = hookProgram(site, ID);
  const server = site.entry === "resident" ? residentServer(site, ID) : undefined;
  const plugin = {
    ".claude-plugin/plugin.json": json({ name: "plankeep", description: "Working memory for coding agents" }),
    ...pluginParts(site, hook, server),
    ...under("bin/", site.launchers),
  };
  const rules = [
    listItem(["permissions", "allow"], "Skill(plankeep)"),
    ...["Bash", "PowerShell"].flatMap((shell) =>
      bookkeepingRules((subcommand) => `${shell}(plankeep ${subcommand} *)`),
    ),
  ];
  return {
    files: under(INSTALLED_PLUGIN, plugin),
    standIns: server && under(INSTALLED_PLUGIN, { [HOOKS_FILE]: hooksFile(hook, "command", true) }),
    hostFolders: [join(userDir(site.machine), "plugins", "data", "plankeep-skills-dir")],
    entries: { [site.scope === "user" ? "settings.json" : "settings.local.json"]: rules },
    nextStep:
      site.scope === "project"
        ? "Claude Code loads a project's plugin once you trust the folder. Restart it after that."
        : undefined,
    probes: probes(hook, server),
  };
}

/** The parts lie under `dist`, since a `.mcp.json` at the root would also count for anyone who opens a checkout. */
export const packaged: PackagedPlugin = {
  files(materials, manifest) {
    const [root, folder] = [`\${CLAUDE_PLUGIN_ROOT}`, `./${PACKAGED_PARTS}`];
    const { "SKILL.md": skill = "", ...parts } = pluginParts(
      materials,
      packagedHook(root, ID),
      packagedServer(root, ID),
    );
    return {
      ".claude-plugin/plugin.json": json({
        ...manifest,
        skills: `${folder}/skills`,
        commands: `${folder}/commands`,
        hooks: `${folder}/${HOOKS_FILE}`,
        mcpServers: `${folder}/.mcp.json`,
      }),
      ...under(`${folder}/`, { ...parts, "skills/plankeep/SKILL.md": skill }),
    };
  },
  installedAt: (machine, read) => fromMarketplace(machine, read)?.dir,
  isAnywhere: (machine, read) => marketplaceInstalls(machine, read).length > 0,
  // The host skips a plugin in the skills folder whose name is taken (2.1.358).
  comesFirst: true,
  probes: (root) => probes(packagedHook(root, ID), packagedServer(root, ID)),
};

function pluginParts({ skill, commands }: Materials, hook: Launch, server?: Launch): Record<string, string> {
  const typed = Object.entries(commands).map(([name, text]) => [`commands/${name}.md`, typedOnly(text)]);
  return {
    "SKILL.md": skill,
    [HOOKS_FILE]: hooksFile(hook, server ? "resident" : "command", server !== undefined),
    ...(server && {
      [formFile("resident")]: hooksFile(hook, "resident", true),
      [formFile("command")]: hooksFile(hook, "command", true),
      ".mcp.json": json({ mcpServers: { hooks: server } }),
    }),
    ...Object.fromEntries(typed),
  };
}

function hooksFile(hook: Launch, entry: EntryKind, hasServer: boolean): string {
  const check = entry === "resident" ? "--check-server" : "--check-spare-server";
  const hooks = protocol.events.map((event) => {
    // The commands that need no server also find out whether it may run.
    const flags = hasServer && event.needsCommand ? [check] : [];
    const handler =
      entry === "resident" && !event.needsCommand
        ? { type: "mcp_tool", server: SERVER, tool: RESIDENT_TOOL, input: residentInput(protocol, event) }
        : { type: "command", ...hook, args: [...hook.args, ...flags] };
    return [event.name, [hookGroup({ ...handler, timeout: HOOK_TIMEOUT_SECONDS }, event.matcher)]];
  });
  return json({ hooks: Object.fromEntries(hooks) });
}

function probes(hook: Launch, server?: Launch): Probe[] {
  return [{ kind: "command", ...hook }, ...(server ? [{ kind: "resident" as const, ...server }] : [])];
}

/** Keeps a command out of the model's context and reach. */
function typedOnly(command: string): string {
  return command.replace("---\n", "---\ndisable-model-invocation: true\n");
}
