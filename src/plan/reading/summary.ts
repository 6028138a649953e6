/** What a file says of its plan as a whole, apart from the phases themselves. */
import { type Block, type Span, sliceSpan } from "../../markdown/blocks.ts";
import type { Plan } from "../model.ts";
import { fieldOf, statusFieldOf } from "./fields.ts";
import { isCalled, isShort, type Section } from "./sections.ts";
import { type Sign, statusOf } from "./sign.ts";
import { readStatusValue } from "./signs.ts";
import { readTitle, type Title } from "./title.ts";
import { hasName, isName } from "./words.ts";

/** The status of the plan as a whole, and the signs that state it. */
export interface Overall {
  readonly status: NonNullable<Plan["status"]>;
  readonly signs: readonly Sign[];
}

/** A line such as `Phase 1-2 complete`, under a Status heading. */
export interface Claim {
  readonly at: number;
  readonly from: number;
  readonly to: number;
}

/** A status field near the top or under a Status heading, or else the first line under that heading. */
export function overallStatus(sections: readonly Section[]): Overall | undefined {
  for (const section of sections) {
    const blocks = section.blocks.filter(({ parent }) => !parent);
    const isStatus = isAboutStatus(section);
    const mayHoldField = isStatus || section.level <= 1 || isCalled(section, "goal");
    const lines = [...(section.heading ? [section.heading] : []), ...(mayHoldField ? blocks : [])];
    const value =
      lines.map(statusFieldOf).find(Boolean)?.value ??
      (isStatus ? blocks.slice(0, 1).find(speaksForAll) : undefined);
    const overall = value && readOverall(value);
    if (overall) return overall;
  }
  return undefined;
}

/** The phase that a "Current Phase" heading or field names. */
export function pointerIn(sections: readonly Section[]): Title | undefined {
  const isPointer = (name: string) => name.length <= 32 && hasName(name, "current") && hasName(name, "phase");
  for (const section of sections) {
    const line = isPointer(section.title.text)
      ? firstLine(section)
      : section.blocks.map(fieldOf).find((field) => field && isPointer(field.name))?.value;
    const title = line && readTitle(line);
    if (title?.label?.series === "phase") return title;
  }
  return undefined;
}

export function claimIn(sections: readonly Section[]): Claim | undefined {
  const line = sections.filter(isAboutStatus).map(firstLine)[0];
  const label = line && readTitle(line).label;
  if (!line || label?.series !== "phase") return undefined;
  const rest = sliceSpan(line, label.span.at + label.span.text.length - line.at);
  const [from = 0, to = from] = label.number.text.split(/[-–]/).map(Number);
  return statusOf(readStatusValue(rest)) === "complete" ? { at: line.at, from, to } : undefined;
}

function firstLine({ blocks, children }: Section): Block | undefined {
  return blocks[0] ?? (children[0]?.heading?.kind === "line" ? children[0].heading : undefined);
}

function isAboutStatus(section: Section): boolean {
  return isShort(section) && isCalled(section, "status");
}

/** `Done: the parser` and a checkbox report on a part. `Done: all five phases` does not. */
function speaksForAll(block: Block): boolean {
  return !block.text.startsWith("[") && (!fieldOf(block) || hasName(block.text, "all"));
}

function readOverall(value: Span): Overall | undefined {
  const draft = /^([^\w\u00c0-\u1fff\u3040-\ud7ff]{0,8})([^\s*_`.,;:()（]{1,12})/.exec(value.text);
  const [, lead = "", word = ""] = draft ?? [];
  if (isName(word, "draft"))
    return { status: "draft", signs: [{ kind: "word", at: value.at + lead.length, text: word }] };
  const signs = readStatusValue(value);
  const status = statusOf(signs);
  return status && { status, signs };
}
