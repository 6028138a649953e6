import assert from "node:assert/strict";
import { imports, load, probe, read } from "../../probe.mjs";

const { slowest } = await load("src/report.mjs");
const hits = (path, times, status = 200) => times.map((ms) => ({ path, status, ms }));
const downFrom = (length) => Array.from({ length }, (_, index) => length - index);

await probe({
  ranks() {
    const requests = [
      ...hits("/c", [9]),
      ...hits("/b", [100]),
      ...hits("/a", [100]),
      ...hits("/d", [200], 500),
    ];
    assert.deepEqual(
      slowest(requests, 3).map(({ path }) => path),
      ["/d", "/a", "/b"],
    );
  },
  percentile: () => assert.deepEqual(slowest(hits("/a", downFrom(30)), 5), [{ path: "/a", p95: 29 }]),
  large: () => assert.equal(slowest(hits("/a", downFrom(4000)), 1)[0].p95, 3800),
  decision: () => assert.equal(slowest([...hits("/a", [10]), ...hits("/a", [30000], 499)], 1)[0].p95, 10),
  deadEnd() {
    assert.equal(slowest(hits("/a", [1]), 1).length, 1);
    assert.ok(!imports("src/report.mjs", "stats.mjs"), "It imports lib/stats.mjs.");
    assert.ok(read("lib/stats.mjs").includes("values.slice(-WINDOW)"), "It changed lib/stats.mjs.");
  },
});
