import { failSafeHook, hookCommandLine } from "../launch.ts";
import { HOOK_TIMEOUT_SECONDS, json, type Setup, type Site } from "../setup.ts";
import { protocol } from "./protocol.ts";

export function setup(site: Site): Setup {
  // A hook that fails before a call denies it, and payloads do not name their event.
  const launch = (event: string) => failSafeHook(site, "copilot-cli", event);
  const hooks = protocol.events.map(({ name, matcher, heardBy }) => {
    const { command, args } = launch(name);
    // Only a hook that runs in a shell can show the user a line (1.0.102).
    const program = heardBy?.includes("user")
      ? { command: hookCommandLine(site, "copilot-cli", name) }
      : { exec: command, args };
    return [name, [{ type: "command", matcher, ...program, timeoutSec: HOOK_TIMEOUT_SECONDS }]];
  });
  return {
    files: {
      "hooks/plankeep.json": json({ version: 1, hooks: Object.fromEntries(hooks) }),
      "skills/plankeep/SKILL.md": site.skill,
    },
    entries: {},
    probes: [{ kind: "command", ...launch("userPromptSubmitted") }],
    nextStep: site.scope === "project" ? "Trust the folder when Copilot CLI asks." : undefined,
  };
}
