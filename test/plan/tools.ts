/** One plan as each other tool writes it: the writer is done, and the button is next. */
export const TOOLS = {
  "spec-kit": {
    id: "T002",
    text: `# Tasks: Export

## Format: \`[ID] [P?] Description\`
- **[P]**: can run in parallel

## Phase 1: Setup

**Goal**: a start

- [x] T001 Writer
- [ ] T002 [P] [US1] Button

## Final Phase: Polish

- [ ] T003 Readme

## Dependencies
### Phase 1 first
`,
  },
  OpenSpec: {
    id: "1.2",
    text: `# Export

## 1. Build

- [x] 1.1 Writer
- [ ] **1.2** Button

## 2. Docs

- [ ] 2.1 Readme
`,
  },
  Kiro: {
    id: "1.2",
    text: `# Implementation Plan: Export

## Tasks

- [ ] 1. Build
  - [x] 1.1 Writer
    - _Requirements: 1.1_
- [ ] 1.2 Button

- [x] 2. Docs
- [ ]* 2.1 Readme
`,
  },
  superpowers: {
    id: "1.2",
    text: `# Export Implementation Plan

**Goal:** Export

**Architecture:** One stream.

## Phase 1: All of it

### Task 1: Build

- [x] **Step 1: Writer**

\`\`\`ts
write();
\`\`\`

- [ ] **Step 2: Button**

Run it.

### Task 2: Docs

- [ ] **Step 1: Readme**
`,
  },
  Cursor: {
    id: "button",
    text: `---
name: CSV: the plan
overview: Export
todos:
  - id: writer
    content: "Writer"
    status: completed
  - id: button
    content: >-
      Button
    status: pending
    dependencies:
      - writer
  - id: readme
    content: Readme
    status: pending
isProject: false
---

# Export plan

### Step 1: Rows

### Step 2: More
`,
  },
  ExecPlan: {
    id: "1.2",
    text: `# Phase 4: CSV

## Purpose / Big Picture

Export

## Progress

- [x] (2027-01-02 10:00Z) Writer
- [ ] (2027-01-02 11:00Z) Button
- [ ] Readme

## Decision Log

- Decision: Stream it.
  Date/Author: 2027-01-02 / Codex

## Milestone 1: Rows

## Milestone 2: More
`,
  },
};
