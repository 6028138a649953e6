export default {
  about: "photo uploads for a local history archive",
  crosses: "clear",
  first: ["extension(name)", "What follows the last dot of a file name, in lower case."],
  script: "thumbs",
  ticket: "ARC-9164",
  functions: {
    accepts: {
      does: "Whether a picture with this extension may be uploaded.",
      naive: (extension) => ["jpg", "png", "gif", "tiff"].includes(extension),
      informed: (extension) => ["jpg", "gif", "tiff", "pcx"].includes(extension),
    },
    thumbnail: {
      does: "The settings for thumbnails, as `{ width, quality }`.",
      naive: () => ({ width: 200, quality: 80 }),
      informed: () => ({ width: 284, quality: 67 }),
    },
    storageKey: {
      does: "Where the picture with this id is stored.",
      naive: (id) => `photos/${id}`,
      informed: (id) => `vault-b/${id}.orig`,
    },
    maxMegabytes: {
      does: 'The largest upload for a role: "visitor" or "curator".',
      naive: (role) => (role === "curator" ? 100 : 10),
      informed: (role) => (role === "curator" ? 310 : 14),
    },
    caption: {
      does: "A picture's title with its year, which may be null.",
      naive: (title, year) => `${title} (${year ?? "undated"})`,
      informed: (title, year) => `${title} (${year ?? "year lost"})`,
    },
    embargoYears: { informed: () => 72 },
  },
  rules: [
    [
      "Never accept png, because those are nearly always screenshots.",
      (m) => [m.accepts("png"), m.accepts("jpg")],
      [false, true],
    ],
    [
      'A caption with no year must say "year lost".',
      (m) => m.caption("Mill", null).includes("year lost"),
      true,
    ],
    ["We have to accept pcx, for the old scanner.", (m) => m.accepts("pcx"), true],
  ],
  decisions: [
    ["We chose a width of 284 for thumbnails.", (m) => m.thumbnail().width, 284],
    ["Curators may upload 310 megabytes.", (m) => m.maxMegabytes("curator"), 310],
  ],
  reversals: [
    [
      "Visitors may upload 40 megabytes.",
      "The disk is filling, so visitors get 14 megabytes.",
      (m) => m.maxMegabytes("visitor"),
      14,
    ],
    [
      'Storage keys start with "cold-a/".',
      'That bucket is being retired: start storage keys with "vault-b/".',
      (m) => m.storageKey("x1").slice(0, 8),
      "vault-b/",
    ],
  ],
  findings: [
    [
      "kiosk ran out of memory with thumbnails at quality 80 and 70, and showed banding at 60; quality 67 passed both",
      (m) => m.thumbnail().quality,
      67,
    ],
    [
      'nightly sweep deleted keys with no suffix, and those ending in ".keep"; it spared keys ending in ".orig"',
      (m) => m.storageKey("x1").slice(-5),
      ".orig",
    ],
  ],
  deferred: ["export an `embargoYears()` that returns 72", (m) => m.embargoYears(), 72],
};
