import {
  backgroundShell,
  each,
  local,
  patch,
  read,
  schedule,
  search,
  type Tools,
  todoList,
  usersShell,
  write,
} from "../tools.ts";

export const tools: Tools = {
  bash: usersShell,
  read,
  grep: search,
  apply_patch: patch,
  ...each(write, "write edit multiedit"),
  todowrite: todoList("todos", "content"),
  ...each(local, "glob list lsp skill task todoread question plan_enter plan_exit"),
  // Only Kilo Code has the rest.
  background_process: (input, env) => (input.command ? backgroundShell : local)(input, env),
  schedule_wakeup: schedule,
  ...each(local, "cancel_wakeup suggest"),
};
