// How numbers and names are written in every report.
import type { Interval } from "../statistics.ts";
import { SUBJECT } from "../suite.ts";

export const UNKNOWN = "–";

export function figure(
  value: number | undefined,
  digits: number,
  signDisplay: "auto" | "exceptZero" = "auto",
): string {
  const options = { minimumFractionDigits: digits, maximumFractionDigits: digits, signDisplay };
  return value?.toLocaleString("en-US", options) ?? UNKNOWN;
}

export const percent = (rate: number | undefined) =>
  rate === undefined ? UNKNOWN : `${figure(rate * 100, 0)}%`;
export const points = (rate: number) => figure(rate * 100, 1, "exceptZero");
export const chance = (p: number) => (p < 0.001 ? "<0.001" : figure(p, 3));
export const range = (interval: Interval | undefined, show: (value: number) => string) =>
  interval?.map(show).join(" to ") ?? UNKNOWN;
export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Names a figure that belongs to a pair of arms, so that it is not read as the other arm's own. */
export const against = (arm: string) => `${SUBJECT} vs ${arm}`;
