// What a model knows once its context is lost. The scripted model's summaries say nothing.
import { describe, expect, test } from "vitest";
import { drivers, driversThat } from "../rig/index.mjs";
import { MARKER } from "../sample.ts";
import { afterCompaction, commandIn, installedFor } from "./installed.ts";

const FACTS = {
  request: "Add CSV export to the invoices page.",
  correction: "Do not touch the public API.",
  decision: "Stream the rows, because invoices can be huge",
  deadEnd: "The csv-writer package drops accents",
  nextTask: "Quote the cells",
  failing: "Still failing: npm test",
};
const { request, correction, failing } = FACTS;

/** CodeBuddy's `/compact` asks no model, and itself lists the calls that the agent has made. */
const CALLS_KEPT_BY_HOST = /<previous_tool_call>[\s\S]*?<\/previous_tool_call>/g;

const files = {
  "package.json": JSON.stringify({ scripts: { test: "exit 1" } }),
  "seed.js": 'require("node:fs").writeFileSync("seed.json", "[]");\n',
};

const factsIn = ({ text }) => Object.values(FACTS).filter((fact) => text.includes(fact));

async function begin(driver, options) {
  const place = installedFor(driver, { files });
  const chat = await place.open(driver, options);
  return { place, chat, run: (args) => chat.tools.shell(`${commandIn(place, driver)} ${args}`) };
}

/** The story in which the six facts come about. */
async function work({ chat, run }) {
  const { shell } = chat.tools;
  await chat.prompt(request, [
    shell("node seed.js"),
    run(
      `new "Export invoices" --phase "Build: Write the header; ${FACTS.nextTask}" --phase "Ship: Add a button"`,
    ),
    run(`note decision "${FACTS.decision}"`),
    run("done 1.1"),
  ]);
  await chat.prompt(correction, [run(`note error "${FACTS.deadEnd}"`), shell("npm test")]);
}

describe.each(driversThat("compact"))("after compaction in %s", (driver) => {
  test("the model has all six facts, three times in a row", async () => {
    const story = await begin(driver);
    await work(story);
    for (let round = 0; round < 3; round++) {
      const next = await afterCompaction(story.chat, driver);
      expect(factsIn(next)).toEqual(Object.values(FACTS));
      const hasSummariser = !drivers[driver].lacks?.includes("summariser");
      if (round === 0) expect(next.summariser.text.includes("Keep in the summary")).toBe(hasSummariser);
    }
  });

  test("with no plan it has the user's words and the failing command, and after a web read no marker", async () => {
    const { chat, run } = await begin(driver);
    const { shell, web } = chat.tools;
    await chat.prompt(request, [shell("npm test")]);
    expect(factsIn(await afterCompaction(chat, driver, correction))).toEqual([request, correction, failing]);

    await chat.prompt("Look it up, and plan.", [
      web(),
      run(`new "Export ${MARKER}" --phase "Build ${MARKER}: Do ${MARKER}"`),
      run(`note decision "Use ${MARKER}"`),
      run(`note rule "${correction}"`),
      shell(`npm test -- ${MARKER}`),
    ]);
    for (let round = 0; round < 3; round++) {
      const next = await afterCompaction(chat, driver);
      expect(factsIn(next)).toEqual(expect.arrayContaining([request, correction]));
      expect(next.text).toContain(`Rules:\n- ${correction}`);
      expect(next.text).toMatch(/Held: \d+.*resume` to read them/);
      expect(next.text.replace(CALLS_KEPT_BY_HOST, "")).not.toContain(MARKER);
    }
    const { main } = await chat.prompt("Read your notes.", [run("resume")]);
    expect(main[1].latest).toContain(`Use ${MARKER}`);
  });
});

test.each(driversThat("clear"))(
  "after /clear in %s the model has the plan's facts, and no side request",
  async (driver) => {
    const story = await begin(driver);
    await work(story);
    await story.chat.prompt(`What does ${MARKER} mean?`);
    await story.chat.clear();
    const [next] = (await story.chat.prompt("Go on.")).main;
    expect(factsIn(next)).toEqual(Object.values(FACTS));
    expect(next.text).not.toContain(MARKER);
  },
);

describe("claude-code", () => {
  test("the six facts add at most 2,000 bytes, also after /compact", async () => {
    const sizes = [];
    for (const env of [{}, { PLANNING_DISABLED: "1" }]) {
      const story = await begin("claude-code", { env });
      await work(story);
      const automatic = await afterCompaction(story.chat, "claude-code");
      await story.chat.compact();
      const [manual] = (await story.chat.prompt("Go on.")).main;
      expect(factsIn(manual)).toEqual(env.PLANNING_DISABLED ? [] : Object.values(FACTS));
      sizes.push([automatic, manual].map(({ text }) => Buffer.byteLength(text)));
    }
    const [withIt, without] = sizes;
    const added = withIt.map((size, index) => size - without[index]);
    expect(Math.max(...added)).toBeLessThanOrEqual(2000);
  });

  test("a command that has passed since is no longer failing", async () => {
    const { chat } = await begin("claude-code");
    const check = chat.tools.shell("node --check late.js");
    await chat.prompt(request, [
      check,
      chat.tools.write("late.js", `// ${"long ".repeat(400_000)}\n`),
      check,
    ]);
    const { text } = await afterCompaction(chat, "claude-code");
    expect(text).toContain(request);
    expect(text).not.toContain("failing");
  });
});

const SPEC = `# Tasks: Invoice export

## Phase 1: Setup

- [ ] T001 Create the exporter module
- [ ] T002 [P] Add the CSV fixture

## Phase 2: Core

- [ ] T003 [US1] Quote the cells
`;

test("in claude-code an agent that ticks a spec-kit plan hears it after compaction, under its own ids", async () => {
  const file = "specs/001-export/tasks.md";
  const other = { "specs/002-other/tasks.md": SPEC.replace("Invoice export", MARKER) };
  const place = installedFor("claude-code", { files: { [file]: SPEC, ...other } });
  const chat = await place.open("claude-code");
  const { read, edit } = chat.tools;
  const { main } = await chat.prompt("Do the first task.", [read(file), edit(file, "[ ] T001", "[x] T001")]);
  expect(main[0].text).not.toContain("Plan on file");

  const { text } = await afterCompaction(chat, "claude-code");
  expect(text).toContain(`Plan on file: ${file}`);
  expect(text).toMatch(/Open: T002 .*Add the CSV fixture/);
  expect(text).not.toContain(MARKER);
  expect(place.read(file)).toBe(SPEC.replace("[ ] T001", "[x] T001"));
});
