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
import { protocol } from "./protocol.ts";

export function setup(site: Site): Setup {
  const command = hookCommandLine(site, "codebuddy");
  // A timeout would block the call, so the host's own generous one stays.
  const hook = { type: "command", command };
  const entries = [
    ...protocol.events.map(({ name, matcher }) => listItem(["hooks", name], hookGroup(hook, matcher))),
    ...bookkeepingRules((subcommand) => `Bash(${launcherWord(site)} ${subcommand}:*)`),
  ];
  return {
    files: skillFiles(site),
    entries: { [site.scope === "user" ? "settings.json" : "settings.local.json"]: entries },
    probes: [{ kind: "command", command }],
  };
}
