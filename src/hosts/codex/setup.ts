import { hookGroup, residentInput } from "../claude-style.ts";
import {
  HOOK_TIMEOUT_SECONDS,
  hookCommandLine,
  listItem,
  RESIDENT_TOOL,
  residentServer,
  type Setup,
  type Site,
} from "../setup.ts";
import { protocol } from "./protocol.ts";
import { TRUST_STEP } from "./trust.ts";

/** A server gets only the variables that it names. */
const VARIABLES = [
  ...["PLAN_ID", "PWF_PLAN_ROOT", "PLANNING_DISABLED", "CODEX_THREAD_ID"],
  ...["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"],
];

export function setup(site: Site): Setup {
  const hooks = protocol.events.map((event) => {
    const hook = event.needsCommand
      ? { type: "command", command: hookCommandLine(site, "codex") }
      : {
          type: "mcp_tool",
          server: "plankeep",
          tool: RESIDENT_TOOL,
          input: residentInput(protocol, event),
          ...(event.name !== "Interrupt" && { timeout: HOOK_TIMEOUT_SECONDS }),
        };
    return listItem(["hooks", event.name], hookGroup(hook, event.matcher));
  });
  const server = { ...residentServer(site, "codex"), env_vars: VARIABLES };
  return {
    files: { "skills/plankeep/SKILL.md": site.skill },
    entries: {
      "hooks.json": hooks,
      "config.toml": [{ path: ["mcp_servers", "plankeep"], value: server }],
    },
    probes: [{ kind: "resident", ...residentServer(site, "codex") }],
    nextStep: TRUST_STEP,
  };
}
