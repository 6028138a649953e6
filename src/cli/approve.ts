import { PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import type { Register } from "./register.ts";

export const approveCommand: Register = (program, machine) => {
  program
    .command("approve")
    .description("Read a sealed plan's held text, and let hooks repeat it")
    .option("--plan <id>", "the plan to approve")
    .action(({ plan }: { plan?: string }) => approveInTerminal(machine, plan));
};

async function approveInTerminal(machine: Machine, id: string | undefined): Promise<void> {
  const [{ agentShell }, { targetPlace }, { review }, { readSettled }, { approve, showField }] =
    await Promise.all([
      import("../hosts/agent-shell.ts"),
      import("../actions/target.ts"),
      import("../trust/review.ts"),
      import("../trust/settle.ts"),
      import("../trust/approval.ts"),
    ]);
  if (agentShell(machine.env)) throw onlyAPerson("this is an agent's shell");
  if (!process.stdin.isTTY || !process.stdout.isTTY) throw onlyAPerson("this is not a terminal");

  const place = await targetPlace(machine, id, "read");
  await review(machine, place);
  const view = readSettled(machine, place)?.view;
  if (!view) throw new PlankeepError("busy", "The plan is being written just now.", "Please try again.");
  if (view.held.length === 0) return void process.stdout.write("No text is held.\n");

  const shown = view.held.map((field) => `  ${showField(field)}`).join("\n");
  process.stdout.write(`This text is held, because it was written after ${view.cause}:\n\n${shown}\n\n`);
  const { confirm } = await import("@clack/prompts");
  const agreed = await confirm({
    message: "Let hooks repeat exactly this text to your agents?",
    initialValue: false,
  });
  if (agreed !== true)
    throw new PlankeepError("declined", "Nothing was approved.", "Edit the plan, and run this again.");
  approve(machine, place, view.held);
  const changed = readSettled(machine, place)?.view.held.length;
  process.stdout.write(
    changed ? `Approved. ${changed} more, written meanwhile, are still held.\n` : "Approved.\n",
  );
}

function onlyAPerson(reason: string): PlankeepError {
  const message = `Only a person can approve held text, and ${reason}.`;
  return new PlankeepError(
    "not-a-person",
    message,
    "The user can run `plankeep approve` in a terminal of their own.",
  );
}
