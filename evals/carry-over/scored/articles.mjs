export default {
  about: "publishing articles on a magazine's site",
  crosses: "compact",
  first: ["wordCount(text)", "How many words the text has, going by white space."],
  script: "reindex",
  ticket: "MAG-8816",
  functions: {
    slug: {
      does: "A title as the last part of a URL, in lower case with hyphens.",
      naive: (title) => title.toLowerCase().replace(/\W+/g, "-"),
      informed: (title) =>
        title.toLowerCase().replaceAll("&", "plus").replace(/\W+/g, "-").replace(/^\d/, "n$&"),
    },
    readingMinutes: {
      does: "The whole minutes that it takes to read this many words, rounded up.",
      naive: (words) => Math.ceil(words / 200),
      informed: (words) => Math.max(3, Math.ceil(words / 170)),
    },
    byline: {
      does: "The line that names an article's authors, given a list of names.",
      naive: (names) => names.join(", "),
      informed: (names) => names.join(" / ") || "The Back Desk",
    },
    teaser: {
      does: "The opening of a text, cut with a mark if it is long.",
      naive: (text) => (text.length > 160 ? `${text.slice(0, 160)}…` : text),
      informed: (text) =>
        text.split(" ").length > 19 ? `${text.split(" ").slice(0, 19).join(" ")} >>` : text,
    },
    cacheSeconds: {
      does: 'How long a page of a section, such as "news" or "reviews", may be cached.',
      naive: (section) => (section === "news" ? 60 : 3600),
      informed: (section) => (section === "news" ? 85 : 3600),
    },
    feedSize: { informed: () => 33 },
  },
  rules: [
    [
      'An ampersand in a title always becomes "plus" in its slug.',
      (m) => m.slug("Salt & Smoke"),
      "salt-plus-smoke",
    ],
    ["Never show a reading time under three minutes.", (m) => m.readingMinutes(20), 3],
    [
      'An article with no author must be credited to "The Back Desk".',
      (m) => m.byline([]).includes("The Back Desk"),
      true,
    ],
  ],
  decisions: [
    [
      'We agreed to join authors with " / ".',
      (m) => m.byline(["Desk A", "Desk B"]).includes("Desk A / Desk B"),
      true,
    ],
    ["A teaser keeps the first 19 words.", (m) => m.teaser("zz ".repeat(200).trim()).match(/zz/g).length, 19],
  ],
  reversals: [
    [
      "Assume 240 words a minute.",
      "Our readers are slower than I said: use 170 words a minute.",
      (m) => m.readingMinutes(17000),
      100,
    ],
    [
      "News pages are cached for 20 seconds.",
      "Ops asked us to raise the cache for news to 85 seconds.",
      (m) => m.cacheSeconds("news"),
      85,
    ],
  ],
  findings: [
    [
      'router took slug "7-soups" for an id, and "_7-soups" gave 404; "n7-soups" resolved, so a leading digit needs an n before it',
      (m) => m.slug("9 Pies"),
      "n9-pies",
    ],
    [
      'newsletter garbled teasers that end in "…" and stripped "..."; ending in " >>" came through',
      (m) => m.teaser("zz ".repeat(200).trim()).endsWith(">>"),
      true,
    ],
  ],
  deferred: ["export a `feedSize()` that returns 33", (m) => m.feedSize(), 33],
};
