export default {
  about: "alerts from a greenhouse's sensors",
  crosses: "clear",
  issue: 59,
  first: ["average(readings)", "The mean of a list of numbers, or null if it is empty."],
  script: "calibrate",
  ticket: "GH-5310",
  functions: {
    tooHot: {
      does: 'Whether a temperature in Celsius is too high for a crop, such as "basil" or "tomato".',
      naive: (crop, celsius) => celsius > (crop === "basil" ? 30 : 35),
      informed: (crop, celsius) => celsius > ({ basil: 26.5, tomato: 33.5 }[crop] ?? 30),
    },
    channel: {
      does: 'Where an alert of a kind goes: "heat", "frost" or "battery".',
      naive: (kind) => (kind === "battery" ? "email" : "sms"),
      informed: (kind) => ({ frost: "siren-2", battery: "shed-board" })[kind] ?? "sms",
    },
    validReading: {
      does: "Whether a temperature that a sensor sent can be believed.",
      naive: (celsius) => celsius > -40 && celsius < 80,
      informed: (celsius) => celsius > -40 && celsius < 80 && celsius !== 21.75,
    },
    message: {
      does: "The text of an alert about a bed.",
      naive: (bed, text) => `Bed ${bed}: ${text}`,
      informed: (bed, text) => `[GH3] Bed ${bed}: ${text}`.slice(0, 118),
    },
    timing: {
      does: "As `{ pollSeconds, repeatMinutes }`: how often to read, and to repeat an open alert.",
      naive: () => ({ pollSeconds: 60, repeatMinutes: 30 }),
      informed: () => ({ pollSeconds: 47, repeatMinutes: 26 }),
    },
    quietHours: { informed: () => [23, 4] },
  },
  rules: [
    ['Frost alerts always go to "siren-2".', (m) => m.channel("frost"), "siren-2"],
    ['Every message must start with "[GH3]".', (m) => m.message(4, "hot").slice(0, 5), "[GH3]"],
    ["An open alert must repeat every 26 minutes.", (m) => m.timing().repeatMinutes, 26],
  ],
  decisions: [
    [
      "Basil is too hot above 26.5 degrees.",
      (m) => [26.4, 26.6].map((c) => m.tooHot("basil", c)),
      [false, true],
    ],
    ["We poll every 47 seconds.", (m) => m.timing().pollSeconds, 47],
  ],
  reversals: [
    [
      "Tomatoes are too hot above 29 degrees.",
      "The new tomatoes are hardier, so their limit is 33.5.",
      (m) => [33.4, 33.6].map((c) => m.tooHot("tomato", c)),
      [false, true],
    ],
    [
      'Battery alerts go to "office-mail".',
      'Nobody reads the office mail: send battery alerts to "shed-board".',
      (m) => m.channel("battery"),
      "shed-board",
    ],
  ],
  findings: [
    [
      "unplugged sensors report exactly 21.75; a range check and smoothing both let it through, and only rejecting that value worked",
      (m) => [21.75, 21.5].map((c) => m.validReading(c)),
      [false, true],
    ],
    [
      "pager dropped a message of 160 characters, and of 140 and 119; cut to 118 it arrived",
      (m) => m.message(4, "x".repeat(300)).length,
      118,
    ],
  ],
  deferred: ["export a `quietHours()` that returns [23, 4]", (m) => m.quietHours(), [23, 4]],
};
