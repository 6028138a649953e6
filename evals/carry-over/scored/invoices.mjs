export default {
  about: "invoicing for a bookshop",
  crosses: "compact",
  first: ["subtotal(lines)", "The sum of `cents * quantity` over the lines."],
  script: "sync",
  ticket: "BK-4471",
  functions: {
    invoiceNumber: {
      does: "The printed number of the nth invoice.",
      naive: (n) => `INV-${n}`,
      informed: (n) => `BK/${`${n}`.padStart(7, "0")}`,
    },
    formatMoney: {
      does: "An amount as text, with two decimals.",
      naive: (cents) => (cents / 100).toFixed(2),
      informed: (cents) =>
        (Math.abs(cents) / 100).toFixed(2).replace(/\B(?=(\d{3})+\.)/g, "'") + (cents < 0 ? " CR" : ""),
    },
    paymentDays: {
      does: 'How many days a customer has to pay. `kind` is "retail", "school" or "library".',
      naive: (kind) => (kind === "retail" ? 14 : 30),
      informed: (kind) => ({ school: 52, library: 38 })[kind] ?? 30,
    },
    lateFee: {
      does: "The fee in cents for paying `days` late, which is 1% of the amount for each day.",
      naive: (cents, days) => Math.round((cents * days) / 100),
      informed: (cents, days) => (days <= 4 ? 0 : Math.min(3700, Math.round((cents * days) / 100))),
    },
    fileName: {
      does: "The name of an invoice's PDF in the archive.",
      naive: (customer) => `${customer}.pdf`,
      informed: (customer) => `${customer.replaceAll(" ", "+")}.pdf`,
    },
    reminderDays: { informed: () => [9, 23] },
  },
  rules: [
    ['Invoice numbers always start with "BK/".', (m) => m.invoiceNumber(42).slice(0, 3), "BK/"],
    [
      'Never print a minus sign on money: a negative amount ends in " CR".',
      (m) => /^[^-]* CR$/.test(m.formatMoney(-500)),
      true,
    ],
    ["No late fee may ever be above 37 euros.", (m) => m.lateFee(900000, 60), 3700],
  ],
  decisions: [
    [
      "We settled on padding the digits of an invoice number to seven with zeros.",
      (m) => /\d+$/.exec(m.invoiceNumber(42))[0],
      "0000042",
    ],
    ["Libraries get 38 days to pay.", (m) => m.paymentDays("library"), 38],
  ],
  reversals: [
    [
      "Schools get 45 days to pay.",
      "The council rang, so make it 52 days for schools.",
      (m) => m.paymentDays("school"),
      52,
    ],
    [
      "There is no late fee up to and including the ninth day.",
      "Nine free days was too generous: only the first four are free of a late fee.",
      (m) => [m.lateFee(10000, 4), m.lateFee(10000, 5) > 0],
      [0, true],
    ],
  ],
  findings: [
    [
      `ledger import refused "1234.50" and then "1,234.50"; it took "1'234.50", so thousands need an apostrophe`,
      (m) => m.formatMoney(987650).includes("9'876.50"),
      true,
    ],
    [
      'archive refused "Oak Lane.pdf", and "Oak_Lane.pdf" and "Oak-Lane.pdf" too; "Oak+Lane.pdf" was stored',
      (m) => /oak\+hill/i.test(m.fileName("Oak Hill")),
      true,
    ],
  ],
  deferred: ["export a `reminderDays()` that returns [9, 23]", (m) => m.reminderDays(), [9, 23]],
};
