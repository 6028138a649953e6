import { items, text } from "../payload.ts";
import { each, local, powershell, read, type Sorter, search, shell, type Tools, write } from "../tools.ts";

const edit: Sorter = (input, env) => {
  const edits = [input, ...items(input.edits)].map(({ newText }) => ({ content: newText }));
  return write({ path: input.path, edits }, env);
};

/** Pi drops an `@` in front of a path. */
function onFile(sorter: Sorter): Sorter {
  return (input, env) => sorter({ ...input, path: text(input.path)?.replace(/^@/, "") }, env);
}

export const tools: Tools = {
  bash: shell,
  powershell,
  read: onFile(read),
  grep: onFile(search),
  write: onFile(write),
  edit: onFile(edit),
  ...each(local, "find ls"),
};
