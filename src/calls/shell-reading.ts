import { Scope } from "./scope.ts";
import { Shell } from "./shell.ts";
import type { ToolCall } from "./tool-call.ts";

/** The fields of a shell call's reading. */
export async function readShell(
  call: ToolCall & { kind: "shell" },
  cwd: string,
  localCommands: readonly string[],
) {
  // Most commands are settled by the tables, and never load the readers of scripts.
  const shell = new Shell(localCommands, async (...args) =>
    (await import("./scripts/launch.ts")).launch(...args),
  );
  const { effects, exposures } = shell;
  const scope = new Scope(cwd).child(call.cwd || undefined);
  effects.enters(scope.folders);
  // What is too long or too deep to follow is outside.
  await shell.source(call.command, scope, call.powershell).catch((error) => {
    if (!(error instanceof RangeError)) throw error;
    shell.exposes();
  });

  // To name a program that can be declared local is no help while another way outside remains.
  const exposure = exposures.find(({ declarable }) => !declarable) ?? exposures[0];
  return {
    outside: exposure && { kind: "call" as const, tool: call.tool, ...exposure },
    reads: [...effects.reads],
    writes: [...effects.writes],
    saves: [...effects.saves],
    searches: [...effects.searches],
    folders: [...effects.folders],
    bookkeeping: effects.bookkeeping,
    selectsPlan: effects.selectsPlan || /\b(PLAN_ID|PWF_PLAN_ROOT)\b/.test(call.command),
    background: effects.background || call.background === true,
    commits: effects.commits,
  };
}
