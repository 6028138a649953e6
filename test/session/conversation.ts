import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { handleEvent } from "../../src/session/handle.ts";

let started = 0;

/** Drives the hook in host-neutral terms. Each method resolves to the hook's reply. */
export function conversationIn(project, { env = {}, now = Date.now, isResident, ...source } = {}) {
  const id = source.conversation ?? `conversation-${++started}`;
  const chores = [];
  const later = isResident ? (chore) => chores.push(chore) : undefined;
  const machine = { ...project.machine, env: { ...project.env, ...env }, now, later };
  async function doChores() {
    while (chores.length > 0) await chores.shift()();
  }
  const send = async (occurrence) => {
    await doChores();
    return handleEvent(machine, {
      conversation: id,
      cwd: project.root,
      reaches: { model: true, user: true },
      ...source,
      ...occurrence,
    });
  };
  const call = (toolCall, more) => send({ kind: "before-tool", call: toolCall, ...more });
  const self = {
    id,
    send,
    doChores,
    start: (from = "fresh") => send({ kind: "start", source: from }),
    prompt: (words) => send({ kind: "prompt", words }),
    stop: (more) => send({ kind: "stop", finished: true, background: false, ...more }),
    shell: (command = "ls", more = {}) => call({ tool: "Bash", kind: "shell", command }, more),
    read: (path) => call({ tool: "Read", kind: "read", paths: [path] }),
    edit: (path, text) => call({ tool: "Edit", kind: "write", paths: [path], text }),
    web: () => call({ tool: "WebFetch", kind: "other" }),
    /** A command runs and fails. */
    async fail(command, output = "1 failed") {
      await self.shell(command);
      return send({ kind: "result", command, failed: true, output });
    },
    compact: async () => (await self.start("compact")).context,
    /** Gives the conversation that takes over, and what it is told. */
    async clear() {
      await send({ kind: "end", cleared: true });
      const next = conversationIn(project, { env, now });
      return { next, context: (await next.start("clear")).context };
    },
    /** Starts afresh and takes a prompt. */
    async begin(words) {
      await self.start();
      await self.prompt(words);
      return self;
    },
    /** The hook fires, and then the command runs as it would in this conversation's shell. */
    async plankeep(...args) {
      await self.shell(`plankeep ${args.map((arg) => `'${arg.replaceAll("'", `'\\''`)}'`).join(" ")}`);
      return project.run(args, { env: { ...env, CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: id } });
    },
  };
  return self;
}

/** What `count` local calls add to the context, by the number of the call. */
export async function heardOver(conversation, count) {
  const heard = {};
  for (let call = 1; call <= count; call++) {
    const { context } = await conversation.shell();
    if (context) heard[call] = context;
  }
  return heard;
}

export function gitIn({ root, env }, cwd = root) {
  const identity = ["-c", "user.name=a", "-c", "user.email=a@example.test"];
  return (...lines) =>
    lines
      .map((line) =>
        execFileSync("git", [...identity, ...line.split(" ")], { cwd, env, encoding: "utf8", stdio: "pipe" }),
      )
      .at(-1);
}

/** Every file of private state. */
export function stateFiles({ home }) {
  const dir = join(home, ".local/state/plankeep");
  return readdirSync(dir, { recursive: true })
    .map((name) => join(dir, name))
    .filter((path) => statSync(path).isFile());
}

export const statusOf = (project, ...args) => JSON.parse(project.run(["status", "--json", ...args]).stdout);
