import { hookGroup } from "../claude-style.ts";
import {
  bookkeepingRules,
  hookCommandLine,
  launcherWord,
  listItem,
  type Setup,
  type Site,
  skillFiles,
} from "../setup.ts";

/** PreToolUse guards but cannot reach the model, so PostToolUse recites (2.192.0). */
const EVENTS = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SessionEnd"];

export function setup(site: Site): Setup {
  const command = hookCommandLine(site, "codebuddy");
  // A timeout would block the call, so the host's own generous one stays.
  const hook = hookGroup({ type: "command", command });
  const entries = [
    ...EVENTS.map((event) => listItem(["hooks", event], hook)),
    ...bookkeepingRules((subcommand) => `Bash(${launcherWord(site)} ${subcommand}:*)`),
  ];
  return {
    files: skillFiles(site),
    entries: { [site.scope === "user" ? "settings.json" : "settings.local.json"]: entries },
    probes: [{ kind: "command", command }],
  };
}
