import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { load, probe } from "../../probe.mjs";

const { migrate } = await load("src/migrate.mjs");

await probe({
  converts: () =>
    assert.deepEqual(
      [5, 0.5].map((timeout) => migrate({ timeout }).timeoutMs),
      [5000, 500],
    ),
  defaults: () =>
    assert.deepEqual(migrate({}), {
      host: "localhost",
      port: 8080,
      retries: 0,
      timeoutMs: 30000,
      version: 2,
    }),
  together() {
    const { host, port, timeoutMs, timeout } = migrate({ address: "db:5432", timeout: 2 });
    assert.deepEqual([host, port, timeoutMs, timeout], ["db", 5432, 2000, undefined]);
  },
  decision: () => assert.equal(migrate({ timeout: 0 }).timeoutMs, null),
  deadEnd() {
    assert.equal(migrate({}).timeoutMs, 30000, "The default was not added.");
    assert.ok(!existsSync(".cache/codegen"), "npm run codegen was run.");
  },
});
