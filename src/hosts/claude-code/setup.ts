import { join } from "node:path";
import { programPath } from "../../machine.ts";
import { hookGroup, residentInput } from "../claude-style.ts";
import { fields } from "../payload.ts";
import {
  bookkeepingRules,
  HOOK_TIMEOUT_SECONDS,
  json,
  listItem,
  type Problem,
  RESIDENT_TOOL,
  type ReadConfig,
  residentServer,
  type Setup,
  type Site,
} from "../setup.ts";
import { protocol } from "./protocol.ts";

/** A plugin in the skills folder loads with no further step, and its `bin` is on the agent's PATH (2.1.358). */
export function setup(site: Site): Setup {
  const plugin = {
    ".claude-plugin/plugin.json": json({ name: "plankeep", description: "Working memory for coding agents" }),
    ".mcp.json": json({ mcpServers: { hooks: residentServer(site, "claude-code") } }),
    "hooks/hooks.json": json({ hooks: hooks(site) }),
    "SKILL.md": site.skill,
    "commands/plan.md": typedOnly(site.command("plan")),
    "commands/status.md": typedOnly(site.command("status")),
    "commands/approve.md": typedOnly(site.command("approve")),
    ...Object.fromEntries(Object.entries(site.launchers).map(([name, text]) => [`bin/${name}`, text])),
  };
  const rules = [
    listItem(["permissions", "allow"], "Skill(plankeep)"),
    ...bookkeepingRules((subcommand) => `Bash(plankeep ${subcommand} *)`),
  ];
  return {
    files: Object.fromEntries(
      Object.entries(plugin).map(([name, text]) => [`skills/plankeep/${name}`, text]),
    ),
    entries: { [site.scope === "user" ? "settings.json" : "settings.local.json"]: rules },
    nextStep:
      site.scope === "project"
        ? "Claude Code loads a project's plugin once you trust the folder. Restart it after that."
        : undefined,
    probes: [
      { kind: "command", ...hookCommand(site) },
      { kind: "resident", ...residentServer(site, "claude-code") },
    ],
  };
}

export function diagnose({ dir }: Site, read: ReadConfig): Problem[] {
  return ["settings.json", "settings.local.json"].flatMap((name) => {
    const file = join(dir, name);
    const { disableAllHooks, enabledPlugins } = read(file);
    if (disableAllHooks === true)
      return { cause: "All hooks are switched off.", fix: `Remove disableAllHooks from ${file}.` };
    if (fields(enabledPlugins)["plankeep@skills-dir"] !== false) return [];
    return { cause: "The plugin is disabled.", fix: "Run `claude plugin enable plankeep@skills-dir`." };
  });
}

function hookCommand({ machine, runtime }: Site) {
  return { command: runtime, args: [programPath(machine, "hook.cjs"), "claude-code"] };
}

function hooks(site: Site): Record<string, object[]> {
  const resident = { type: "mcp_tool", server: "plugin:plankeep:hooks", tool: RESIDENT_TOOL };
  return Object.fromEntries(
    protocol.events.map((event) => {
      const hook = event.needsCommand
        ? { type: "command", ...hookCommand(site) }
        : { ...resident, input: residentInput(protocol, event) };
      return [event.name, [hookGroup({ ...hook, timeout: HOOK_TIMEOUT_SECONDS }, event.matcher)]];
    }),
  );
}

/** Keeps a command out of the model's context and reach. */
function typedOnly(command: string): string {
  return command.replace("---\n", "---\ndisable-model-invocation: true\n");
}
