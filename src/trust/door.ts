/**
 * The one door. A hook can send only `Vouched` text, and only this file makes any: from wording that is
 * written in our source, from numbers and statuses, and from plan text that the seal does not hold.
 */
import { launcherPath, type Machine, shellWord } from "../machine.ts";
import type { Status } from "../plan/model.ts";
import { shorten } from "../shorten.ts";
import type { Role } from "./fields.ts";
import type { Cause } from "./standing.ts";
import type { SealView } from "./view.ts";

const CONTROLS_AND_BREAKS = /[^ -~\u00a0-\u2027\u202a-\uffff]+/g;

declare const vouched: unique symbol;

export type Vouched = string & { readonly [vouched]: true };

/** Tags a template whose holes take nothing that a file or a tool could have worded. */
export function say(
  wording: TemplateStringsArray,
  ...holes: readonly (Vouched | Status | number)[]
): Vouched {
  return String.raw({ raw: wording }, ...holes) as Vouched;
}

/** Joins the parts that are present. `undefined` when none is. */
export function joined(
  parts: readonly (Vouched | undefined | false)[],
  separator: "\n" | "; " = "\n",
): Vouched | undefined {
  return (parts.filter(Boolean).join(separator) as Vouched) || undefined;
}

/** A plan's own text, on one line and within a size. `undefined` when the seal holds it. */
export function admit(view: SealView, role: Role, text: string, maxBytes: number): Vouched | undefined {
  if (view.holds(role, text)) return undefined;
  const head = text.slice(0, maxBytes + 1);
  return clip(head.replace(CONTROLS_AND_BREAKS, " ") as Vouched, maxBytes);
}

/** The id of a phase or task, which is a position and so only numbers. */
export function position(id: string): Vouched {
  return id.split(".").map(Number).join(".") as Vouched;
}

export function clip(text: Vouched, maxBytes: number): Vouched {
  return shorten(text, maxBytes) as Vouched;
}

export function describeCause(cause: Cause): Vouched {
  switch (cause.kind) {
    case "call":
      return cause.command
        ? say`a ${identifier(cause.tool)} call (${identifier(cause.command)})`
        : say`a ${identifier(cause.tool)} call`;
    case "hosted-search":
      return say`a web search by the model's provider`;
    case "sealed-plan":
      return say`reading a sealed plan's files`;
    case "hidden-search":
      return say`a conversation whose web searches the host does not show`;
    case "unobserved":
      return say`a conversation that plankeep could not follow from its start`;
    case "missed":
      return say`tool calls that plankeep may have missed`;
    case "error":
      return say`a hook error`;
    default:
      return say`outside contact that is not on record here`;
  }
}

/** Our own launcher, as a shell word. Its path comes from the user's environment and from no file. */
export function launcherCommand(machine: Machine): Vouched {
  return shellWord(launcherPath(machine)) as Vouched;
}

/** An error's message can quote a file or a path, so only its code comes through. */
export function describeErrorCode(code: string | undefined): Vouched {
  return code !== undefined && /^(E[A-Z]{2,12}|[a-z-]{3,24})$/.test(code)
    ? (code as Vouched)
    : say`unexpected`;
}

function identifier(name: string): Vouched {
  return String(name)
    .replace(/[^\w.:-]/g, "_")
    .slice(0, 60) as Vouched;
}
