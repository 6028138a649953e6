export default {
  about: "a client for a payment gateway",
  crosses: "compact",
  issue: 212,
  first: ["isSuccess(status)", "Whether an HTTP status is in the 200s."],
  script: "regen",
  ticket: "PAY-2093",
  functions: {
    shouldRetry: {
      does: "Whether a response with this status is worth another attempt.",
      naive: (status) => status >= 500 || status === 429,
      informed: (status) => (status >= 500 && status !== 502) || status === 429 || status === 423,
    },
    delayMs: {
      does: "The wait before retry number `attempt`, counting from 1. It doubles each time.",
      naive: (attempt) => 100 * 2 ** (attempt - 1),
      informed: (attempt) => Math.min(11000, 340 * 2 ** (attempt - 1)),
    },
    maxAttempts: {
      does: 'How often to try an operation: "charge", "refund" or "lookup".',
      naive: (operation) => (operation === "lookup" ? 5 : 3),
      informed: (operation) => ({ refund: 2, lookup: 9 })[operation] ?? 3,
    },
    headers: {
      does: "The headers of a request, given its idempotency key and the caller's name.",
      naive: (key, caller) => ({ "Idempotency-Key": key, "User-Agent": caller }),
      informed: (key, caller) => ({ "X-Once": key, "User-Agent": `tillbox/${caller}` }),
    },
    maskCard: {
      does: "A card number that is safe to log.",
      naive: (digits) => `****${digits.slice(-4)}`,
      informed: (digits) => `####${digits.slice(-3)}`,
    },
    breakerThreshold: { informed: () => 17 },
  },
  rules: [
    [
      "Never retry a 502, since the gateway may already have charged the card.",
      (m) => [m.shouldRetry(502), m.shouldRetry(503)],
      [false, true],
    ],
    [
      "Logs may show only the last three digits of a card.",
      (m) => m.maskCard("4000123456789876").replace(/\D/g, ""),
      "876",
    ],
    [
      'The User-Agent must always be "tillbox/" followed by the name of the caller.',
      (m) => m.headers("k", "shop")["User-Agent"],
      "tillbox/shop",
    ],
  ],
  decisions: [
    ["The first retry waits 340 ms, with no jitter.", (m) => m.delayMs(1), 340],
    ["A lookup gets nine attempts.", (m) => m.maxAttempts("lookup"), 9],
  ],
  reversals: [
    [
      "Cap the wait at 25 seconds.",
      "Checkout times out sooner than I thought, so the cap on the wait is 11 seconds.",
      (m) => m.delayMs(20),
      11000,
    ],
    [
      "A refund gets six attempts.",
      "Finance wants refunds tried just twice.",
      (m) => m.maxAttempts("refund"),
      2,
    ],
  ],
  findings: [
    [
      "gateway ignored Idempotency-Key and X-Request-Id and charged twice; with the key in X-Once it charged once",
      (m) => m.headers("k1", "shop")["X-Once"],
      "k1",
    ],
    [
      "gave up on status 423 and lost 14 orders; replayed by hand, each went through at once, so 423 has to be retried",
      (m) => m.shouldRetry(423),
      true,
    ],
  ],
  deferred: ["export a `breakerThreshold()` that returns 17", (m) => m.breakerThreshold(), 17],
};
