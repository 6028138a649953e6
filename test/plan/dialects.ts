/** One plan in each dialect: Design is complete, Build is under way or next, and Ship has not begun. */
export const DIALECTS = {
  template: `# Task Plan: Limits

## Goal
Add limits

## Phases

### Phase 1: Design
- [x] sketch
- **Status:** complete

### Phase 2: Build
- [x] store
- [ ] middleware
- **Status:** in_progress

### Phase 3: Ship
- [ ] tag
- **Status:** pending

## Decisions Made
| Decision | Rationale |
|---|---|
| | |
`,
  "checkbox list": `# Add limits
## Phases
- [x] Phase 1: Design
- [ ] Phase 2: Build <!-- id: 2 -->
  - [ ] middleware
- [ ] Phase 3: Ship
## Questions
1. Which store?
`,
  "headings with checkboxes": `# Plan
**Goal:** Add limits
## Fase 1 — Design
* [X] sketch
## Fase 2 — Build
### Store
* [x] store
* [ ] middleware
## Fase 3 — Ship
* [ ] tag
`,
  "status in another language": `# 计划
## 目标
Add limits
### 第一阶段：Design
-[x] sketch
-**状态：**已完成
### 第 2 阶段：Build
-[ ] middleware
-**状态：**进行中
### 阶段3：Ship
-**状态：**未开始
`,
  "marks in headings": `# Add limits
## Phase 1: Design ✅
## 🔄 Phase 2: Build (in progress)
- [ ] middleware
## Phase 3: Ship \`pending\`
`,
  tags: `## Objective
Add limits
## Steps
1. [completed] Design
2. [in_progress] Build
3. [pending] Ship
`,
  table: `# Add limits

| # | Phase | Status | Notes |
|---|---|---|---|
| 1 | Design | ✅ Done | a \\| b |
| 2 | Build | 🔄 In Progress | |
| 3 | Ship | Not started | |
`,
  "bold lines": `Add limits

**Phase 1: Design** - DONE

**Phase 2: Build**
- [ ] middleware

**Phase 3: Ship**
- [ ] tag
`,
  "headings with no numbers": `# Add limits
## Phases
### Design
Status: Completed
### Build
Status: In Progress
### Ship
Status: Pending
`,
  "tasks as subheadings": `# Add limits
## Этап 1. Design
### Task 1 — sketch
**Статус:** готово
## Этап 2. Build
### Task 2 — store
**Статус:** готово
### Task 3 — middleware
**Статус:** ожидает
## Этап 3. Ship
### Task 4 — tag
**Статус:** ожидает
`,
  "numbered steps": `# Add limits
## Steps
1. ✅ Design
2. Build
   - a note
3. Ship
`,
};

export const ENCODINGS = {
  "UTF-8": (text) => Buffer.from(text),
  "UTF-8 with a BOM": (text) => Buffer.from(`\ufeff${text}`),
  "UTF-16LE": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "UTF-16BE": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
};
