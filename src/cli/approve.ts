/** The commands that widen what is trusted. Only a person at a terminal may run them. */
import { PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import { print } from "./output.ts";
import type { Register } from "./register.ts";

export const approveCommand: Register = (program, machine) => {
  program
    .command("approve")
    .description("Read a plan's held entries, and let hooks repeat them")
    .argument("[ids...]", "the entries to approve, such as goal, 2.3 or D1 (default: all)")
    .option("--plan <id>", "the plan to approve")
    .action((ids: string[], { plan }: { plan?: string }) => approveInTerminal(machine, ids, plan));

  program
    .command("local")
    .description("Declare that a program brings in nothing from outside")
    .argument("<words...>", "the program, or its first words, such as: docker compose ps")
    .action(async (words: string[]) => {
      refuseUnlessPerson(machine, "local");
      const file = (await import("../state/config-file.ts")).declareLocal(machine, words.join(" "));
      print(`Calls that start with "${words.join(" ")}" now count as local. That is kept in ${file}.`);
    });
};

async function approveInTerminal(
  machine: Machine,
  ids: readonly string[],
  plan: string | undefined,
): Promise<void> {
  refuseUnlessPerson(machine, "approve");
  const [{ targetPlace }, { lookAt }, { viewSeal }, { approve, showEntry }, { explainHeld }] =
    await Promise.all([
      import("../actions/target.ts"),
      import("../trust/look.ts"),
      import("../trust/view.ts"),
      import("../trust/approval.ts"),
      import("../recite/reminders.ts"),
    ]);
  const place = await targetPlace(machine, plan, "read");
  await lookAt(machine, place);
  const view = viewSeal(machine, place);
  if (view.held.length === 0) return print("No text is held.");
  const unknown = ids.find((wanted) => !view.held.some(({ id, role }) => (id || role) === wanted));
  if (unknown)
    throw new PlankeepError(
      "unknown-id",
      `Nothing is held under ${unknown}.`,
      "`plankeep status` lists what is.",
    );

  const picked = view.held.filter(({ id, role }) => ids.length === 0 || ids.includes(id || role));
  print(`${explainHeld(view)}\n\n${picked.map((entry) => `  ${showEntry(entry)}`).join("\n")}\n`);
  if (picked.length > 1 && ids.length === 0)
    print("To pick some of them, give their ids: plankeep approve goal 2.3\n");
  const { confirm } = await import("@clack/prompts");
  const agreed = await confirm({
    message: "Let hooks repeat exactly this text to your agents?",
    initialValue: false,
  });
  if (agreed !== true)
    throw new PlankeepError(
      "declined",
      "Nothing was approved.",
      "Edit the plan, or name the entries to approve.",
    );
  approve(machine, place, picked);
  await lookAt(machine, place);
  const left = viewSeal(machine, place).held.length;
  print(left > 0 ? `Approved. Others are still held: ${left}.` : "Approved.");
}

function refuseUnlessPerson({ caller }: Machine, command: string): void {
  if (caller?.kind === "person") return;
  throw new PlankeepError(
    "not-a-person",
    `Only a person can run \`${command}\`, and this is ${caller ? "an agent's shell" : "not a terminal"}.`,
    `The user can run \`plankeep ${command}\` in a terminal of their own.`,
  );
}
