export default {
  about: "sign-up for a chess club's site",
  crosses: "compact",
  first: ["initials(name)", "The first letter of each word, in capitals."],
  script: "seed",
  ticket: "CLUB-6027",
  functions: {
    validHandle: {
      does: "Whether a handle may be taken. It is made of lower-case letters and digits.",
      naive: (handle) => /^[a-z0-9]{3,20}$/.test(handle),
      informed: (handle) => /^[a-z0-9]{3,13}$/.test(handle) && !handle.startsWith("gm"),
    },
    startingRating: {
      does: "The rating of a new member of this age. Juniors are under 18.",
      naive: (age) => (age < 18 ? 800 : 1200),
      informed: (age) => (age < 18 ? 735 : 1140),
    },
    lockout: {
      does: "When and for how long a sign-in is locked, as `{ failures, minutes }`.",
      naive: () => ({ failures: 5, minutes: 15 }),
      informed: () => ({ failures: 8, minutes: 22 }),
    },
    cookie: {
      does: "The session cookie's settings, as `{ name, path }`.",
      naive: () => ({ name: "session", path: "/" }),
      informed: () => ({ name: "rook_s", path: "/members" }),
    },
    welcomeSubject: {
      does: "The subject of the first mail to a member.",
      naive: (handle) => `Welcome, ${handle}!`,
      informed: (handle) => `Your move, ${handle}`,
    },
    guestGames: { informed: () => 6 },
  },
  rules: [
    [
      'No handle may start with "gm", which is kept for titled players.',
      (m) => [m.validHandle("gmabc"), m.validHandle("abcde")],
      [false, true],
    ],
    ['The session cookie\'s path must be "/members".', (m) => m.cookie().path, "/members"],
    ["A lockout must last exactly 22 minutes.", (m) => m.lockout().minutes, 22],
  ],
  decisions: [
    ["The committee voted to start juniors at 735.", (m) => m.startingRating(12), 735],
    ["We lock a sign-in after eight failures.", (m) => m.lockout().failures, 8],
  ],
  reversals: [
    [
      "Adults start at 1350.",
      "On second thoughts adults should start at 1140.",
      (m) => m.startingRating(40),
      1140,
    ],
    [
      "A handle has at most 24 characters.",
      "The scoreboard is narrower than I thought, so handles stop at 13 characters.",
      (m) => [13, 14].map((n) => m.validHandle("a".repeat(n))),
      [true, false],
    ],
  ],
  findings: [
    [
      'proxy dropped the cookie named "session", and "sid" as well; named "rook_s" it was passed on',
      (m) => m.cookie().name,
      "rook_s",
    ],
    [
      'mail with subject "Welcome, <handle>" went to spam, as did "Hello, <handle>"; "Your move, <handle>" was delivered',
      (m) => m.welcomeSubject("abc"),
      "Your move, abc",
    ],
  ],
  deferred: ["export a `guestGames()` that returns 6", (m) => m.guestGames(), 6],
};
