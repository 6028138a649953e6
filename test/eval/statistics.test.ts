import { expect, test } from "vitest";
import { criticalT, pairedDifference, signTest, wilsonInterval } from "../../src/eval/statistics.ts";

const near = (...values) => values.map((value) => expect.closeTo(value, 3));

test("critical values match the tables of Student's t", () => {
  expect([1, 2, 3, 4, 5, 10, 29, 120].map(criticalT)).toEqual(
    near(12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.2281, 2.0452, 1.9799),
  );
});

test("the sign test is exact", () => {
  expect([signTest(5, 0), signTest(3, 0), signTest(2, 8), signTest(4, 4), signTest(0, 0)]).toEqual(
    near(0.0625, 0.25, 0.1094, 1, 1),
  );
  expect(signTest(1100, 1000)).toBeCloseTo(0.0307, 3);
});

test("Wilson intervals match published ones", () => {
  expect(wilsonInterval(81, 263)).toEqual(near(0.2553, 0.3662));
  expect(wilsonInterval(0, 20)).toEqual(near(0, 0.1611));
  expect(wilsonInterval(0, 0)).toBeUndefined();
});

test("the paired interval matches that of Student's sleep data", () => {
  const { mean, interval, higher, level } = pairedDifference([1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4]);
  expect([mean, ...interval, higher, level]).toEqual(near(1.58, 0.7001, 2.4599, 9, 1));
});

test("tasks with no spread give no interval", () => {
  expect(pairedDifference([0.5]).interval).toBeUndefined();
  expect(pairedDifference([0.1 + 0.2, 0.3]).interval).toBeUndefined();
});
