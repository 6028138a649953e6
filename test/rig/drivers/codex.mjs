import { SUBAGENT_TASK } from "../markers.mjs";
import { call, questionOf } from "../model.mjs";

/** Settings go in flags, which leaves config.toml to plankeep and to the user's trust. */
function configFlags(settings) {
  const toml = (value) =>
    typeof value === "object" && !Array.isArray(value)
      ? `{${Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}=${toml(inner)}`)}}`
      : JSON.stringify(value);
  return Object.entries(settings).flatMap(([key, value]) => (value ? ["-c", `${key}=${toml(value)}`] : []));
}

/** Shakes hands with `codex app-server` and returns a function that calls its methods. */
async function connect(child) {
  let lastId = 0;
  async function rpc(method, params) {
    const id = ++lastId;
    child.send({ id, method, params });
    const { result, error } = await child.next((message) => message.id === id && !message.method);
    if (error) throw child.failure(`refused ${method}: ${error.message}`);
    return result;
  }
  await rpc("initialize", {
    clientInfo: { name: "rig", version: "1" },
    capabilities: { experimentalApi: true },
  });
  child.send({ method: "initialized" });
  return rpc;
}

/** Does in the scratch home what a user does with "Trust all and continue". */
async function trustHooks(rpc, cwd) {
  const [{ hooks }] = (await rpc("hooks/list", { cwds: [cwd] })).data;
  const state = hooks
    .filter(({ trustStatus }) => trustStatus !== "trusted")
    .map(({ key, currentHash }) => {
      const [trusted_hash, trusted_content_hash] = currentHash.split("/");
      return [key, { trusted_hash, trusted_content_hash }];
    });
  if (state.length === 0) return;
  await rpc("config/batchWrite", {
    edits: [{ keyPath: "hooks.state", value: Object.fromEntries(state), mergeStrategy: "upsert" }],
    reloadUserConfig: true,
  });
}

function watch(child, { show, person }) {
  child.onMessage(({ id, method, params }) => {
    if (method === "hook/completed") {
      const forUser = params.run.entries.filter(({ kind }) => kind !== "context");
      show(...forUser.map(({ kind, text }) => (kind === "error" ? `Hook error: ${text}` : text)));
    } else if (method === "error") {
      show(params.error.message);
    } else if (method === "warning" || method === "configWarning") {
      const warning = params.message ?? params.summary;
      // Codex brings its own bubblewrap, so that warning says nothing about a test.
      if (!warning.includes("bubblewrap")) show(warning);
    } else if (method === "item/tool/requestUserInput") {
      child.send({
        id,
        result: { answers: { [params.questions[0].id]: { answers: [person.answers.shift()] } } },
      });
    } else if (method && id !== undefined) {
      show(`Permission denied: ${params.command ?? method}`);
      child.send({ id, result: { decision: "decline", action: "decline" } });
    }
  });
}

async function open(model, context) {
  const { world, mcp, resume, fork, trusted = true, cwd, args, start } = context;
  const settings = {
    analytics: { enabled: false },
    projects: { [world.root]: { trust_level: "trusted" } },
    // The scratch home lies under /tmp, which the sandbox would otherwise leave writable.
    sandbox_workspace_write: { exclude_slash_tmp: true },
    features: context.person && { default_mode_request_user_input: true },
    model,
    model_provider: "rig",
    model_auto_compact_token_limit: 150_000,
    "model_providers.rig": {
      name: "rig",
      base_url: `${context.model.url}/v1`,
      wire_api: "responses",
      env_key: "RIG_API_KEY",
      request_max_retries: 0,
      stream_max_retries: 0,
      supports_standalone_web_search: model !== DIRECT_MODEL,
    },
    "mcp_servers.rig": mcp && { ...mcp, required: true, default_tools_approval_mode: "approve" },
  };
  const child = start("codex", ["app-server", ...configFlags(settings), ...args], { RIG_API_KEY: "dummy" });
  watch(child, context);
  const rpc = await connect(child);
  if (trusted) await trustHooks(rpc, cwd);

  let threadId;
  let turnId;
  async function enter(method, params) {
    threadId = (await rpc(method, { cwd, ...params })).thread.id;
  }
  const about = (name) => (message) => message.method === name && message.params.threadId === threadId;
  child.onMessage((message) => {
    if (about("turn/started")(message)) turnId = message.params.turn.id;
  });
  const turn = (method, params) =>
    Promise.all([child.next(about("turn/completed")), rpc(method, { threadId, ...params })]);

  if (resume) await enter("thread/resume", { threadId: resume });
  else if (fork) await enter("thread/fork", { threadId: fork });
  else await enter("thread/start");

  return {
    id: () => threadId,
    prompt: (text) => turn("turn/start", { input: [{ type: "text", text }] }),
    compact: () => turn("thread/compact/start"),
    clear: () => enter("thread/start", { sessionStartSource: "clear" }),
    interrupt: () => rpc("turn/interrupt", { threadId, turnId }),
    close: () => child.close(),
  };
}

const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;
const marked = (mark, text) => text.replace(/\n$/, "").replace(/^/gm, mark);

/** The tools that both modes have. `use` makes a call in the mode's own way. */
function sharedTools(use) {
  const shell = (cmd) => use("exec_command", { cmd, login: false });
  const patch = (...lines) => use("apply_patch", ["*** Begin Patch", ...lines, "*** End Patch"].join("\n"));
  return {
    shell,
    read: (file) => shell(`cat ${quoted(file)}`),
    write: (file, content) => patch(`*** Add File: ${file}`, marked("+", content)),
    edit: (file, from, to) => patch(`*** Update File: ${file}`, "@@", marked("-", from), marked("+", to)),
    // Codex has no skill tool: the model reads the file that its list of skills names.
    skill: (name) => shell(`cat ~/.codex/skills/${name}/SKILL.md`),
  };
}

const DIRECT_MODEL = "gpt-5.5";
const common = { host: "codex", fullContext: 200_000, lacks: ["summariser"] };

/** A model that calls tools directly. Its web search is hosted: the provider runs it, and no hook fires. */
export const codex = {
  ...common,
  can: [
    "work",
    "compact",
    "clear",
    "delegate",
    "fork",
    "gate",
    "yield",
    "interrupt",
    "ask",
    "notify",
    "headless",
  ],
  open: (context) => open(DIRECT_MODEL, context),
  tools: () => ({
    ...sharedTools(call),
    // The provider goes on in the same response, so the search is joined to the next call.
    web: () => ({
      calls: [
        ...call("web_search", { type: "search", query: "release notes" }, { hosted: true }).calls,
        ...call("exec_command", { cmd: "true", login: false }).calls,
      ],
    }),
    ask: (question, labels) =>
      call(
        "request_user_input",
        { questions: [{ id: "choice", ...questionOf(question, labels) }] },
        { namespace: "message_user" },
      ),
    mcp: () => call("lookup", {}, { namespace: "mcp__rig" }),
    subagent: () => [
      call("spawn_agent", { message: SUBAGENT_TASK }, { namespace: "multi_agent_v1" }),
      ({ latest }) =>
        call(
          "wait_agent",
          { targets: [/"agent_id":"(.+?)"/.exec(latest)[1]] },
          { namespace: "multi_agent_v1" },
        ),
    ],
  }),
};

let errands = 0;
const viaCode = (name, input) => call("exec", `text(await tools.${name}(${JSON.stringify(input)}))`);

/** The default model, whose one tool runs JavaScript that calls the others. */
export const codexCodeMode = {
  ...common,
  can: ["work", "compact", "delegate"],
  open: (context) => open("gpt-6.3-astra", context),
  tools: () => ({
    ...sharedTools(viaCode),
    web: () => viaCode("web__run", { search_query: [{ q: "release notes" }] }),
    mcp: () => viaCode("mcp__rig__lookup", {}),
    subagent: () => [
      call(
        "spawn_agent",
        { task_name: `errand_${++errands}`, message: SUBAGENT_TASK },
        { namespace: "collaboration" },
      ),
      call("wait_agent", {}, { namespace: "collaboration" }),
    ],
  }),
};
