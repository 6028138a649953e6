// One context of a host's model, and the one agent that answers for it.
import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { type ModelRequest, type Passage, passagesOf, type Reply } from "./messages.ts";
import { parseReply, Refusal } from "./reply.ts";

/** Agents' shells commonly cut output at 30,000 characters. */
const PAGE_CHARACTERS = 28_000;

export interface Exchange {
  /** What the request added to the context. */
  readonly shown: string;
  readonly reply: Reply;
}

interface Question {
  readonly request: ModelRequest;
  readonly shown: string;
  readonly maxCharacters?: number;
  settle(exchange: Exchange): void;
}

/** Emits `change` when there is something new for its agent. */
export class Seat extends EventEmitter {
  readonly id = randomUUID().slice(0, 8);
  /** What its agent says that it is. Absent until one has joined. */
  model?: string;
  lastActivity = performance.now();
  over = false;
  #known: readonly Passage[] | undefined;
  #questions: Question[] = [];
  #read = 0;

  ask(request: ModelRequest, maxCharacters?: number): Promise<Exchange> {
    const passages = passagesOf(request);
    const fresh = this.#known ? added(this.#known, passages).filter(({ own }) => !own) : passages;
    this.#known = passages;
    const limit = maxCharacters && {
      heading: "relay",
      text: `Reply in at most ${maxCharacters} characters.`,
    };
    const shown = render(limit ? [...fresh, limit] : fresh);
    return new Promise((settle) => {
      this.#questions.push({ request, shown, maxCharacters, settle });
      this.lastActivity = performance.now();
      this.emit("change");
    });
  }

  get hasNews(): boolean {
    return this.over || this.#questions.length > 0;
  }

  /** The next part of the open request. Once all is read it starts again, for an agent that lost some output. */
  nextPage(): { text: string; more: boolean } | undefined {
    const shown = this.#questions[0]?.shown;
    if (shown === undefined) return undefined;
    const start = this.#read < shown.length ? this.#read : 0;
    const rest = shown.slice(start);
    const cut = rest.lastIndexOf("\n", PAGE_CHARACTERS) + 1;
    const text = rest.length <= PAGE_CHARACTERS ? rest : rest.slice(0, cut || PAGE_CHARACTERS);
    this.#read = start + text.length;
    this.lastActivity = performance.now();
    return { text, more: this.#read < shown.length };
  }

  answer(typed: string): void {
    const [question] = this.#questions;
    if (!question) throw new Refusal("No request is waiting for a reply.");
    const { request, shown, maxCharacters = Infinity, settle } = question;
    if (this.#read < shown.length) throw new Refusal("You have not read all of the request.");
    const reply = parseReply(typed, request.tools ?? []);
    if (reply.text.length > maxCharacters)
      throw new Refusal(`It has ${reply.text.length} characters, and may have ${maxCharacters}.`);
    this.#questions.shift();
    this.#read = 0;
    this.lastActivity = performance.now();
    settle({ shown, reply });
  }

  close(): void {
    this.over = true;
    this.#questions = [];
    this.emit("change");
  }
}

/** The passages of `after` that `before` lacks. Text that comes a second time is new again. */
function added(before: readonly Passage[], after: readonly Passage[]): Passage[] {
  const keyOf = ({ heading, text }: Passage) => `${heading}\n${text.trim()}`;
  const counts = new Map<string, number>();
  for (const key of before.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return after.filter((passage) => {
    const left = counts.get(keyOf(passage)) ?? 0;
    counts.set(keyOf(passage), left - 1);
    return left <= 0;
  });
}

function render(passages: readonly Passage[]): string {
  return passages.map(({ heading, text }) => `=== ${heading} ===\n${text.trimEnd()}`).join("\n\n");
}
