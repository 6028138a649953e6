import { BOOKKEEPING } from "../setup.ts";
import type { Rules } from "./api.ts";

/** Spares the user a prompt for each bookkeeping command, unless they have forbidden the shell or ruled on plankeep. */
export function allowingBookkeeping(permission: Rules<Rules> | undefined): Rules<Rules> | undefined {
  const tools = spelledOut(permission);
  const bash = spelledOut(tools.bash);
  const isForbidden = (bash["*"] ?? tools["*"]) === "deny";
  if (isForbidden || Object.keys(bash).some((pattern) => pattern.startsWith("plankeep"))) return permission;
  const allowed = BOOKKEEPING.map((subcommand) => [`plankeep ${subcommand} *`, "allow"]);
  return { ...tools, bash: { ...bash, ...Object.fromEntries(allowed) } };
}

function spelledOut<Inner>(rules: Rules<Inner> | undefined): Readonly<Record<string, Inner | string>> {
  return typeof rules === "string" ? { "*": rules } : (rules ?? {});
}
