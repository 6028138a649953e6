import fc from "fast-check";
import { expect, test } from "vitest";
import { applyEdits } from "../../src/plan/editing/edit.ts";
import { changeStatus } from "../../src/plan/editing/status.ts";
import { readOutline } from "../../src/plan/reading/outline.ts";
import { parsePlan } from "../../src/plan/reading/parse.ts";
import { DIALECTS } from "./dialects.ts";
import { TOOLS } from "./tools.ts";

/** It has every kind of thing whose offset is kept. */
const FULL = `# Limits

## Phases

### Phase 1: Design
- [x] 1.1 sketch
- **Status:** complete

### Phase 2: Build 🔄
- [ ] 2.1 store (blocked: no key) <!-- held -->
- [ ] 2.2 middleware, which
  wraps (skipped)

\`\`\`sh
make
\`\`\`

- **Check:** \`npm test\` (failed 2027-01-03T10:00:00Z)
- **Status:** blocked: waiting

### Phase 3: Ship

| Task | Status |
|---|---|
| 1. tag | pending |

## Decisions
- D1: Redis
`;
const PLANS = [...Object.values(DIALECTS), ...Object.values(TOOLS).map(({ text }) => text)];
const PIECES = [
  ...[
    "",
    "x",
    "\n",
    "\r",
    "#",
    "\n## More\n",
    "\n#### Part\n",
    "\n**Phase 7: Late**\n",
    "\n===\n",
    "\n---\n",
  ],
  ...["\n```\n", "<!--", "-->", " <!-- held -->", "\n- [ ] new", "\n- [ ] 2.1 twin", "\n- [x] T009 coded"],
  ...[" | b\n--|--\n", "\nStatus: done\n", " (backlog)"],
];

const splicing =
  ([at, length, text]) =>
  (_, { source }) => ({ splices: [{ at: at % (source.length + 1), length, text }], took: () => true });

/** Less the readings that sections keep for later, and the links between blocks, which go in circles. */
function laidOut(outline) {
  const links = ["parent", "next", "previous"];
  const without = (key, value) =>
    key === "item" ? undefined : links.includes(key) ? (value?.at ?? value?.heading?.at) : value;
  return JSON.parse(JSON.stringify(outline, without));
}

test("after any edits, what is read back is what a fresh reading gives", () => {
  const plan = fc.oneof(fc.constant(FULL), fc.constantFrom(...PLANS));
  const splice = fc.tuple(fc.noBias(fc.nat(2000)), fc.nat(12), fc.constantFrom(...PIECES));
  const readsAfresh = (text, splices) => {
    const compare = (plan, { takenIds: _, ...outline }) => {
      expect(laidOut(outline)).toEqual(laidOut(readOutline(outline.source)));
      expect(plan).toEqual(parsePlan(outline.source));
      return { splices: [], took: () => true };
    };
    applyEdits(Buffer.from(text), [...splices.map(splicing), compare]);
  };
  fc.assert(fc.property(plan, fc.array(splice, { minLength: 1, maxLength: 3 }), readsAfresh), {
    seed: 20270104,
    numRuns: 600,
  });
});

test("an edit reads again only the phase that it touched", () => {
  const { before, after } = applyEdits(Buffer.from(FULL), [
    changeStatus({ ids: ["2.1"], status: "complete" }),
  ]);
  expect(after.phases.map((phase, index) => phase === before.phases[index])).toEqual([true, false, true]);
});
