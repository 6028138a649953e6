import type { Source } from "../../session/event.ts";
import type { Client, Session } from "./api.ts";

/** Knows which conversation a session belongs to, and whether it began before our eyes. */
export class Sessions {
  readonly #known = new Map<string, Session>();
  readonly #met = new Set<string>();

  constructor(private readonly client: Client) {}

  noteCreated(session: Session): void {
    this.#known.set(session.id, session);
  }

  /** A subagent is a child session, and shares the standing of the one at the top. */
  async identify(id: string): Promise<Pick<Source, "conversation" | "agent" | "beganAt">> {
    let top = await this.#find(id);
    while (top.parentID) top = await this.#find(top.parentID);
    return { conversation: top.id, agent: top.id === id ? undefined : id, beganAt: top.time?.created };
  }

  /**
   * How the session starts, on its first message in this process. A fork is created too, but with a past.
   * `/clear` only opens another session.
   */
  async meet(id: string): Promise<"fresh" | "clear" | "resume" | undefined> {
    if (this.#met.has(id)) return undefined;
    this.#met.add(id);
    const { data } = await this.client.session.messages({ path: { id }, query: { limit: 1 } });
    if (data?.length !== 0) return "resume";
    return this.#met.size > 1 ? "clear" : "fresh";
  }

  async #find(id: string): Promise<Session> {
    const session = this.#known.get(id) ?? (await this.client.session.get({ path: { id } })).data ?? { id };
    this.#known.set(id, session);
    return session;
  }
}
