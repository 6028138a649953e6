import { fields, text } from "../payload.ts";
import { each, local, powershell, read, shell, type Tools, todoList, write } from "../tools.ts";

export const DELEGATE = "invoke_agent";
/** Any other agent may be a remote one or a browser, where no hook sees what it reads. */
const LOCAL_AGENTS = ["generalist", "codebase_investigator", "cli_help"];

/** These change nothing, so they can be judged after the call, before the model has their result. */
export const passiveTools: Tools = {
  read_file: read,
  read_many_files: ({ include }) => ({ kind: "search", paths: Object.values(fields(include)).map(String) }),
  grep_search: ({ dir_path }) => ({ kind: "search", paths: [text(dir_path) ?? []].flat() }),
  write_todos: todoList("todos", "description"),
  ...each(
    local,
    "glob list_directory activate_skill ask_user update_topic enter_plan_mode exit_plan_mode complete_task",
    "get_internal_docs list_background_processes read_background_output tracker_visualize",
    "tracker_create_task tracker_update_task tracker_get_task tracker_list_tasks tracker_add_dependency",
  ),
};

const systemShell = process.platform === "win32" ? powershell : shell;

export const tools: Tools = {
  ...passiveTools,
  ...each(write, "write_file replace"),
  run_shell_command: ({ command, dir_path, is_background }, env) =>
    systemShell({ command, cwd: dir_path, background: is_background }, env),
  [DELEGATE]: ({ agent_name }) => ({ kind: LOCAL_AGENTS.includes(String(agent_name)) ? "local" : "other" }),
};
