import { stringify } from "smol-toml";
import { typedCommand } from "../../machine.ts";
import { hookGroup } from "../claude-style.ts";
import { hookCommandLine } from "../launch.ts";
import {
  BOOKKEEPING,
  commandFiles,
  HOOK_TIMEOUT_SECONDS,
  listItem,
  type Setup,
  type Site,
} from "../setup.ts";
import { template } from "./prompts.ts";
import { protocol } from "./protocol.ts";
import { HOOK_NAME } from "./settings.ts";

export function setup(site: Site): Setup {
  const command = hookCommandLine(site, "gemini-cli");
  const hook = { name: HOOK_NAME, type: "command", command, timeout: HOOK_TIMEOUT_SECONDS * 1000 };
  const hooks = protocol.events.map(({ name, matcher }) =>
    listItem(["hooks", name], hookGroup(hook, matcher)),
  );
  const commands = Object.entries(commandFiles(site)).map(([file, text]) => [
    file.replace(/md$/, "toml"),
    inToml(text),
  ]);
  const isOwn = site.scope === "user";
  return {
    files: {
      "skills/plankeep/SKILL.md": site.skill,
      ...Object.fromEntries(commands),
      // A project's policies are not read (0.72.0).
      ...(isOwn && { "policies/plankeep.toml": policy(site) }),
    },
    entries: { "settings.json": hooks },
    probes: [{ kind: "command", command }],
    nextStep: isOwn ? undefined : "Trust the folder when Gemini CLI asks.",
  };
}

function inToml(command: string): string {
  const [, description, body = command] = /^---\ndescription: (.*)\n---\n([\s\S]*)/.exec(command) ?? [];
  return stringify({ description, prompt: template(body) });
}

function policy({ machine }: Site): string {
  const commandPrefix = BOOKKEEPING.map((subcommand) => `${typedCommand(machine)} ${subcommand}`);
  return stringify({
    rule: [{ toolName: "run_shell_command", commandPrefix, decision: "allow", priority: 10 }],
  });
}
