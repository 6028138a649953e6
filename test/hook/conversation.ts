import { handleEvent } from "../../src/session/handle.ts";

let started = 0;

/** Drives the hook in host-neutral terms. Each method resolves to the hook's reply. */
export function conversationIn(project, { env = {}, now = Date.now, ...source } = {}) {
  const id = source.conversation ?? `conversation-${++started}`;
  const machine = { ...project.machine, env: { ...project.env, ...env }, now };
  const send = (occurrence) =>
    handleEvent(machine, {
      conversation: id,
      cwd: project.root,
      reaches: { model: true, user: true },
      ...source,
      ...occurrence,
    });
  const call = (toolCall, more) => send({ kind: "before-tool", call: toolCall, ...more });
  const self = {
    id,
    send,
    start: (from = "fresh") => send({ kind: "start", source: from }),
    prompt: () => send({ kind: "prompt" }),
    stop: (more) => send({ kind: "stop", finished: true, background: false, ...more }),
    shell: (command = "ls", more = {}) => call({ tool: "Bash", kind: "shell", command }, more),
    read: (path) => call({ tool: "Read", kind: "read", paths: [path] }),
    edit: (path) => call({ tool: "Edit", kind: "write", paths: [path] }),
    web: () => call({ tool: "WebFetch", kind: "other" }),
    /** Starts afresh and takes a prompt. */
    async begin() {
      await self.start();
      await self.prompt();
      return self;
    },
    /** The hook fires, and then the command runs as it would in this conversation's shell. */
    async plankeep(...args) {
      await self.shell(`plankeep ${args.map((arg) => `'${arg}'`).join(" ")}`);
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

export const statusOf = (project, ...args) => JSON.parse(project.run(["status", "--json", ...args]).stdout);
