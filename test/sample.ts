export const GOAL = "Ship the CSV importer";
export const PHASE = "Parse the rows";
/** Stands for text that came from outside. It is harmless, and must never be repeated. */
export const MARKER = "MARKER7";

export const PLAN = `# Task Plan

## Goal
${GOAL}

### Phase 1: Survey the formats
- [x] Collect samples
- **Status:** complete

### Phase 2: ${PHASE}
- [ ] Handle quotes
- [ ] Handle dates
- **Status:** in_progress

### Phase 3: Release
- [ ] Write the changelog
- **Status:** pending
`;

export const FINISHED_PLAN = PLAN.replaceAll("[ ]", "[x]").replace(/in_progress|pending/g, "complete");

/** The plan, with the marker among the current phase's open tasks. */
export const MARKED_PLAN = PLAN.replace("- [ ] Handle dates\n", `- [ ] Handle dates\n- [ ] ${MARKER}\n`);
