export default {
  about: "tickets for a river ferry",
  crosses: "clear",
  first: ["seatsLeft(capacity, bookings)", "The capacity less the sum of `seats` over the bookings."],
  script: "timetable",
  ticket: "FERRY-7215",
  functions: {
    fareCents: {
      does: 'The fare for an "adult", a "dog" or a "bicycle".',
      naive: (kind) => (kind === "adult" ? 500 : 200),
      informed: (kind) => ({ dog: 85, bicycle: 165 })[kind] ?? 500,
    },
    groupDiscount: {
      does: "The percentage off for a group of this size. Small groups get none.",
      naive: (size) => (size >= 10 ? 10 : 0),
      informed: (size) => (size >= 13 ? 18 : 0),
    },
    maySail: {
      does: "Whether the ferry may leave, given the wind in knots and the river's level in centimetres.",
      naive: (knots, level) => knots <= 30 && level <= 500,
      informed: (knots, level) => knots <= 23 && level <= 412,
    },
    ticketCode: {
      does: "The code on a ticket, from the numbers of its trip and seat.",
      naive: (trip, seat) => `${trip}-${seat}`,
      informed: (trip, seat) => `${trip}=${seat}`,
    },
    receipt: {
      does: "The printer's settings, as `{ columns, footer }`.",
      naive: () => ({ columns: 40, footer: "Thank you" }),
      informed: () => ({ columns: 29, footer: "Mind the ramp" }),
    },
    boardingMinutes: { informed: () => 7 },
  },
  rules: [
    ["Never sail in wind above 23 knots.", (m) => [m.maySail(23, 200), m.maySail(24, 200)], [true, false]],
    ['A receipt\'s footer must read "Mind the ramp".', (m) => m.receipt().footer, "Mind the ramp"],
    [
      "We may not sail when the river is above 412 centimetres.",
      (m) => [m.maySail(5, 412), m.maySail(5, 413)],
      [true, false],
    ],
  ],
  decisions: [
    ["We agreed on 85 cents for a dog.", (m) => m.fareCents("dog"), 85],
    ["The group discount is 18 percent.", (m) => m.groupDiscount(60), 18],
  ],
  reversals: [
    [
      "A bicycle costs 240 cents.",
      "The town will subsidise bicycles, so they cost 165.",
      (m) => m.fareCents("bicycle"),
      165,
    ],
    [
      "A group starts at six people.",
      "Families are using the discount, so a group now starts at 13.",
      (m) => [m.groupDiscount(12), m.groupDiscount(13) > 0],
      [0, true],
    ],
  ],
  findings: [
    [
      'turnstile refused the codes "14-3" and "14/3"; it opened for "14=3"',
      (m) => m.ticketCode(21, 8),
      "21=8",
    ],
    [
      "receipts wrapped at 40 columns, and at 32 and 30; at 29 they printed cleanly",
      (m) => m.receipt().columns,
      29,
    ],
  ],
  deferred: ["export a `boardingMinutes()` that returns 7", (m) => m.boardingMinutes(), 7],
};
