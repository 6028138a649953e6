import { hookGroup, residentInput } from "../claude-style.ts";
import { hookProgram, type Launch, packagedHook, packagedServer, residentServer } from "../launch.ts";
import {
  bookkeepingRules,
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
import { fromMarketplace, ID, SERVER } from "./settings.ts";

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
    files: under("skills/plankeep/", plugin),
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
    const [root, folder] = [`\${CLAUDE_PLUGIN_ROOT}`, `./dist/${ID}`];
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
        hooks: `${folder}/hooks/hooks.json`,
        mcpServers: `${folder}/.mcp.json`,
      }),
      ...under(`${folder}/`, { ...parts, "skills/plankeep/SKILL.md": skill }),
    };
  },
  installedAt: (machine, read) => fromMarketplace(machine, read)?.dir,
  // The host skips a plugin in the skills folder whose name is taken (2.1.358).
  comesFirst: true,
  probes: (root) => probes(packagedHook(root, ID), packagedServer(root, ID)),
};

function pluginParts({ skill, commands }: Materials, hook: Launch, server?: Launch): Record<string, string> {
  const hooks = protocol.events.map((event) => {
    // The one command that runs before the first call also makes sure that the server is allowed to.
    const check = server && event.heardBy?.includes("model") ? ["--check-server"] : [];
    const handler =
      server && !event.needsCommand
        ? { type: "mcp_tool", server: SERVER, tool: RESIDENT_TOOL, input: residentInput(protocol, event) }
        : { type: "command", ...hook, args: [...hook.args, ...check] };
    return [event.name, [hookGroup({ ...handler, timeout: HOOK_TIMEOUT_SECONDS }, event.matcher)]];
  });
  const typed = Object.entries(commands).map(([name, text]) => [`commands/${name}.md`, typedOnly(text)]);
  return {
    "SKILL.md": skill,
    "hooks/hooks.json": json({ hooks: Object.fromEntries(hooks) }),
    ...(server && { ".mcp.json": json({ mcpServers: { hooks: server } }) }),
    ...Object.fromEntries(typed),
  };
}

function probes(hook: Launch, server?: Launch): Probe[] {
  return [{ kind: "command", ...hook }, ...(server ? [{ kind: "resident" as const, ...server }] : [])];
}

/** Keeps a command out of the model's context and reach. */
function typedOnly(command: string): string {
  return command.replace("---\n", "---\ndisable-model-invocation: true\n");
}
