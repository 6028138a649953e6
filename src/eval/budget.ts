import type { Outcome, Usage } from "./runners/runner.ts";

export interface Caps {
  readonly maxCost?: number;
  readonly maxTokens?: number;
}

export interface Budget {
  charge(outcome: Outcome): void;
  /** Why no further job may start, if that is so. */
  exhausted(): string | undefined;
}

/** `earlier` is what the experiment spent before it was resumed. */
export function budgetOf({ maxCost, maxTokens }: Caps, earlier: readonly Usage[]): Budget {
  const meters = [
    { figure: "costUsd" as const, cap: maxCost, flag: "--max-cost" },
    { figure: "tokens" as const, cap: maxTokens, flag: "--max-tokens" },
  ].map((meter) => ({
    ...meter,
    spent: earlier.reduce((sum, usage) => sum + (usage[meter.figure] ?? 0), 0),
    blind: false,
  }));
  return {
    charge({ usage, failure }) {
      for (const meter of meters) {
        meter.spent += usage[meter.figure] ?? 0;
        meter.blind ||= !failure && usage[meter.figure] === undefined;
      }
    },
    exhausted() {
      for (const { cap, spent, blind, flag } of meters) {
        if (cap === undefined) continue;
        if (spent >= cap) return `Stopped at ${flag} ${cap}, with ${Number(spent.toFixed(4))} spent.`;
        if (blind) return `Stopped because this runner does not report the figure that ${flag} limits.`;
      }
      return undefined;
    },
  };
}
