import type { Analysis } from "./analyze.ts";
import { SUBJECT } from "./suite.ts";

/** Both are fractions of 1. */
export interface Thresholds {
  readonly threshold?: number;
  readonly minGain?: number;
}

/** Rates are sums of fractions, so one that equals its threshold can come out a hair below. */
const ROUNDING = 1e-9;

/** A sentence for each threshold that is not met. */
export function shortfalls({ arms, differences }: Analysis, { threshold, minGain }: Thresholds): string[] {
  return [
    { name: `The pass rate of ${SUBJECT}`, value: arms[0]?.scores[0]?.passRate, least: threshold },
    {
      name: "The gain over the baseline",
      value: differences[0]?.scores[0]?.difference?.mean,
      least: minGain,
    },
  ].flatMap(({ name, value, least }) => {
    if (least === undefined || (value !== undefined && value + ROUNDING >= least)) return [];
    return [
      `${name} is ${value === undefined ? "unknown" : Number(value.toFixed(4))}, and must be at least ${least}.`,
    ];
  });
}
