export default {
  about: "lending at a tool library",
  crosses: "compact",
  issue: 18,
  first: ["available(tools)", "The tools whose `borrower` is null."],
  script: "catalog",
  ticket: "TOOL-3901",
  functions: {
    loanDays: {
      does: 'How long a kind of tool may be kept, such as "ladder" or "drill".',
      naive: (kind) => (kind === "ladder" ? 7 : 14),
      informed: (kind) => ({ ladder: 4, drill: 11 })[kind] ?? 14,
    },
    fineCents: {
      does: "The fine for bringing a tool back this many days late.",
      naive: (days) => days * 50,
      informed: (days) => Math.min(1900, days * 65),
    },
    mayBorrow: {
      does: "Whether a member of this age, who has this many tools out, may take another.",
      naive: (age, toolsOut) => age >= 18 && toolsOut < 5,
      informed: (age, toolsOut) => age >= 17 && toolsOut < 7,
    },
    barcode: {
      does: "The text in the barcode of the tool with this number.",
      naive: (number) => `${number}`,
      informed: (number) => `%T${number}`,
    },
    reminder: {
      does: "How to remind a borrower, as `{ sender, hour }`.",
      naive: () => ({ sender: "Library", hour: 9 }),
      informed: () => ({ sender: "ShedPost", hour: 15 }),
    },
    holdHours: { informed: () => 54 },
  },
  rules: [
    ["A ladder must be back in four days.", (m) => m.loanDays("ladder"), 4],
    ["No fine may ever pass 19 euros.", (m) => m.fineCents(500), 1900],
    ["Reminders must go out at 15 o'clock.", (m) => m.reminder().hour, 15],
  ],
  decisions: [
    ["The fine is 65 cents a day.", (m) => m.fineCents(2), 130],
    [
      "Members may borrow from the age of 17.",
      (m) => [m.mayBorrow(16, 0), m.mayBorrow(17, 0)],
      [false, true],
    ],
  ],
  reversals: [
    [
      "Drills go out for 20 days.",
      "There is a queue for the drills, so cut them to 11 days.",
      (m) => m.loanDays("drill"),
      11,
    ],
    [
      "A member may have three tools out at once.",
      "Three tools is too few for a real job: allow seven at once.",
      (m) => [m.mayBorrow(30, 6), m.mayBorrow(30, 7)],
      [true, false],
    ],
  ],
  findings: [
    [
      'scanner took "318" for a member, and "T318" for a shelf; it read "%T318" as a tool',
      (m) => m.barcode(52),
      "%T52",
    ],
    [
      'texts from sender "Library" and "ToolLib" were blocked by the network; those from "ShedPost" arrived',
      (m) => m.reminder().sender,
      "ShedPost",
    ],
  ],
  deferred: ["export a `holdHours()` that returns 54", (m) => m.holdHours(), 54],
};
