/**
 * Runs inside OpenCode and Kilo Code. Text is only ever appended to a new message, a tool's result or a
 * compaction summary, all of which are stored, so the prompt's prefix stays as it was.
 */
import { passOnPlans } from "../../actions/binding.ts";
import { bestEffort } from "../../error.ts";
import { type Machine, pathWithLauncher, thisMachine } from "../../machine.ts";
import type { HookReply, Occurrence } from "../../session/event.ts";
import { report } from "../answer.ts";
import { sortCall } from "../tools.ts";
import type {
  BusEvent,
  Command,
  Config,
  InSession,
  Message,
  PluginContext,
  ToolResult,
  ToolUse,
} from "./api.ts";
import { messageOf, outcomeOf } from "./occurrences.ts";
import { allowingBookkeeping } from "./permission.ts";
import { watchPlugins } from "./plugin-prompts.ts";
import { Sessions } from "./sessions.ts";
import { tools } from "./tools.ts";

/** The host sets these for itself. Only an agent's shell has PLANKEEP_CONVERSATION. */
const OWN_SIGNS = ["OPENCODE", "KILO"];

/** A running turn, with the agent and model that a nudge must keep, and the nudge that its last words earned. */
type Turn = Message["message"] & { nudge?: string; isQueued?: boolean };

export function createHooks({ client, directory }: PluginContext, machine: Machine) {
  const sessions = new Sessions(client);
  const isFromPlugin = watchPlugins(client);
  const compacting = new Set<string>();
  const summaries = new Set<string>();
  const nudged = new Set<string>();
  const commands = new Map<string, Command>();
  const turns = new Map<string, Turn>();
  /** The session that was last prompted, which is the one that a `/clear` leaves. */
  let latest: string | undefined;

  async function send(id: string, occurrence: Occurrence, reachesModel: boolean): Promise<HookReply> {
    const source = await sessions.identify(id).catch(() => ({ conversation: id, agent: undefined }));
    const reaches = { model: reachesModel, user: occurrence.kind !== "start" };
    const reply = await report(machine, { ...source, ...occurrence, cwd: directory, reaches }, OWN_SIGNS);
    const toast = { title: "plankeep", message: reply.notice, variant: "info", duration: 15_000 };
    if (reply.notice) client.tui.showToast({ body: toast }).catch(ignore);
    return reply;
  }

  /** `opencode run` exits unless a nudge is sent at once, before anything is awaited (1.19.5). */
  async function stop(id: string, finished: boolean): Promise<void> {
    const turn = turns.get(id);
    if (!turn) return;
    turns.delete(id);
    const nudge = (text: string) => {
      const body = { agent: turn.agent, model: turn.model, parts: [{ type: "text", text, synthetic: true }] };
      nudged.add(id);
      client.session.promptAsync({ path: { id }, body }).catch(() => nudged.delete(id));
    };
    const prepared = finished ? turn.nudge : undefined;
    if (prepared) nudge(prepared);
    const { keepGoing } = await send(id, { kind: "stop", finished, background: false }, false);
    if (keepGoing && !prepared) nudge(keepGoing);
  }

  return {
    async config(config: Config) {
      config.permission = allowingBookkeeping(config.permission);
    },

    async "command.execute.before"(command: Command) {
      commands.set(command.sessionID, command);
    },

    async "chat.message"({ sessionID }: InSession, { message, parts }: Message) {
      const turn = { agent: message.agent, model: message.model };
      const command = commands.get(sessionID);
      commands.delete(sessionID);
      // Our own nudge is in the same hurry, and has nothing to be told.
      if (nudged.delete(sessionID)) return void turns.set(sessionID, { ...turn, isQueued: true });
      // A throw here would fail the user's prompt. Left unmet, the session is merely not clean.
      const source = await sessions.meet(sessionID).catch(ignore);
      const { agent } = await sessions.identify(sessionID).catch(() => ({ agent: undefined }));
      if (source === "clear" && !agent) bestEffort(() => latest && passOnPlans(machine, latest, sessionID));
      if (!agent) latest = sessionID;
      if (source && !agent) await send(sessionID, { kind: "start", source }, false);
      if (!agent) turns.set(sessionID, turn);
      const prompt = messageOf(parts, command, isFromPlugin);
      const { context } = await send(sessionID, agent ? { kind: "subagent" } : prompt, true);
      const last = parts.at(-1);
      if (!context || !last) return;
      const { id, messageID } = last;
      parts.push({ id: `${id}p`, sessionID, messageID, type: "text", text: context, synthetic: true });
    },

    async "tool.execute.before"({ sessionID, tool }: ToolUse, { args }: { args: unknown }) {
      delete turns.get(sessionID)?.nudge;
      await send(sessionID, { kind: "before-tool", call: sortCall(tools, tool, args, machine.env) }, false);
    },

    async "tool.execute.after"(use: ToolUse, result: ToolResult | undefined) {
      const { context } = await send(use.sessionID, outcomeOf(use, result), result !== undefined);
      if (!context || !result) return;
      if (Array.isArray(result.content)) result.content.push({ type: "text", text: context });
      else result.output = `${result.output ?? ""}\n\n${context}`;
    },

    async "experimental.session.compacting"({ sessionID }: InSession, summariser: { context: string[] }) {
      compacting.add(sessionID);
      const { context } = await send(sessionID, { kind: "compacting" }, true);
      if (context) summariser.context.push(context);
    },

    async "experimental.text.complete"(
      { sessionID, messageID }: InSession & { messageID: string },
      output: { text: string },
    ) {
      const turn = turns.get(sessionID);
      if (compacting.delete(sessionID)) {
        // The first text after `compacting` is the summary, which is all that the next request will have.
        const { context } = await send(sessionID, { kind: "start", source: "compact" }, true);
        if (context) output.text += `\n\n${context}`;
        summaries.add(messageID);
      } else if (turn) {
        turn.nudge = (await send(sessionID, { kind: "pause" }, false)).keepGoing;
      }
    },

    async "shell.env"({ sessionID }: Partial<InSession>, { env }: { env: Record<string, string> }) {
      env.PATH = pathWithLauncher(machine, env.PATH);
      const source = sessionID && (await sessions.identify(sessionID).catch(ignore));
      if (source) env.PLANKEEP_CONVERSATION = source.conversation;
    },

    async event({ event: { type, properties } }: { event: BusEvent }) {
      const { info, part, sessionID = "" } = properties;
      if (type === "session.created" && info) sessions.noteCreated(info);
      // There is no stop hook. The last step is the latest moment at which `run` can still be kept going.
      const isLastStep =
        part?.type === "step-finish" && part.reason === "stop" && !summaries.delete(part.messageID);
      if (isLastStep) await stop(part.sessionID, true).catch(ignore);
      if (part?.type === "step-start") delete turns.get(part.sessionID)?.isQueued;
      // The turn before a nudge may go idle after the nudge has been taken in.
      if (type === "session.idle" && !turns.get(sessionID)?.isQueued)
        await stop(sessionID, false).catch(ignore);
    },
  };
}

function ignore(): undefined {
  return undefined;
}

export default {
  id: "plankeep",
  server: async (context: PluginContext) => createHooks(context, thisMachine()),
};
