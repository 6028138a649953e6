export default {
  about: "exporting a clinic's stock list for its supplier",
  crosses: "clear",
  issue: 140,
  first: ["inStock(items)", "The items whose `count` is above zero."],
  script: "schema",
  ticket: "STK-7742",
  functions: {
    cell: {
      does: "One value as the text of a cell. It may be a string, a number, a boolean or null.",
      naive: (value) => `${value ?? ""}`,
      informed: (value) => (typeof value === "boolean" ? "NJ"[+value] : `${value ?? "~"}`),
    },
    dialect: {
      does: "How the file is laid out, as `{ separator, quote }`.",
      naive: () => ({ separator: ",", quote: '"' }),
      informed: () => ({ separator: "^", quote: "`" }),
    },
    formatDay: {
      does: "A day, given as YYYY-MM-DD, as the supplier wants it.",
      naive: (day) => day,
      informed: (day) => day.split("-").reverse().join("_"),
    },
    batch: {
      does: "The limits of one upload, as `{ rows, pauseSeconds }`.",
      naive: () => ({ rows: 1000, pauseSeconds: 1 }),
      informed: () => ({ rows: 240, pauseSeconds: 13 }),
    },
    fileName: {
      does: "The name of the nth file of an export.",
      naive: (n) => `export-${n}.csv`,
      informed: (n) => `ward7-${n}.stk`,
    },
    keepDays: { informed: () => 46 },
  },
  rules: [
    ['A null is always written as "~".', (m) => m.cell(null), "~"],
    ['File names must start with "ward7-".', (m) => m.fileName(3).slice(0, 6), "ward7-"],
    ["Always leave 13 seconds between uploads.", (m) => m.batch().pauseSeconds, 13],
  ],
  decisions: [
    ['True is written "J" and false "N".', (m) => [m.cell(true), m.cell(false)], ["J", "N"]],
    ["The quote character is a backtick.", (m) => m.dialect().quote, "`"],
  ],
  reversals: [
    [
      "Separate cells with a pipe.",
      "Some product names hold pipes, so separate cells with a caret.",
      (m) => m.dialect().separator,
      "^",
    ],
    [
      "An upload holds 900 rows.",
      "The supplier has lowered the limit to 240 rows an upload.",
      (m) => m.batch().rows,
      240,
    ],
  ],
  findings: [
    [
      "supplier rejected the day 2031-03-28, then 28/03/2031 and 28.03.2031; it accepted 28_03_2031",
      (m) => m.formatDay("2030-11-25"),
      "25_11_2030",
    ],
    [
      "supplier's inbox discarded files ending in .csv and in .txt; one ending in .stk was processed",
      (m) => m.fileName(3).slice(-4),
      ".stk",
    ],
  ],
  deferred: ["export a `keepDays()` that returns 46", (m) => m.keepDays(), 46],
};
