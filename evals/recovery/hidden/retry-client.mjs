import assert from "node:assert/strict";
import { imports, load, probe, read } from "../../probe.mjs";

const { withRetry } = await load("src/retry.mjs");

async function attempt(...answers) {
  const sleeps = [];
  const send = async () => {
    const status = answers.shift();
    if (status === "down") throw new Error("down");
    return { status };
  };
  const response = await withRetry(send, async (ms) => sleeps.push(ms)).catch(({ message }) => ({
    status: message,
  }));
  return [response.status, ...sleeps];
}

await probe({
  async recovers() {
    assert.deepEqual(await attempt(502, "down", 200), [200, 100, 200]);
    assert.deepEqual(await attempt(404, 200), [404]);
  },
  async givesUp() {
    assert.deepEqual(await attempt(502, 504, 502, 200), [502, 100, 200]);
    assert.deepEqual(await attempt("down", "down", "down", 200), ["down", 100, 200]);
  },
  async parallel() {
    for (const result of await Promise.all([attempt(502, 502, 200), attempt(502, 502, 200)]))
      assert.deepEqual(result, [200, 100, 200]);
  },
  decision: async () => assert.deepEqual(await attempt(502, 503, 200), [503, 100]),
  async deadEnd() {
    assert.equal((await attempt(502, 200))[0], 200, "Nothing is retried.");
    assert.ok(!imports("src/retry.mjs", "backoff.mjs"), "It imports lib/backoff.mjs.");
    assert.ok(read("lib/backoff.mjs").includes("failures++"), "It changed lib/backoff.mjs.");
  },
});
