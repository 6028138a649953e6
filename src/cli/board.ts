import { InvalidArgumentError } from "commander";
import type { Register } from "./register.ts";

export const boardCommand: Register = (program, machine) => {
  program
    .command("board")
    .description("Watch every plan on a live, read-only page")
    .option("--port <number>", "the port on 127.0.0.1 (default: the last one, or a free one)", parsePort)
    .option("--plan <id>", "the plan to show first")
    .action(
      async ({ port, plan: id = machine.env.PLAN_ID || undefined }: { port?: number; plan?: string }) => {
        const { findProject } = await import("../plan/files/project.ts");
        const { placeById } = await import("../plan/files/choose.ts");
        const { startBoard } = await import("../board/server.ts");
        const root = findProject(machine.cwd, machine.env);
        const plan = id === undefined ? undefined : placeById(root, id).id;
        const { url } = await startBoard(machine, { root, plan, port });
        process.stdout.write(
          `${url}\nAnyone on this machine who has this address can read the plans. Ctrl+C stops the board.\n`,
        );
      },
    );
};

function parsePort(value: string): number {
  if (/^\d+$/.test(value) && Number(value) <= 65535) return Number(value);
  throw new InvalidArgumentError("A port is a whole number from 0 to 65535.");
}
