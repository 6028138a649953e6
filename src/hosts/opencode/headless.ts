import { type Act, type Headless, jsonLines, modelArgs, type Transcript, total } from "../headless.ts";

interface Event {
  type: string;
  part: {
    text?: string;
    tool: string;
    state?: { input?: unknown; output?: string; error?: string };
    tokens?: { total: number };
    cost?: number;
  };
  error?: { name: string; data?: { message?: string } };
}

/** `prefix` starts the names of the host's own variables. */
export function headlessWithPrefix(prefix: string): Headless {
  return {
    // Without a title, the host spends a model request on making one up.
    args: (model) => ["run", "--format", "json", "--auto", "--title", "Task", ...modelArgs(model)],
    variables: (model) => [`${prefix}_CONFIG_CONTENT`, `${prefix}_API_KEY`, ...providerVariables(model)],
    env: { [`${prefix}_DISABLE_AUTOUPDATE`]: "1", [`${prefix}_DISABLE_LSP_DOWNLOAD`]: "1" },
    read,
  };
}

export const headless = headlessWithPrefix("OPENCODE");

/** A model is named `provider/model`, and needs that provider's key alone. */
function providerVariables(model: string | undefined): string[] {
  const provider = model?.split("/")[0]?.toUpperCase().replaceAll("-", "_");
  return provider ? [`${provider}_*API_KEY`, `${provider}_BASE_URL`] : [];
}

function read(stdout: string): Transcript {
  const events = jsonLines<Event>(stdout);
  const parts = (kind: string) => events.filter(({ type }) => type === kind).map(({ part }) => part);
  const steps = parts("step_finish");
  const error = events.findLast(({ type }) => type === "error")?.error;
  const unfinished = steps.length === 0 ? "The host finished no step." : undefined;
  return {
    reply: parts("text").at(-1)?.text ?? "",
    acts: events.flatMap(({ type, part }): Act[] => {
      if (type === "text") return [{ said: part.text ?? "" }];
      if (type !== "tool_use") return [];
      const { input = {}, output, error } = part.state ?? {};
      return [{ tool: part.tool, input: JSON.stringify(input), result: output ?? error }];
    }),
    tokens: total(steps.map(({ tokens }) => tokens?.total)),
    // 1.19.5 reports a cost of 0 for a model whose price it does not know.
    costUsd: total(steps.map(({ cost }) => cost)) || undefined,
    failure: error?.data?.message ?? error?.name ?? unfinished,
  };
}
