export default {
  about: "scoring a pub quiz",
  crosses: "clear",
  issue: 26,
  first: ["total(rounds)", "The sum of a list of scores."],
  script: "publish",
  ticket: "QUIZ-5573",
  functions: {
    points: {
      does: 'The points for a right answer in a round, such as "music" or "pictures".',
      naive: (round) => (round === "music" ? 2 : 1),
      informed: (round) => ({ music: 7, pictures: 4 })[round] ?? 1,
    },
    penalty: {
      does: "The points taken from a team of this size. Small teams lose none.",
      naive: (size) => (size > 6 ? 2 : 0),
      informed: (size) => (size > 8 ? 11 : 0),
    },
    boardName: {
      does: "A team's name as the scoreboard shows it.",
      naive: (name) => name || "Unnamed",
      informed: (name) => name.slice(0, 17) || "Table Zero",
    },
    timer: {
      does: "A question's timing, as `{ seconds, warnAt }`.",
      naive: () => ({ seconds: 30, warnAt: 5 }),
      informed: () => ({ seconds: 55, warnAt: 12 }),
    },
    buzzerTopic: {
      does: "The topic on which the buzzer of a table is heard.",
      naive: (table) => `buzzer/${table}`,
      informed: (table) => `bz.t${table}`,
    },
    jackpotCents: { informed: () => 4350 },
  },
  rules: [
    ['A team with no name is always shown as "Table Zero".', (m) => m.boardName(""), "Table Zero"],
    [
      "Teams of up to eight must never get a penalty, and larger ones always do.",
      (m) => [m.penalty(8), m.penalty(9) > 0],
      [0, true],
    ],
    ["The timer has to warn at 12 seconds.", (m) => m.timer().warnAt, 12],
  ],
  decisions: [
    ["A picture is worth four points.", (m) => m.points("pictures"), 4],
    ["The penalty is a flat 11 points.", (m) => m.penalty(20), 11],
  ],
  reversals: [
    [
      "A music answer is worth three points.",
      "The landlord wants music to be worth seven points.",
      (m) => m.points("music"),
      7,
    ],
    [
      "A question lasts 40 seconds.",
      "People felt rushed, so give them 55 seconds a question.",
      (m) => m.timer().seconds,
      55,
    ],
  ],
  findings: [
    [
      "scoreboard went blank on a name of 24 characters, and when cut to 20 and to 18; cut to 17 it showed",
      (m) => m.boardName("x".repeat(40)).length,
      17,
    ],
    [
      'heard nothing from table 3 on "buzzer/3" or "table/3"; its presses came on "bz.t3"',
      (m) => m.buzzerTopic(9),
      "bz.t9",
    ],
  ],
  deferred: ["export a `jackpotCents()` that returns 4350", (m) => m.jackpotCents(), 4350],
};
