import { fields, text } from "../payload.ts";
import {
  each,
  local,
  patch,
  powershell,
  read,
  type Sorter,
  schedule,
  shell,
  type Tools,
  write,
} from "../tools.ts";

function inShell(sorter: Sorter): Sorter {
  return ({ command, mode, detach }, env) => sorter({ command, background: mode === "async" || detach }, env);
}

const grep: Sorter = ({ paths, output_mode }) => {
  if (output_mode === "files_with_matches" || output_mode === "count") return { kind: "local" };
  return { kind: "search", paths: [text(paths) ?? Object.values(fields(paths)).map(String)].flat() };
};

export const tools: Tools = {
  bash: inShell(shell),
  powershell: inShell(powershell),
  view: read,
  create: ({ path, file_text }, env) => write({ path, content: file_text }, env),
  edit: ({ path, new_str }, env) => write({ path, content: new_str }, env),
  apply_patch: ({ input }, env) => patch({ patchText: input }, env),
  manage_schedule: schedule,
  ...each(grep, "grep rg"),
  ...each(
    local,
    "glob skill sql ask_user report_intent task_complete exit_plan_mode fetch_copilot_cli_documentation",
    "task read_agent write_agent list_agents",
    "read_bash stop_bash list_bash read_powershell stop_powershell list_powershell",
  ),
};
