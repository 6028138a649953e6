import {
  HOOK_TIMEOUT_SECONDS,
  hookCommandLine,
  listItem,
  type Setup,
  type Site,
  skillFiles,
} from "../setup.ts";

/** One unknown name voids the whole file. */
const EVENTS = [
  ...["sessionStart", "beforeSubmitPrompt", "preToolUse", "postToolUse", "postToolUseFailure"],
  ...["preCompact", "stop", "sessionEnd"],
];

export function setup(site: Site): Setup {
  const hook = { command: hookCommandLine(site, "cursor"), timeout: HOOK_TIMEOUT_SECONDS };
  const hooks = EVENTS.map((event) => listItem(["hooks", event], hook));
  return {
    files: skillFiles(site),
    entries: { "hooks.json": [{ path: ["version"], value: 1 }, ...hooks] },
    probes: [{ kind: "command", command: hook.command }],
  };
}
