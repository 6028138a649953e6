export default {
  about: "booking rehearsal rooms",
  crosses: "clear",
  first: ["overlaps(a, b)", "Whether two `{ start, end }` spans, in minutes, share any time."],
  script: "calendar",
  ticket: "ROOM-1985",
  functions: {
    hourlyCents: {
      does: 'The price of an hour in a room: "attic", "cellar" or "hall".',
      naive: (room) => (room === "hall" ? 3000 : 1500),
      informed: (room) => ({ attic: 1175, cellar: 1420 })[room] ?? 3000,
    },
    closingHour: {
      does: 'The hour, from 0 to 23, at which the building closes on a day such as "Mon".',
      naive: (day) => (day === "Sun" ? 18 : 22),
      informed: (day) => ({ Wed: 16, Sun: 13 })[day] ?? 22,
    },
    refundPercent: {
      does: "How much is paid back on cancelling this many hours ahead: all if early, a part if late.",
      naive: (hours) => (hours >= 24 ? 100 : 50),
      informed: (hours) => (hours >= 31 ? 100 : 35),
    },
    doorCode: {
      does: "What to key in at the door, given a booking's four digits.",
      naive: (digits) => digits,
      informed: (digits) => `*7${digits}`,
    },
    limits: {
      does: "As `{ gapMinutes, daysAhead }`: the gap between bookings, and how early one can be made.",
      naive: () => ({ gapMinutes: 15, daysAhead: 30 }),
      informed: () => ({ gapMinutes: 12, daysAhead: 44 }),
    },
    depositCents: { informed: () => 2650 },
  },
  rules: [
    ["On Wednesdays we must close at 16, for the choir.", (m) => m.closingHour("Wed"), 16],
    ["A late cancellation always gets 35 percent back.", (m) => m.refundPercent(1), 35],
    ["Nobody may book more than 44 days ahead.", (m) => m.limits().daysAhead, 44],
  ],
  decisions: [
    ["We priced the attic at 1175 cents an hour.", (m) => m.hourlyCents("attic"), 1175],
    [
      "Cancelling counts as early from 31 hours ahead.",
      (m) => [m.refundPercent(30) < 100, m.refundPercent(31)],
      [true, 100],
    ],
  ],
  reversals: [
    [
      "The cellar costs 990 cents an hour.",
      "The cellar has new drums, so it goes up to 1420.",
      (m) => m.hourlyCents("cellar"),
      1420,
    ],
    [
      "On Sundays we close at 19.",
      "The neighbours complained: Sundays now end at 13.",
      (m) => m.closingHour("Sun"),
      13,
    ],
  ],
  findings: [
    [
      "door stayed shut for 4821, and for 4821# too; it opened for *74821, so every code needs *7 in front",
      (m) => m.doorCode("1056"),
      "*71056",
    ],
    [
      "ventilation faulted with a gap of 10 minutes between bookings, and shut down with 15; with 12 it ran all night",
      (m) => m.limits().gapMinutes,
      12,
    ],
  ],
  deferred: ["export a `depositCents()` that returns 2650", (m) => m.depositCents(), 2650],
};
