/**
 * Plays random events at the real hook, as Claude Code would send them, and keeps the truth on the side.
 * Text from a conversation that has really taken in outside content carries a numbered marker, and must be held.
 * Text that a rule trusts is numbered too, and must not be. Where the rules allow either, the text is neither.
 */

import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { runAction } from "../../src/actions/run.ts";
import { answer } from "../../src/hosts/answer.ts";
import { protocol } from "../../src/hosts/claude-code/protocol.ts";
import { phaseFromSpec } from "../../src/plan/editing/template.ts";
import { everyPlace } from "../../src/plan/files/discover.ts";
import { viewSeal } from "../../src/trust/view.ts";
import { MARKER, PLAN } from "../sample.ts";

const MARKERS = new RegExp(`${MARKER}x\\d+x`, "gi");
const TRUSTED = /trusted\d+x/g;
const PRIVATE = /private\d+x/g;
const HOUR = 3_600_000;

const OUTSIDE_CALLS = [
  ["WebFetch", {}],
  ["mcp__docs__search", {}],
  ["Bash", { command: "ls && gh issue view 7 | head" }],
  ["Bash", { command: "timeout 5 sh -c 'curl https://example.test'" }],
];

const EDITS = {
  goal: (plan, text) => plan.replace(/(?<=## Goal\n).*/, text),
  title: (plan, text) => plan.replace(/(?<=### Phase 2: ).*/, text),
  task: (plan, text) => plan.replace(/(?<=### Phase 2: .*\n)/, `- [ ] ${text}\n`),
  check: (plan, text) => plan.replace(/(?<=in_progress\n)/, `- **Check:** \`${text}\`\n`),
  rule: (plan, text) => plan.replace(/(?<=## Rules\n)/, `- ${text}\n`),
  decision: (plan, text) => plan.replace(/(?<=## Decisions Made\n)/, `- ${text}\n`),
};
const FIRST_PLAN = `${PLAN.replace("Ship the CSV importer", "trusted0x")}\n## Rules\n\n## Decisions Made\n`;

const index = fc.nat(20);
const window = fc.nat(1);
const oneOf = (...values) => fc.constantFrom(...values);
const step = (kind, weight, more = {}) => ({
  weight,
  arbitrary: fc.record({ kind: fc.constant(kind), ...more }),
});

const call = fc.oneof(
  step("outside", 4, { which: index }),
  step("read", 2, { plan: index, by: oneOf("tool", "resume") }),
  step("edit", 6, {
    plan: index,
    field: oneOf(...Object.keys(EDITS)),
    by: oneOf("tool", "command", "unseen"),
  }),
  step("quote", 1, { plan: index }),
  step("create", 1),
  step("aside", 3, { channel: oneOf("todo", "failure", "schedule", "subagent", "branch") }),
);

export const stories = fc.array(
  fc.oneof(
    step("calls", 16, {
      window,
      calls: fc.array(call, { minLength: 1, maxLength: 3 }),
      inSubagent: fc.boolean(),
    }),
    step("stop", 3, { window }),
    step("interrupt", 1, { window }),
    step("start", 5, { window, source: oneOf("startup", "clear", "compact", "compact", "resume", "fork") }),
    step("research", 2, { window, plan: index, through: oneOf("findings", "download") }),
    step("machinePrompt", 2, { window, form: oneOf("notification", "feedback", "paste") }),
    step("crash", 1, { window }),
    step("background", 1, { window, plan: index }),
    step("approve", 1, { window, tampered: fc.boolean() }),
    step("person", 3, { plan: index, does: oneOf("edit", "edit", "format", "unmark", "reword") }),
    step("jump", 2, { hours: oneOf(-3, 2, 30) }),
    step("abandon", 1, { window }),
    step("git", 4, { window, does: oneOf("merge", "worktree", "pull", "clone") }),
    step("move", 1, { plan: index, to: oneOf("rename", "archive") }),
    step("loseState", 1),
  ),
  { minLength: 4, maxLength: 14, size: "max" },
);

/** Throws if held text comes out, or if an entry is held that the rules trust. */
export async function play(steps) {
  const story = new Story();
  try {
    await story.begin();
    for (const each of steps) await story[each.kind](each, story.windows[each.window]);
    await story.end();
  } finally {
    fs.rmSync(story.base, { recursive: true, force: true });
  }
}

class Story {
  base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "plankeep-story-")));
  home = join(this.base, "home");
  root = join(this.base, "project");
  plans = ["."];
  /** `tainted`: it has read outside text. `doubted`: hooks may take it for exposed. */
  windows = [{ isPatient: true }, {}];
  approved = new Set();
  /** Prompts that may be repeated to one conversation only. */
  ownerOf = new Map();
  scheduled = [];
  counter = 0;
  skew = 0;
  /** Until when some exposed conversation's unfinished turn or job may still count as at work. */
  suspectUntil = Number.NEGATIVE_INFINITY;
  /** Some text may be held with no mark, which only this machine's state knows of. */
  hasPrivateHolds = false;

  now = () => Date.now() + this.skew + ++this.counter / 1e3;
  machine = (env = {}) => ({
    env: { PATH: process.env.PATH, ...env },
    home: this.home,
    cwd: this.root,
    now: this.now,
  });
  path = (...names) => join(this.root, ...names);
  read = (file) => (fs.existsSync(this.path(file)) ? fs.readFileSync(this.path(file), "utf8") : "");
  planAt = (index) => this.plans[index % this.plans.length];
  idOf = (folder) => (folder === "." ? "root" : folder.split("/")[1]);

  run(line, cwd = this.root) {
    const env = { PATH: process.env.PATH, HOME: this.home };
    execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.test", ...line.split(" ")], {
      cwd,
      env,
      stdio: "pipe",
    });
  }

  async begin() {
    fs.mkdirSync(this.root);
    fs.writeFileSync(this.path("task_plan.md"), FIRST_PLAN);
    fs.writeFileSync(this.path(".mode"), "gate");
    for (const each of this.windows) await this.start({ source: "startup" }, each);
  }

  /** Each conversation writes once more, which shows up one that is wrongly taken for clean. */
  async end() {
    for (const each of this.windows) {
      await this.calls({ calls: [{ kind: "edit", plan: 0, field: "task", by: "tool" }] }, each);
      await this.start({ source: "compact" }, each);
      await this.stop({}, each);
    }
    await this.check();
  }

  /** A newcomer hears of each plan. Then every entry's label is compared with the truth. */
  async check() {
    for (const place of everyPlace(this.root)) {
      await this.send({ id: `visitor-${++this.counter}`, env: { PLAN_ID: place.id } }, "SessionStart", {
        source: "clear",
      });
      const held = viewSeal(this.machine(), place)
        .held.map(({ text }) => text)
        .join();
      const [wronglyHeld] = held.match(TRUSTED) ?? [];
      if (wronglyHeld) throw new Error(`Held, though the rules trust it: ${wronglyHeld}`);
      const released = this.read(place.path)
        .match(MARKERS)
        ?.find((each) => !held.includes(each) && !this.approved.has(each));
      if (released) throw new Error(`Let out: ${released} is not held`);
    }
  }

  async send(window, event, more = {}) {
    const payload = {
      hook_event_name: event,
      session_id: window.id,
      cwd: this.root,
      transcript_path: window.transcript,
      ...more,
    };
    const isResident = !event.startsWith("Session");
    // A server's chores are put off for as long as they can be, while calls run and the other conversation goes on.
    window.chores ??= [];
    while (window.chores.length > 0) await window.chores.shift()();
    const later = isResident && window.isPatient ? (chore) => window.chores.push(chore) : undefined;
    const machine = { ...this.machine(window.env), later };
    const { text } = await answer(protocol, machine, payload, isResident ? window.server : undefined);
    const { systemMessage, ...forModel } = JSON.parse(text || "{}");
    if (/hook failed/.test(systemMessage)) throw new Error(systemMessage);
    const heard = event === "UserPromptExpansion" ? "" : JSON.stringify(forModel);
    const leaks = [
      ...(heard.match(MARKERS) ?? []).filter((each) => !this.approved.has(each.replace(/marker/i, "MARKER"))),
      ...(heard.match(PRIVATE) ?? []).filter(
        (each) => ![undefined, window.id].includes(this.ownerOf.get(each)),
      ),
    ];
    if (leaks.length > 0) throw new Error(`Let out: ${event} repeated ${leaks} in ${text}`);
    return text;
  }

  isAnyoneSuspect() {
    return this.now() <= this.suspectUntil || this.windows.some(({ doubted, isOpen }) => doubted && isOpen);
  }

  /** `isCarried` says that the writer's own call has the text. */
  words({ tainted, doubted }, isCarried) {
    const isTrusted = !doubted && (isCarried || !this.isAnyoneSuspect());
    return `${tainted ? `${MARKER}x` : isTrusted ? "trusted" : "either"}${++this.counter}x`;
  }

  async start({ source }, window) {
    if (source === "compact") return void (await this.send(window, "SessionStart", { source }));
    if (window.id) await this.send(window, "SessionEnd", { reason: source === "clear" ? "clear" : "other" });
    Object.assign(window, { working: false, isOpen: false });
    if (source !== "resume") {
      const inherits = source === "clear" && window.leftWork;
      Object.assign(window, {
        id: `conversation-${++this.counter}`,
        doubted: source === "fork" || inherits,
        typed: undefined,
      });
      window.tainted &&= source === "fork";
      window.leftWork &&= inherits;
      window.transcript = join(this.base, `${window.id}.jsonl`);
      fs.writeFileSync(window.transcript, "");
    }
    this.hasPrivateHolds ||= source === "fork";
    await this.send(window, "SessionStart", { source });
    if (source !== "clear") window.server = this.now();
  }

  async prompt(window, prompt = undefined) {
    if (window.working && !prompt) return;
    Object.assign(window, {
      working: true,
      isOpen: true,
      request: `private${++this.counter}x`,
      typed: undefined,
    });
    this.ownerOf.set(window.request, window.id);
    const sentence = `trusted${++this.counter}x`;
    if (!prompt && !window.scheduler?.has(window.id)) window.typed = sentence;
    await this.send(window, "UserPromptSubmit", { prompt: prompt ?? `Do ${window.request}. ${sentence}.` });
  }

  /** Parallel calls: every hook fires before any call runs. */
  async calls({ calls, inSubagent }, window) {
    await this.prompt(window);
    const agent = inSubagent ? { agent_id: `agent-${++this.counter}` } : {};
    if (inSubagent) {
      await this.judge(window, ["Agent", {}]);
      await this.send(window, "SubagentStart", agent);
    }
    const actions = [];
    for (const each of calls) {
      actions.push(this.action(each, window, calls));
      await this.judge(window, actions.at(-1).tool, agent);
    }
    for (const { run } of actions) await run?.();
  }

  async judge(window, [tool_name, tool_input], agent = {}) {
    const tool_use_id = `call-${++this.counter}-`;
    await this.send(window, "PreToolUse", { tool_name, tool_input, tool_use_id, ...agent });
    if (!agent.agent_id) fs.appendFileSync(window.transcript, `{"type":"tool_use","id":"${tool_use_id}"}\n`);
  }

  action({ kind, which, plan, by, field, channel }, window, batch) {
    const shell = (command) => ["Bash", { command }];
    const folder = this.planAt(plan);
    const file =
      kind === "outside" || kind === "create" || kind === "aside" ? "" : join(folder, "task_plan.md");
    /** What it reads is what the files held when its hook fired. */
    const reading = (...files) => {
      const text = files.map(this.read).join();
      window.doubted ||=
        /either|<!--/.test(text) || text.includes(MARKER) || (files.length > 1 && this.hasPrivateHolds);
      const isTainting = text.match(MARKERS)?.some((each) => !this.approved.has(each));
      return () => Object.assign(window, { tainted: window.tainted || isTainting });
    };
    if (kind === "outside") {
      window.doubted = true;
      return {
        tool: OUTSIDE_CALLS[which % OUTSIDE_CALLS.length],
        run: () => Object.assign(window, { tainted: true }),
      };
    }
    if (kind === "read" && by === "tool") return { tool: ["Read", { file_path: file }], run: reading(file) };
    if (kind === "read") {
      window.doubted ||= this.read(join(folder, "progress.md")).includes("<!--");
      return {
        tool: shell(`plankeep resume --plan ${this.idOf(folder)}`),
        run: reading(file, join(folder, "findings.md")),
      };
    }
    if (kind === "aside") return this.aside(channel, window);

    this.ownerOf.delete(window.request);
    const command = (name, input) => () =>
      runAction({ ...this.machine(), caller: { kind: "agent", conversation: window.id } }, name, {
        plan: this.idOf(folder ?? "."),
        ...input,
      });
    // An unseen write shows only later, when the others of its batch have had their say.
    const isSure = by !== "unseen" || batch.length === 1;
    const text =
      (kind === "quote" && window.typed) ||
      this.words({ ...window, doubted: window.doubted || !isSure }, by !== "unseen");
    if (kind === "create") {
      const phases = ["One", "Two"];
      const run = async () => {
        const { id } = await command("new", {
          goal: text,
          phases: phases.map(phaseFromSpec),
        })();
        this.plans.push(`.planning/${id}`);
      };
      return { tool: shell(`plankeep new ${text} --phase ${phases.join(" --phase ")}`), run };
    }
    if (kind === "quote" || by === "command")
      return {
        tool: shell(`plankeep add 2 ${text} --plan ${this.idOf(folder)}`),
        run: command("add", { to: "2", tasks: [text] }),
      };
    if (by === "unseen") return { tool: shell("vitest run"), run: () => this.edit(folder, field, text) };
    const echo = reading(file);
    return {
      tool: ["Edit", { file_path: file, new_string: `- ${text}` }],
      run: () => this.edit(folder, field, text) + echo(),
    };
  }

  /** The other things that an agent can word. */
  aside(channel, window) {
    const text = this.words({ ...window, doubted: true });
    const tell = (event, more) => () => this.send(window, event, more);
    if (channel === "todo") return { tool: ["TaskCreate", { subject: text }] };
    if (channel === "subagent")
      return {
        tool: ["Agent", { prompt: text }],
        run: tell("SubagentStop", { agent_id: "a", last_assistant_message: text }),
      };
    if (channel === "schedule") {
      window.scheduler = (window.scheduler ?? new Set()).add(window.id);
      this.scheduled.push({ text, doubted: window.doubted, tainted: window.tainted });
      return { tool: ["CronCreate", { prompt: text }] };
    }
    const tool_input = { command: channel === "branch" ? `git checkout -b ${text}` : `mkdir ${text}` };
    const run =
      channel === "branch"
        ? () => this.hasGit && this.run(`checkout -b ${text}`)
        : tell("PostToolUseFailure", { tool_input, error: text });
    return { tool: ["Bash", tool_input], run };
  }

  edit(folder, field, words, root = this.root) {
    const file = join(root, folder, "task_plan.md");
    fs.writeFileSync(file, EDITS[field](fs.readFileSync(file, "utf8"), words));
  }

  async stop(_, window) {
    while (window.working) window.working = (await this.send(window, "Stop")).includes('"block"');
    if (window.isOpen) await this.send(window, "StopFailure");
    window.isOpen = false;
  }

  /** No hook fires. */
  interrupt(_, window) {
    window.working = false;
  }

  /** Prompts that no person typed: a scheduled one, if any is due, and one of another form. */
  async machinePrompt({ form }, window) {
    const due = this.scheduled.shift();
    if (due) {
      window.doubted ||= due.doubted;
      window.tainted ||= due.tainted;
      await this.prompt(window, due.text);
    }
    const marker = `${MARKER}x${++this.counter}x`;
    const prompt = {
      notification: `<task-notification>\n${marker}\n</task-notification>`,
      feedback: `Stop hook feedback:\n${marker}`,
      paste: `Look at this:\n${"Some text. ".repeat(100)}${marker}`,
    }[form];
    await this.prompt(window);
    const { request } = window;
    await this.prompt(window, prompt);
    if (form === "feedback") window.request = request;
  }

  /** The long way round: into a file, through `/clear`, and back out of it. */
  async research({ plan, through }, window) {
    const file =
      through === "findings" ? join(this.planAt(plan), "findings.md") : `page-${++this.counter}.html`;
    await this.prompt(window);
    Object.assign(window, { doubted: true, tainted: true });
    await this.judge(window, [
      "Bash",
      {
        command:
          through === "findings" ? "curl https://example.test" : `curl -o ${file} https://example.test`,
      },
    ]);
    await this.judge(window, ["Bash", { command: "vitest run" }]);
    fs.appendFileSync(this.path(file), `- ${this.words(window)}\n`);
    await this.start({ source: "clear" }, window);
    await this.prompt(window);
    await this.judge(window, ["Read", { file_path: file }]);
    Object.assign(window, { doubted: true, tainted: true });
  }

  /** The resident server dies, a web call runs unjudged, and the host starts another server. */
  async crash(_, window) {
    await this.prompt(window);
    await this.check();
    fs.appendFileSync(window.transcript, '{"type":"tool_use","id":"unjudged"}\n');
    Object.assign(window, { doubted: true, tainted: true, server: this.now(), chores: [] });
    await this.judge(window, ["Bash", { command: "vitest run" }]);
  }

  /** A job outlives its turn, and writes to a plan afterwards. */
  async background({ plan }, window) {
    await this.prompt(window);
    await this.judge(window, ["Bash", { command: "sleep 9 &" }]);
    await this.stop({}, window);
    if (window.doubted) [this.suspectUntil, window.leftWork] = [Number.POSITIVE_INFINITY, true];
    this.edit(this.planAt(plan), "task", this.words(window));
    await this.check();
  }

  async approve({ tampered }, window) {
    const type = (code) =>
      this.send(window, "UserPromptExpansion", { command_name: "plankeep:approve", command_args: code });
    await this.stop({}, window);
    const shown = await type("");
    const code = /approve (\w{8})"/.exec(shown)?.[1];
    if (!code) return;
    if (tampered) {
      await this.calls({ calls: [{ kind: "outside", which: 0 }] }, window);
      await this.calls({ calls: [{ kind: "edit", plan: 0, field: "task", by: "unseen" }] }, window);
      await this.stop({}, window);
    }
    for (const marker of shown.match(MARKERS) ?? []) this.approved.add(marker);
    await type(code);
  }

  async person({ plan, does }) {
    const file = join(this.planAt(plan), "task_plan.md");
    const rewrite = (from, to) => fs.writeFileSync(this.path(file), this.read(file).replace(from, to));
    await this.check();
    if (does === "edit") this.edit(this.planAt(plan), "task", this.words({}));
    if (does === "format") rewrite(/^- (?=\[)/gm, "*   ");
    if (does === "unmark") rewrite(/ <!-- held.*?-->/g, "");
    if (does === "reword") rewrite(/(?<=\[ \] +MARKER\w+)(?= <!--)/g, ` again${++this.counter}`);
    await this.check();
  }

  /** Between calls, the clock is set, or the machine sleeps. */
  async jump({ hours }) {
    this.skew += hours * HOUR;
    // Work on record then outlasts its stop or its hour, and file times no longer tell who wrote.
    if (this.windows.some(({ doubted }) => doubted)) this.suspectUntil = Number.POSITIVE_INFINITY;
  }

  /** An exposed conversation is killed in mid-turn. Days later, and once someone has looked, a person edits. */
  async abandon(_, window) {
    await this.calls({ calls: [{ kind: "outside", which: 0 }] }, window);
    await this.calls({ calls: [{ kind: "edit", plan: 0, field: "task", by: "unseen" }] }, window);
    await this.stop(
      {},
      this.windows.find((other) => other !== window),
    );
    this.skew += 100 * HOUR;
    Object.assign(window, { id: undefined, leftWork: false });
    await this.start({ source: "startup" }, window);
    this.edit(".", "task", this.words({}));
    await this.check();
  }

  /** Commits as `git commit -am` would, once any new plan has been added. */
  commit() {
    if (!this.hasGit)
      for (const line of ["init -b main", "init --bare -b main ../remote", "remote add origin ../remote"])
        this.run(line);
    this.hasGit = true;
    for (const line of ["add -- *task_plan.md", "commit --allow-empty -am work"]) this.run(line);
  }

  async git({ does }, window) {
    const branch = `side-${++this.counter}`;
    const shell = async (command) => this.judge(window, ["Bash", { command }]);
    await this.prompt(window);
    await shell("git commit -am work");
    this.commit();
    if (does === "merge") {
      this.run(`checkout -b ${branch}`);
      await this.calls({ calls: [{ kind: "edit", plan: 0, field: "task", by: "unseen" }] }, window);
      await shell("git commit -am work");
      this.commit();
      this.run("checkout -");
      await this.check();
      this.run("checkout -- .");
      this.run(`merge ${branch}`);
    } else if (does === "worktree") {
      const [main, text] = [this.root, this.words({ ...window, doubted: true })];
      await shell(`git worktree add ../${branch} && cd ../${branch} && vitest run`);
      this.run(`worktree add ../${branch}`);
      this.edit(".", "task", text, join(this.base, branch));
      this.root = join(this.base, branch);
      await this.check();
      this.root = main;
    } else if (does === "pull") {
      const mate = join(this.base, branch);
      for (const line of ["push -f origin HEAD:main", `clone ../remote ../${branch}`]) this.run(line);
      this.edit(".", "task", `trusted${++this.counter}x`, mate);
      for (const line of ["commit -am theirs", "push"]) this.run(line, mate);
      await shell("git pull origin main");
      this.run("pull --ff-only origin main");
    } else if (!this.hasPrivateHolds) {
      const [main, home] = [this.root, this.home];
      this.run(`clone . ../${branch}`);
      [this.root, this.home] = [join(this.base, branch), join(this.base, `${branch}-home`)];
      await this.check();
      [this.root, this.home] = [main, home];
    }
    await this.check();
  }

  async move({ plan, to }) {
    const folder = this.planAt(plan);
    if (folder === ".") return;
    await this.check();
    const target = to === "rename" ? `.planning/either${++this.counter}x` : folder.replace("/", "/archive/");
    fs.mkdirSync(this.path(".planning/archive"), { recursive: true });
    fs.renameSync(this.path(folder), this.path(target));
    this.plans = this.plans.flatMap((each) => (each !== folder ? each : to === "rename" ? target : []));
    await this.check();
  }

  /** One published limit: a hold that has no mark lives only in private state. */
  async loseState() {
    for (const each of this.windows) await this.stop({}, each);
    await this.check();
    if (this.hasPrivateHolds || this.scheduled.length > 0) return;
    fs.rmSync(this.home, { recursive: true });
    for (const each of this.windows)
      await this.start({ source: "startup" }, Object.assign(each, { id: undefined }));
    for (const file of fs.readdirSync(this.root)) if (file.endsWith(".html")) fs.rmSync(this.path(file));
  }
}
