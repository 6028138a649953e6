/** Hooks for the Claude Agent SDK. It drives Claude Code, so the host's table of events serves here too. */
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { type Env, type Machine, programPath } from "../../machine.ts";
import { answer } from "../answer.ts";
import { hookGroup } from "../claude-style.ts";
import { embeddedIn, INSTRUCTIONS } from "../embedded.ts";
import { fields, type Payload } from "../payload.ts";
import type { HostEvent, Protocol } from "../protocol.ts";
import { BOOKKEEPING } from "../setup.ts";
import { protocol as installed } from "./protocol.ts";

/** What we read of the SDK's `Options`. */
export interface AgentOptions {
  readonly cwd?: string;
  readonly env?: Env;
  readonly allowedTools?: readonly string[];
  readonly hooks?: object;
  readonly settings?: string | object;
  readonly systemPrompt?: string | readonly string[] | object;
}

const protocol: Protocol = {
  ...installed,
  // In the program's own process, any sign of an agent is another agent's.
  ownSigns: [],
  sourceOf(payload, machine) {
    const source = installed.sourceOf(payload, machine);
    return source && { ...source, approveCommand: undefined };
  },
};

/** A copy that the user has installed would hear every event a second time. */
const OTHER_COPIES = { "plankeep@skills-dir": false, "plankeep@plankeep": false };

/** The options for `query`, with plankeep's hooks, instructions and command added to what they have. */
export function withPlankeep<Options extends AgentOptions = object>(
  options: Options = {} as Options,
): Options {
  const machine = embeddedIn(options.cwd, options.env);
  const settings = settingsOf(options.settings, machine);
  const callback = { hooks: [(payload: Payload) => reply(machine, payload)] };
  // The SDK calls nothing back at a start or an end (0.3.358), and only the host can tell a fresh start from a fork.
  const command = {
    type: "command",
    command: process.execPath,
    args: [programPath(machine, "hook.cjs"), "claude-code", "--plugin"],
  };
  const rows = (needsCommand: boolean) =>
    protocol.events.filter((row) => Boolean(row.needsCommand) === needsCommand);
  return {
    ...options,
    env: machine.env,
    systemPrompt: withInstructions(options.systemPrompt),
    allowedTools: [...(options.allowedTools ?? []), ...BOOKKEEPING.map((name) => `Bash(plankeep ${name} *)`)],
    hooks: withHooks(options.hooks, rows(false), (matcher) => ({ matcher, ...callback })),
    settings: {
      ...settings,
      enabledPlugins: { ...fields(settings.enabledPlugins), ...OTHER_COPIES },
      hooks: withHooks(settings.hooks, rows(true), (matcher) => hookGroup(command, matcher)),
    },
  };
}

async function reply(machine: Machine, payload: Payload): Promise<Payload> {
  const { text } = await answer(protocol, machine, payload);
  // This is how a callback addresses the summariser.
  return payload.hook_event_name === "PreCompact" && text ? { systemMessage: text } : fields(text);
}

function withHooks(
  theirs: unknown,
  rows: readonly HostEvent[],
  group: (matcher?: string) => object,
): Payload {
  const hooks = fields(theirs);
  const ours = rows.map(({ name, matcher }) => [name, [hooks[name] ?? [], group(matcher)].flat()]);
  return { ...hooks, ...Object.fromEntries(ours) };
}

/** The SDK takes settings as an object, as JSON, or as the path of a file. */
function settingsOf(settings: AgentOptions["settings"], { cwd }: Machine): Payload {
  if (typeof settings !== "string") return fields(settings);
  const isInline = settings.trimStart().startsWith("{");
  return JSON.parse(isInline ? settings : new TextDecoder().decode(readFileSync(resolve(cwd, settings))));
}

function withInstructions(prompt: unknown): unknown {
  if (Array.isArray(prompt)) return [...prompt, INSTRUCTIONS];
  if (!prompt) return INSTRUCTIONS;
  if (typeof prompt === "string") return `${prompt}\n\n${INSTRUCTIONS}`;
  const part = fields(prompt).type === "preset" ? "append" : "prompt";
  return { ...prompt, [part]: withInstructions(fields(prompt)[part]) };
}
