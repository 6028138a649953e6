// OpenCode, and Kilo Code, which is built on it. Each is driven through `serve` or through `run`.
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { SUBAGENT_TASK } from "../markers.mjs";
import { call, questionOf } from "../model.mjs";

const MODEL = { providerID: "rig", modelID: "scripted" };

const OPENCODE = { host: "opencode", sdk: "@opencode-ai/plugin", folders: [".opencode"], env: {} };
const KILO = {
  host: "kilo",
  sdk: "@kilocode/plugin",
  folders: [".kilo", ".kilocode"],
  env: {
    KILO_NO_DAEMON: "1",
    KILO_TELEMETRY_LEVEL: "off",
    KILO_DISABLE_SESSION_INGEST: "1",
    KILO_DISABLE_PRESENCE: "1",
  },
};

/** The host installs its plugin SDK in each config folder, which offline stalls for a minute unless it looks done. */
function skipSdkInstall({ host, sdk, folders }, world) {
  const optional = [world.root, world.home].flatMap((base) => folders.map((name) => join(base, name)));
  const lockfile = { lockfileVersion: 3, packages: { "": { dependencies: { [sdk]: "*" } } } };
  for (const folder of [join(world.home, ".config", host), ...optional.filter(existsSync)]) {
    mkdirSync(join(folder, "node_modules"), { recursive: true });
    world.write({ "package-lock.json": JSON.stringify(lockfile) }, folder);
  }
}

/** Settings go in the environment, which leaves the config folder to plankeep. */
function environment(flavour, { model, mcp }) {
  const name = `${MODEL.providerID}/${MODEL.modelID}`;
  const config = {
    model: name,
    small_model: name,
    // Undo snapshots run git at every step, which is slow and drowns a hook's time in noise.
    snapshot: false,
    enabled_providers: [MODEL.providerID],
    provider: {
      [MODEL.providerID]: {
        npm: "@ai-sdk/openai-compatible",
        options: { baseURL: `${model.url}/v1`, apiKey: "dummy" },
        models: { [MODEL.modelID]: { tool_call: true, limit: { context: 200_000, output: 4000 } } },
      },
    },
    mcp: mcp && { rig: { type: "local", command: [mcp.command, ...mcp.args] } },
  };
  const prefix = flavour.host.toUpperCase();
  const off = ["MODELS_FETCH", "AUTOUPDATE", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"];
  return {
    ...flavour.env,
    ...Object.fromEntries(off.map((feature) => [`${prefix}_DISABLE_${feature}`, "1"])),
    [`${prefix}_CONFIG_CONTENT`]: JSON.stringify(config),
    AWS_EC2_METADATA_DISABLED: "true",
  };
}

const describeError = (error) => error.data?.message ?? error.name;

async function serve(flavour, context) {
  const { world, approved, resume, fork, args, start, show } = context;
  skipSdkInstall(flavour, world);
  const flags = ["serve", "--hostname", "127.0.0.1", "--port", "0", ...args];
  const child = start(flavour.host, flags, environment(flavour, context));
  const [url] = /http:\S+/.exec(await child.nextLine((line) => line.includes("listening on http:")));

  async function api(path, body) {
    const post = {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    };
    const response = await fetch(url + path, body && post);
    if (!response.ok) throw child.failure(`refused ${path}: ${await response.text()}`);
    return response.json();
  }

  async function onEvent({ type, properties }) {
    if (type === "tui.toast.show") show(properties.message);
    if (type === "session.error") show(describeError(properties.error));
    if (type === "message.part.updated" && properties.part.ignored) show(properties.part.text);
    if (type === "question.asked") {
      await api(`/question/${properties.id}/reply`, { answers: [[context.person.answers.shift()]] });
    }
    if (type === "permission.asked") {
      if (approved !== true) show(`Permission denied: ${properties.permission}`);
      await api(`/permission/${properties.id}/reply`, { reply: approved === true ? "once" : "reject" });
    }
  }
  const events = await fetch(`${url}/event`);
  createInterface({ input: Readable.fromWeb(events.body) })
    .on("line", (line) => line.startsWith("data:") && onEvent(JSON.parse(line.slice("data:".length))))
    // The stream breaks off whenever the host is ended.
    .on("error", () => {});

  const create = async () => (await api("/session", { title: "A conversation" })).id;
  let id = resume ?? (fork ? (await api(`/session/${fork}/fork`, {})).id : await create());

  /** A plugin may carry on a turn just after its reply, so the turn is over only once the session stays idle. */
  async function turn(action, body) {
    await api(`/session/${id}/${action}`, body);
    for (let idlePolls = 0; idlePolls < 6; ) {
      await sleep(100);
      idlePolls = (await api("/session/status"))[id] ? 0 : idlePolls + 1;
    }
  }

  function prompt(text) {
    const [, command, rest = ""] = /^\/(\S+)(?: (.*))?$/s.exec(text) ?? [];
    return command
      ? turn("command", { command, arguments: rest })
      : turn("message", { parts: [{ type: "text", text }] });
  }

  return {
    id: () => id,
    prompt,
    compact: () => turn("summarize", MODEL),
    async clear() {
      id = await create();
    },
    interrupt: () => api(`/session/${id}/abort`, {}),
    close: () => child.kill(),
  };
}

/** One process for each prompt. */
function run(flavour, context) {
  const { world, approved, resume, fork, args, start, show } = context;
  skipSdkInstall(flavour, world);
  let id = resume;
  return {
    id: () => id,
    async prompt(text) {
      const fresh = fork ? ["--session", fork, "--fork"] : ["--title", "A conversation"];
      const flags = [...(id ? ["--session", id] : fresh), ...(approved === true ? ["--auto"] : []), ...args];
      const child = start(flavour.host, ["run", "--format", "json", ...flags], environment(flavour, context));
      child.onMessage((message) => {
        id ??= message.sessionID;
        if (message.type === "error") show(describeError(message.error));
      });
      // A prompt given as an argument would reach the model wrapped in quotes.
      child.endInput(text);
      await child.finished();
      if (!id) throw child.failure("began no session");
      show(child.stderr);
    },
    close() {},
  };
}

const tools = ({ url, path }) => ({
  shell: (command) => call("bash", { command, description: "Run a command" }),
  read: (file) => call("read", { filePath: path(file) }),
  write: (file, content) => call("write", { filePath: path(file), content }),
  edit: (file, oldString, newString) => call("edit", { filePath: path(file), oldString, newString }),
  web: () => call("webfetch", { url: `${url}/page`, format: "text" }),
  mcp: () => call("rig_lookup", {}),
  skill: (name) => call("skill", { name }),
  ask: (question, labels) => call("question", { questions: [questionOf(question, labels)] }),
  subagent: () => call("task", { description: "An errand", prompt: SUBAGENT_TASK, subagent_type: "general" }),
});

const driver = (flavour, open, can) => ({
  host: flavour.host,
  can,
  fullContext: 199_000,
  tools,
  open: (context) => open(flavour, context),
});

const SERVED = ["work", "compact", "clear", "delegate", "fork", "gate", "ask", "notify"];

export const opencode = driver(OPENCODE, serve, [...SERVED, "yield", "interrupt"]);
export const opencodeRun = driver(OPENCODE, run, ["gate", "headless"]);
export const kilo = driver(KILO, serve, SERVED);
export const kiloRun = driver(KILO, run, ["gate", "headless"]);
