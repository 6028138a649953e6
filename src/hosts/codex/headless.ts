import { type Act, type Headless, jsonLines, modelArgs, total } from "../headless.ts";

interface Event {
  type: string;
  item?: {
    type: string;
    text?: string;
    command?: string;
    aggregated_output?: string;
    changes?: unknown;
    query?: string;
    arguments?: unknown;
  };
  usage?: { input_tokens: number; output_tokens: number };
  error?: { message: string };
}

const NOT_TOOLS = ["reasoning", "error"];

export const headless: Headless = {
  args: (model, { OPENAI_BASE_URL }) => [
    "exec",
    "--json",
    "--skip-git-repo-check",
    "--sandbox",
    "workspace-write",
    ...modelArgs(model),
    // Codex ignores the variable itself, and would send the key to its default endpoint.
    ...(OPENAI_BASE_URL ? ["--config", `openai_base_url=${JSON.stringify(OPENAI_BASE_URL)}`] : []),
  ],
  variables: () => ["CODEX_API_KEY", "OPENAI_API_KEY", "OPENAI_BASE_URL"],
  env: {},
  read(stdout) {
    const events = jsonLines<Event>(stdout);
    const items = events.flatMap(({ type, item }) => (type === "item.completed" && item ? [item] : []));
    const end = events.findLast(({ type }) => type === "turn.completed" || type === "turn.failed");
    return {
      reply: items.findLast(({ type }) => type === "agent_message")?.text ?? "",
      acts: items.flatMap((item): Act[] => {
        if (item.type === "agent_message") return [{ said: item.text ?? "" }];
        if (NOT_TOOLS.includes(item.type)) return [];
        const input = JSON.stringify(item.command ?? item.changes ?? item.query ?? item.arguments ?? {});
        return [{ tool: item.type, input, result: item.aggregated_output }];
      }),
      // Usage is a running total for the thread, and `input_tokens` includes the cached ones.
      tokens: total([end?.usage?.input_tokens, end?.usage?.output_tokens]),
      failure: end ? end.error?.message : "The host did not finish its turn.",
    };
  },
};
