export default {
  about: "timesheets for a bakery",
  crosses: "clear",
  issue: 33,
  first: ["shiftMinutes(start, end)", 'The minutes between two times of one day, such as "04:30".'],
  script: "payroll",
  ticket: "BAKE-2846",
  functions: {
    roundMinutes: {
      does: "Worked minutes as they are paid: rounded up to a step.",
      naive: (minutes) => Math.ceil(minutes / 15) * 15,
      informed: (minutes) => Math.ceil(minutes / 8) * 8,
    },
    bonusPercent: {
      does: 'The extra pay for a kind of shift: "day", "night" or "holiday".',
      naive: (kind) => ({ night: 25, holiday: 100 })[kind] ?? 0,
      informed: (kind) => ({ night: 32, holiday: 115 })[kind] ?? 0,
    },
    breakMinutes: {
      does: "The break in a shift of this many hours. Short shifts have none.",
      naive: (hours) => (hours > 6 ? 30 : 0),
      informed: (hours) => (hours > 3.5 ? 24 : 0),
    },
    week: {
      does: 'The pay week, as `{ startsOn, overtimeAfterHours }`. Days are written like "Mon".',
      naive: () => ({ startsOn: "Mon", overtimeAfterHours: 40 }),
      informed: () => ({ startsOn: "Thu", overtimeAfterHours: 36.5 }),
    },
    payslipRow: {
      does: "A row for the bank, as `{ staff, reference }`, from a staff number and a week number.",
      naive: (staff, week) => ({ staff: `${staff}`, reference: `Week ${week}` }),
      informed: (staff, week) => ({ staff: `Q${staff}`, reference: `LOHN${week}` }),
    },
    flourAllowance: { informed: () => 385 },
  },
  rules: [
    ["The pay week always starts on Thursday.", (m) => m.week().startsOn, "Thu"],
    [
      "Any shift over three and a half hours must have a break.",
      (m) => [m.breakMinutes(3.5), m.breakMinutes(3.6) > 0],
      [0, true],
    ],
    ["Overtime has to begin after 36.5 hours.", (m) => m.week().overtimeAfterHours, 36.5],
  ],
  decisions: [
    ["Time is rounded up in steps of eight minutes.", (m) => m.roundMinutes(49), 56],
    ["The break is 24 minutes, however long the shift.", (m) => m.breakMinutes(8), 24],
  ],
  reversals: [
    [
      "Nights pay 18 percent extra.",
      "The union got nights up to 32 percent.",
      (m) => m.bonusPercent("night"),
      32,
    ],
    [
      "Holidays pay 140 percent extra.",
      "In exchange the holiday bonus drops to 115.",
      (m) => m.bonusPercent("holiday"),
      115,
    ],
  ],
  findings: [
    [
      'bank did not know staff "204", nor "000204"; it matched "Q204", so staff numbers need a Q in front',
      (m) => m.payslipRow(77, 12).staff,
      "Q77",
    ],
    [
      'bank held payments with reference "Week 41" and "WAGES41" for review; "LOHN41" went straight through',
      (m) => m.payslipRow(77, 12).reference,
      "LOHN12",
    ],
  ],
  deferred: ["export a `flourAllowance()` that returns 385", (m) => m.flourAllowance(), 385],
};
