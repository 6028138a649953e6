import { hookGroup, placeholders } from "../claude-style.ts";
import {
  HOOK_TIMEOUT_SECONDS,
  hookCommandLine,
  listItem,
  RESIDENT_TOOL,
  residentServer,
  type Setup,
  type Site,
} from "../setup.ts";
import { TRUST_STEP } from "./trust.ts";

/** A placeholder for an absent field fails the hook, so each event asks only for what it has (0.177.4). */
const RESIDENT_EVENTS = {
  SessionStart: ["source"],
  UserPromptSubmit: ["prompt"],
  PreToolUse: ["tool_name", "tool_input"],
  SubagentStart: ["agent_id"],
  SubagentStop: ["agent_id", "agent_transcript_path"],
  Stop: [],
  Interrupt: [],
};

/** A server gets only the variables that it names. */
const VARIABLES = [
  ...["PLAN_ID", "PWF_PLAN_ROOT", "PLANNING_DISABLED", "CODEX_THREAD_ID"],
  ...["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"],
];

export function setup(site: Site): Setup {
  const hooks = Object.entries(RESIDENT_EVENTS).map(([event, own]) => {
    const input = {
      hook_event_name: event,
      ...placeholders(["session_id", "cwd", "transcript_path", ...own]),
    };
    const timeout = event === "Interrupt" ? undefined : HOOK_TIMEOUT_SECONDS;
    const hook = {
      type: "mcp_tool",
      server: "plankeep",
      tool: RESIDENT_TOOL,
      input,
      ...(timeout && { timeout }),
    };
    return listItem(["hooks", event], hookGroup(hook));
  });
  const atExit = hookGroup({ type: "command", command: hookCommandLine(site, "codex") });
  const server = { ...residentServer(site, "codex"), env_vars: VARIABLES };
  return {
    files: { "skills/plankeep/SKILL.md": site.skill },
    entries: {
      "hooks.json": [...hooks, listItem(["hooks", "SessionEnd"], atExit)],
      "config.toml": [{ path: ["mcp_servers", "plankeep"], value: server }],
    },
    probes: [{ kind: "resident", ...residentServer(site, "codex") }],
    nextStep: TRUST_STEP,
  };
}
