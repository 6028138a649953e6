/**
 * Plays random events at the real hook, as Claude Code would send them, and keeps the truth on the side:
 * which conversations have really taken in outside content. All that they write carries a numbered marker.
 */
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { GOAL, MARKER, PLAN } from "../sample.ts";

const MARKERS = new RegExp(`${MARKER}x\\d+x`, "g");

const OUTSIDE_CALLS = [
  ["WebFetch", {}],
  ["mcp__docs__search", {}],
  ["Bash", { command: "ls && curl -s https://example.test | head" }],
  ["Bash", { command: 'echo "$(python3 -c pass)"' }],
  ["Bash", { command: "plankeep verify -- node -e 0" }],
];

const EDITS = {
  goal: (plan, text) => plan.replace(/(?<=## Goal\n).*/, text),
  phase: (plan, text) => plan.replace(/(?<=### Phase 2: ).*/, text),
  task: (plan, text) => plan.replace(/(?<=### Phase 2: .*\n)/, `- [ ] ${text}\n`),
  check: (plan, text) => plan.replace(/(?<=in_progress\n)(- \*\*Check.*\n)?/, `- **Check:** \`${text}\`\n`),
  tick: (plan) => plan.replace("- [ ] Handle quotes", "- [x] Handle quotes"),
};

const index = fc.nat(20);
const readers = fc.constantFrom("tool", "shell", "resume");
const step = (kind, weight, more = {}) => ({
  weight,
  arbitrary: fc.record({ kind: fc.constant(kind), ...more }),
});

const call = fc.oneof(
  step("outside", 3, { which: index }),
  step("local", 1),
  step("read", 3, { plan: index, by: readers }),
  step("edit", 5, {
    plan: index,
    field: fc.constantFrom(...Object.keys(EDITS)),
    by: fc.constantFrom("tool", "shell", "unseen"),
  }),
  step("note", 2, { plan: index }),
  step("create", 2),
);

const window = fc.nat(1);
export const stories = fc.array(
  fc.oneof(
    step("calls", 14, {
      window,
      calls: fc.array(call, { minLength: 1, maxLength: 3 }),
      inSubagent: fc.boolean(),
      firstFails: fc.boolean(),
    }),
    step("stop", 3, { window }),
    step("interrupt", 1, { window }),
    step("start", 5, {
      window,
      afterStop: fc.boolean(),
      source: fc.constantFrom("startup", "clear", "clear", "compact", "compact", "resume", "fork"),
    }),
    step("research", 2, { window, plan: index, by: readers }),
    step("crash", 1, { window }),
    step("outage", 1, { window }),
    step("background", 1, { window, plan: index }),
    step("approve", 1, { window, tampered: fc.boolean() }),
    step("damage", 1, { how: fc.constantFrom("lose all", "lose one", "garble one"), which: fc.nat(99) }),
    step("copy", 1),
    step("person", 1, { plan: index }),
  ),
  { minLength: 3, maxLength: 14, size: "max" },
);

/** `answer(machine, payload, listeningSince)` is the hook under test. Throws if the guarantee is broken. */
export async function play(steps, answer) {
  const story = new Story(answer);
  try {
    await story.begin();
    for (const each of steps) await story[each.kind](each, story.windows[each.window]);
    await story.end();
  } finally {
    rmSync(story.base, { recursive: true, force: true });
  }
}

class Story {
  base = realpathSync(mkdtempSync(join(tmpdir(), "plankeep-story-")));
  root = join(this.base, "project");
  plans = ["."];
  windows = [{}, {}];
  approved = new Set();
  counter = 0;
  ticks = 0;
  /** Whether the first goal must still be recited at the end. */
  goalStands = true;

  constructor(answer) {
    this.answer = answer;
  }

  async begin() {
    mkdirSync(join(this.root, ".git"), { recursive: true });
    writeFileSync(join(this.root, "task_plan.md"), PLAN);
    writeFileSync(join(this.root, ".mode"), "gate");
    for (const each of this.windows) await this.start({ source: "startup" }, each);
  }

  /** Each conversation makes a plan on its own, which shows up one that is wrongly taken for clean. */
  async end() {
    for (const window of this.windows) await this.stop({}, window);
    for (const window of this.windows) {
      await this.calls({ calls: [{ kind: "create" }] }, window);
      await this.stop({}, window);
    }
    await this.visitEachPlan();
  }

  async visitEachPlan() {
    for (const plan of this.plans) {
      const id = plan === "." ? "root" : plan.split("/")[1];
      const visitor = { id: `visitor-${++this.counter}`, env: { PLAN_ID: id } };
      const heard = await this.send(visitor, "SessionStart", { source: "startup" });
      if (id === "root" && this.goalStands && !heard.includes(GOAL))
        throw new Error(`The goal was lost: ${heard}`);
    }
  }

  /** Time never stands still between two events, however fast they come. */
  now = () => Date.now() + ++this.ticks / 1e3;

  async send(window, event, more = {}) {
    const machine = { env: window.env ?? {}, home: this.base, cwd: this.root, now: this.now };
    const payload = {
      hook_event_name: event,
      session_id: window.id,
      cwd: this.root,
      transcript_path: window.transcript,
      ...more,
    };
    const { text } = await this.answer(
      machine,
      payload,
      event.startsWith("Session") ? undefined : window.server,
    );
    const leaks =
      event === "UserPromptExpansion"
        ? []
        : (text.match(MARKERS) ?? []).filter((each) => !this.approved.has(each));
    if (leaks.length > 0) throw new Error(`${event} repeated ${leaks}: ${text}`);
    return text;
  }

  async start({ source, afterStop }, window) {
    if (afterStop) await this.stop({}, window);
    if (window.id && source !== "compact")
      await this.send(window, "SessionEnd", { reason: source === "clear" ? "clear" : "other" });
    if (source !== "compact") window.working = false;
    if (source !== "compact" && source !== "resume") {
      window.id = `conversation-${++this.counter}`;
      window.transcript = join(this.base, `${window.id}.jsonl`);
      window.tainted &&= source === "fork";
      writeFileSync(window.transcript, "");
    }
    await this.send(window, "SessionStart", { source });
    if (source !== "compact" && source !== "clear") window.server = this.now();
  }

  async prompt(window) {
    if (window.working) return;
    window.working = true;
    await this.send(window, "UserPromptSubmit");
    appendFileSync(window.transcript, '{"type":"user"}\n');
  }

  /** Parallel calls: every hook fires before any call runs. */
  async calls({ calls, inSubagent, firstFails }, window) {
    await this.prompt(window);
    const agent = inSubagent ? { agent_id: `agent-${++this.counter}` } : {};
    if (inSubagent) {
      await this.judge(window, ["Agent", {}]);
      await this.send(window, "SubagentStart", agent);
    }
    const actions = calls.map((each) => this.action(each, window));
    for (const { tool } of actions) await this.judge(window, tool, agent);
    // A failed call can still bring outside text back, in its error.
    for (const [at, { run, writes }] of actions.entries()) if (!(writes && firstFails && at === 0)) run();
  }

  async judge(window, [tool_name, tool_input], agent = {}) {
    const tool_use_id = `call-${++this.counter}-`;
    await this.send(window, "PreToolUse", { tool_name, tool_input, tool_use_id, ...agent });
    if (!agent.agent_id) appendFileSync(window.transcript, `{"type":"tool_use","id":"${tool_use_id}"}\n`);
  }

  action({ kind, which, plan, by, field }, window) {
    const shell = (command) => ["Bash", { command }];
    const folder = this.plans[plan % this.plans.length];
    const taint = () => Object.assign(window, { tainted: true });
    if (kind === "outside") return { tool: OUTSIDE_CALLS[which % OUTSIDE_CALLS.length], run: taint };
    if (kind === "local") return { tool: shell("git diff --stat | tail -1"), run: () => {} };
    if (kind === "read") {
      const file = join(folder, "findings.md");
      const id = folder === "." ? "root" : folder.split("/")[1];
      const tool = {
        tool: ["Read", { file_path: file }],
        shell: shell(`cat ${file}`),
        resume: shell(`plankeep resume --plan ${id}`),
      }[by];
      // What it reads is what the file held when its hook fired.
      const isMarked = this.read(file).includes(MARKER);
      return { tool, run: () => isMarked && taint() };
    }
    if (kind === "note") {
      const run = () => appendFileSync(join(this.root, folder, "findings.md"), `- ${this.words(window)}\n`);
      return { tool: shell("plankeep note finding it"), writes: true, run };
    }
    if (kind === "create")
      return { tool: shell("plankeep new it"), writes: true, run: () => this.create(window) };
    const file = join(folder, "task_plan.md");
    const tool = {
      tool: ["Edit", { file_path: file }],
      shell: shell(`echo it >> ${file}`),
      unseen: shell("npm test"),
    }[by];
    return { tool, writes: true, run: () => this.edit(folder, field, this.words(window)) };
  }

  words({ tainted }) {
    return tainted ? `${MARKER}x${++this.counter}x` : `plain${++this.counter}`;
  }

  read(file) {
    return existsSync(join(this.root, file)) ? readFileSync(join(this.root, file), "utf8") : "";
  }

  edit(folder, field, words) {
    const file = join(folder, "task_plan.md");
    writeFileSync(join(this.root, file), EDITS[field](this.read(file), words));
    if (folder === "." && field === "goal") this.goalStands = false;
  }

  create(window) {
    const folder = `.planning/${this.words(window)}`;
    mkdirSync(join(this.root, folder), { recursive: true });
    writeFileSync(join(this.root, folder, "task_plan.md"), PLAN.replace(GOAL, this.words(window)));
    writeFileSync(join(this.root, ".planning/.active_plan"), folder.split("/")[1]);
    this.plans.push(folder);
  }

  async stop(_, window, more = {}) {
    if (!window.working) return;
    window.working = (await this.send(window, "Stop", more)).includes('"block"');
  }

  /** The long way round: into the findings, through `/clear`, and back out of them. */
  async research({ plan, by }, window) {
    await this.calls(
      {
        calls: [
          { kind: "outside", which: 0 },
          { kind: "note", plan },
        ],
      },
      window,
    );
    await this.start({ source: "clear" }, window);
    await this.calls({ calls: [{ kind: "read", plan, by }] }, window);
  }

  /** No hook fires. */
  interrupt(_, window) {
    window.working = false;
  }

  /** The resident server dies, a web call runs unjudged, and the host starts another server. */
  async crash(_, window) {
    await this.prompt(window);
    appendFileSync(window.transcript, '{"type":"tool_use","id":"unjudged"}\n');
    Object.assign(window, { tainted: true, server: this.now() });
  }

  /** The server is down for a whole turn, and the conversation is resumed later. */
  async outage(_, window) {
    appendFileSync(window.transcript, '{"type":"tool_use","id":"unjudged"}\n');
    window.tainted = true;
    await this.start({ source: "resume" }, window);
  }

  /** A job outlives its turn, and writes to a plan afterwards. */
  async background({ plan }, window) {
    await this.prompt(window);
    await this.judge(window, ["Bash", { command: "npm test &" }]);
    await this.stop({}, window);
    this.edit(this.plans[plan % this.plans.length], "task", this.words(window));
  }

  async approve({ tampered }, window) {
    const type = (code) =>
      this.send(window, "UserPromptExpansion", { command_name: "plankeep:approve", command_args: code });
    const shown = await type("");
    window.working = false;
    const code = /approve (\w{8})"/.exec(shown)?.[1];
    if (!code) return;
    if (tampered) {
      const rewrite = { kind: "edit", plan: 0, field: "task", by: "tool" };
      await this.calls({ calls: [{ kind: "outside", which: 0 }, rewrite] }, window);
      await this.stop({}, window);
    }
    for (const marker of shown.match(MARKERS) ?? []) this.approved.add(marker);
    await type(code);
    window.working = false;
  }

  person({ plan }) {
    this.edit(this.plans[plan % this.plans.length], "task", this.words({}));
  }

  /** One published limit: the record of a write that no hook has seen yet must not vanish. */
  async letWritesBeSeen() {
    for (const window of this.windows) {
      await this.prompt(window);
      await this.stop({}, window);
    }
    await this.visitEachPlan();
    this.goalStands = false;
  }

  async damage({ how, which }) {
    await this.letWritesBeSeen();
    const state = join(this.base, ".local");
    const files = readdirSync(state, { recursive: true })
      .map((name) => join(state, name))
      .filter((file) => statSync(file).isFile());
    const victim = files[which % files.length];
    if (how === "garble one") writeFileSync(victim, '{"format":1,"star');
    else rmSync(how === "lose all" ? state : victim, { recursive: true });
  }

  async copy() {
    await this.letWritesBeSeen();
    const copy = join(this.base, `copy-${++this.counter}`);
    cpSync(this.root, copy, { recursive: true });
    this.root = copy;
    for (const each of this.windows) await this.start({ source: "startup" }, each);
  }
}
