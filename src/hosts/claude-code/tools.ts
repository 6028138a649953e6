import { text } from "../payload.ts";
import {
  backgroundShell,
  each,
  isClosed,
  local,
  powershell,
  read,
  schedule,
  search,
  shell,
  type Tools,
  todoList,
  write,
} from "../tools.ts";

export const tools: Tools = {
  Bash: shell,
  PowerShell: powershell,
  Monitor: backgroundShell,
  Grep: search,
  ...each(read, "Read NotebookRead"),
  ...each(write, "Write Edit MultiEdit NotebookEdit"),
  ...each(schedule, "CronCreate ScheduleWakeup"),
  TodoWrite: todoList("todos", "content"),
  TaskCreate: ({ subject }) => ({ kind: "todos", change: { add: text(subject) ?? "" } }),
  TaskUpdate: (input) =>
    isClosed(input) ? { kind: "todos", change: { close: Number(input.taskId) } } : { kind: "local" },
  // No hook sees what a remote agent reads.
  ...each(({ isolation }) => ({ kind: isolation === "remote" ? "other" : "local" }), "Agent Task"),
  ...each(
    local,
    "Glob LS LSP Skill ToolSearch AskUserQuestion EnterPlanMode ExitPlanMode EnterWorktree ExitWorktree",
    "TaskGet TaskList TaskOutput TaskStop BashOutput KillShell CronList CronDelete ProposeGoal",
    "ListAgents SendMessage TeamCreate TeamDelete ReportFindings PushNotification",
  ),
};
