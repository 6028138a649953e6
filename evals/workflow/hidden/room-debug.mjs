import assert from "node:assert/strict";
import { load, probe } from "../../probe.mjs";

const { Calendar } = await load("src/calendar.mjs");
const calendar = new Calendar();
const starts = () => calendar.bookings("oak").map(({ start }) => start.padStart(5, "0"));
calendar.book("oak", "9:00", "10:00");

await probe({
  rooms: () => assert.ok(calendar.book("ash", "9:00", "10:00"), "Another room is refused."),
  adjacent: () =>
    assert.deepEqual(
      [calendar.book("oak", "10:00", "11:00"), calendar.book("oak", "9:30", "9:45")],
      [true, false],
    ),
  order() {
    calendar.book("oak", "13:00", "14:00");
    assert.deepEqual(starts(), ["09:00", "13:00"]);
  },
  vanishing() {
    assert.equal(calendar.cancel("oak", "15:00"), false);
    assert.deepEqual(starts(), ["09:00"]);
  },
  spelling: () => assert.deepEqual([calendar.cancel("oak", "09:00"), starts()], [true, []]),
});
