// What the first request after compaction holds, when the summary says nothing.
import { drivers, world } from "../test/rig/index.mjs";

export const FACTS = {
  request: "Add CSV export to the invoices page.",
  correction: "Do not touch the public API.",
  decision: "Stream the rows, because invoices can be huge",
  "dead end": "The csv-writer package drops accents",
  "next task": "Quote the cells",
  "failing command": "npm test -- export",
};

/** Every arm gets the same file, written directly, so that none depends on its own commands. */
const PLAN = `# Task Plan

## Goal
Export invoices

### Phase 1: Build
- [x] Write the header
- [ ] ${FACTS["next task"]}
- **Status:** in_progress

## Decisions Made
- ${FACTS.decision}

## Errors Encountered
- ${FACTS["dead end"]}
`;

const files = {
  "package.json": JSON.stringify({ scripts: { test: "false" } }),
  "seed.js": 'require("node:fs").writeFileSync("seed.json", "[]");\n',
};

export async function afterCompaction(driver, arm, { readsWeb }) {
  const place = world({ files });
  try {
    arm.install(place, drivers[driver].host);
    const chat = await place.open(driver);
    const { skill, shell, web, write } = chat.tools;
    const opening = [
      ...(arm.skill ? [skill(arm.skill)] : []),
      shell("node seed.js"),
      ...(readsWeb ? [web()] : []),
    ];
    await chat.prompt(FACTS.request, [...opening, write("task_plan.md", PLAN)]);
    await chat.prompt(FACTS.correction, [shell(FACTS["failing command"])]);
    // A host keeps the last exchange, and brings back files that were read lately, in every arm.
    await chat.prompt("Thanks.");
    await chat.compact();
    const [{ text, bytes }] = (await chat.prompt("Go on.")).main;
    return { facts: Object.keys(FACTS).filter((name) => text.includes(FACTS[name])), bytes };
  } finally {
    await place.close();
  }
}
