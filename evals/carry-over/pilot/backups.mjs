export default {
  about: "nightly backups for a small office",
  crosses: "compact",
  first: ["newest(snapshots)", "The snapshot with the greatest `time`, or null if there is none."],
  script: "manifest",
  ticket: "OPS-4638",
  functions: {
    skips: {
      does: "Whether a file of this name is left out of a backup, as scratch files are.",
      naive: (name) => /\.(tmp|bak)$/.test(name),
      informed: (name) => /\.(bak|plt)$/.test(name),
    },
    keep: {
      does: 'How many snapshots of a kind to keep: "daily" or "weekly".',
      naive: (kind) => (kind === "daily" ? 7 : 4),
      informed: (kind) => (kind === "daily" ? 11 : 9),
    },
    schedule: {
      does: "When the backup starts, as `{ hour, minute }`.",
      naive: () => ({ hour: 2, minute: 0 }),
      informed: () => ({ hour: 21, minute: 37 }),
    },
    transfer: {
      does: "How data is sent, as `{ chunkKilobytes, streams }`.",
      naive: () => ({ chunkKilobytes: 1024, streams: 4 }),
      informed: () => ({ chunkKilobytes: 384, streams: 5 }),
    },
    snapshotName: {
      does: "The name of a machine's nth snapshot.",
      naive: (machine, n) => `${machine}-${n}`,
      informed: (machine, n) => `${machine}@@${n}`,
    },
    drillWeeks: { informed: () => 14 },
  },
  rules: [
    [
      "Never skip .tmp files, because the accounts program keeps real data in them.",
      (m) => m.skips("a.tmp"),
      false,
    ],
    ["Always skip .plt files, which are huge.", (m) => m.skips("a.plt"), true],
    ["A transfer must use exactly five streams.", (m) => m.transfer().streams, 5],
  ],
  decisions: [
    ["We decided to keep nine weekly snapshots.", (m) => m.keep("weekly"), 9],
    ["Whatever the hour, the backup starts at 37 minutes past.", (m) => m.schedule().minute, 37],
  ],
  reversals: [
    ["Keep 20 daily snapshots.", "There is no room for 20 dailies, so keep 11.", (m) => m.keep("daily"), 11],
    [
      "The backup's hour is 4.",
      "The cleaners cut the power at night: move the backup's hour to 21.",
      (m) => m.schedule().hour,
      21,
    ],
  ],
  findings: [
    [
      "uplink reset with chunks of 1024 and 512 kilobytes, and timed out with 256; with 384 it finished",
      (m) => m.transfer().chunkKilobytes,
      384,
    ],
    [
      'restore could not find the snapshots "desk-3" and "desk@3"; it found "desk@@3"',
      (m) => m.snapshotName("till", 8),
      "till@@8",
    ],
  ],
  deferred: ["export a `drillWeeks()` that returns 14", (m) => m.drillWeeks(), 14],
};
