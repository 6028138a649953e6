import { isWindows, typedCommand } from "../../machine.ts";
import { hookGroup } from "../claude-style.ts";
import { hookCommandLine } from "../launch.ts";
import { bookkeepingRules, listItem, type Setup, type Site, skillFiles } from "../setup.ts";
import { protocol } from "./protocol.ts";

export function setup(site: Site): Setup {
  const command = hookCommandLine(site, "codebuddy");
  // A timeout would block the call, so the host's own generous one stays.
  const hook = { type: "command", command };
  const shells = isWindows(site.machine) ? ["Bash", "PowerShell"] : ["Bash"];
  const entries = [
    ...protocol.events.map(({ name, matcher }) => listItem(["hooks", name], hookGroup(hook, matcher))),
    ...shells.flatMap((shell) =>
      bookkeepingRules((subcommand) => `${shell}(${typedCommand(site.machine)} ${subcommand}:*)`),
    ),
  ];
  return {
    files: skillFiles(site),
    entries: { [site.scope === "user" ? "settings.json" : "settings.local.json"]: entries },
    probes: [{ kind: "command", command }],
  };
}
