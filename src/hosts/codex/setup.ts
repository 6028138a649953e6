import { hookGroup, residentInput } from "../claude-style.ts";
import { hookCommandLine, packagedHook, packagedServer, residentServer } from "../launch.ts";
import {
  HOOK_TIMEOUT_SECONDS,
  json,
  listItem,
  type PackagedPlugin,
  RESIDENT_TOOL,
  type Setup,
  type Site,
  under,
} from "../setup.ts";
import { protocol } from "./protocol.ts";
import { marketplacePlugin, PLUGIN_SERVER, pluginsOf } from "./settings.ts";
import { TRUST_STEP } from "./trust.ts";

const ID = "codex";
/** A server gets only the variables that it names. */
const VARIABLES = [
  ...["PLAN_ID", "PWF_PLAN_ROOT", "PLANNING_DISABLED", "CODEX_HOME"],
  ...["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"],
];
/** Codex allows these only a few seconds, and warns of a longer timeout. */
const HURRIED = ["Interrupt", "SessionEnd"];

export function setup(site: Site): Setup {
  // Under one name, a project's server would take the place of the user's own.
  const name = site.scope === "user" ? "plankeep" : "plankeep-project";
  const command = hookCommandLine(site, ID);
  const server = site.entry === "resident" ? residentServer(site, ID) : undefined;
  const groups = [...hookGroups(command, server && name), ...(server ? [serverCheck(command)] : [])];
  const hooks = groups.map(([event, group]) => listItem(["hooks", event], group));
  const table = {
    path: ["mcp_servers", name],
    value: { ...server, env_vars: [...VARIABLES, ...site.agentSigns] },
  };
  return {
    files: { "skills/plankeep/SKILL.md": site.skill },
    entries: { "hooks.json": hooks, ...(server && { "config.toml": [table] }) },
    probes: [{ kind: "command", command }, ...(server ? [{ kind: "resident" as const, ...server }] : [])],
    nextStep: TRUST_STEP,
  };
}

export const packaged: PackagedPlugin = {
  files({ skill, agentSigns }, manifest) {
    const [folder, name] = [`./dist/${ID}`, PLUGIN_SERVER];
    const { command, args } = packagedHook(`\${PLUGIN_ROOT}`, ID);
    const line = [command, ...args.map((arg) => (arg.includes("/") ? `"${arg}"` : arg))].join(" ");
    const hooksFile = (groups: Group[]) =>
      json({ hooks: Object.fromEntries(groups.map(([event, group]) => [event, [group]])) });
    // A server's arguments have no placeholders, but it can start in the plugin's folder.
    const server = { ...packagedServer(".", ID), cwd: ".", env_vars: [...VARIABLES, ...agentSigns] };
    return {
      ".codex-plugin/plugin.json": json({
        ...manifest,
        skills: `${folder}/skills`,
        // An older Codex drops a whole file over one resident hook, so the check has its own.
        hooks: [`${folder}/hooks.json`, `${folder}/check.json`],
        mcpServers: `${folder}/mcp.json`,
      }),
      ...under(`${folder}/`, {
        "skills/plankeep/SKILL.md": skill,
        "hooks.json": hooksFile(hookGroups(line, name)),
        "check.json": hooksFile([serverCheck(line)]),
        "mcp.json": json({ mcpServers: { [name]: server } }),
      }),
    };
  },
  installedAt: marketplacePlugin,
  isAnywhere: (machine, read) => pluginsOf(machine, read).length > 0,
  comesFirst: false,
  probes: (root) => [{ kind: "resident", ...packagedServer(root, ID) }],
};

type Group = [event: string, group: object];

function serverCheck(command: string): Group {
  const hook = { type: "command", command: `${command} --check-server-only`, timeout: HOOK_TIMEOUT_SECONDS };
  return ["SessionStart", hookGroup(hook, "startup|resume")];
}

function hookGroups(command: string, server: string | undefined): Group[] {
  return protocol.events.map((event) => {
    const handler =
      server && !event.needsCommand
        ? { type: "mcp_tool", server, tool: RESIDENT_TOOL, input: residentInput(protocol, event) }
        : { type: "command", command };
    const timeout = HURRIED.includes(event.name) ? {} : { timeout: HOOK_TIMEOUT_SECONDS };
    return [event.name, hookGroup({ ...handler, ...timeout }, event.matcher)];
  });
}
