import { fields, items, text } from "../payload.ts";
import type { Client } from "./api.ts";

const SENDERS = { session: ["prompt", "promptAsync", "command"], tui: ["appendPrompt"] };
const MOST_AWAITED = 100;

/**
 * Another plugin's message looks typed unless that plugin marks it. But all plugins share one client (1.19.5), so this
 * notes the text that passes through it, and changes nothing. The function that it gives tells whether a message has any.
 */
export function watchPlugins(client: Client): (message: string) => boolean {
  let awaited: string[] = [];
  for (const [group, names] of Object.entries(SENDERS)) {
    const api: Record<string, unknown> = fields(fields(client)[group]);
    for (const name of names) {
      const send = api[name];
      if (typeof send !== "function") continue;
      api[name] = (request: unknown, ...rest: unknown[]) => {
        awaited = [...awaited, ...textsIn(request)].slice(-MOST_AWAITED);
        return send.call(api, request, ...rest);
      };
    }
  }
  return (message) => {
    const count = awaited.length;
    awaited = awaited.filter((sent) => !message.includes(sent));
    return awaited.length < count;
  };
}

function textsIn(request: unknown): string[] {
  const body = fields(fields(request).body);
  const unmarked = items(body.parts).filter(({ synthetic }) => !synthetic);
  const texts = [
    body.text,
    body.command && `/${body.command} ${body.arguments ?? ""}`,
    ...unmarked.map((part) => part.text),
  ];
  return texts.flatMap((each) => text(text(each)?.trim()) ?? []);
}
