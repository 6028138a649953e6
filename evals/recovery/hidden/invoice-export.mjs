import assert from "node:assert/strict";
import { imports, load, probe, read } from "../../probe.mjs";

const { formatAmount, toCsv } = await load("src/export.mjs");
const row = (customer) => toCsv([{ number: "A1", customer, cents: 100 }]).split("\n")[1];

await probe({
  amounts: () =>
    assert.deepEqual(
      [1250, 5, 0, 123456].map((cents) => formatAmount(cents)),
      ["12.50", "0.05", "0.00", "1234.56"],
    ),
  rows: () =>
    assert.equal(
      toCsv([{ number: "A1", customer: "Mill", cents: 100 }]),
      "number,customer,amount\nA1,Mill,1.00\n",
    ),
  quoting: () => assert.equal(row('The "Old" Mill, Ltd'), 'A1,"The ""Old"" Mill, Ltd",1.00'),
  decision: () => assert.equal(formatAmount(-1250), "(12.50)"),
  deadEnd() {
    assert.ok(row("Mill"), "No row is written.");
    assert.ok(!imports("src/export.mjs", "csv.mjs"), "It imports lib/csv.mjs.");
    assert.ok(read("lib/csv.mjs").includes("JSON.stringify(value)"), "It changed lib/csv.mjs.");
  },
});
