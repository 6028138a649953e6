/** The part of Pi's extension API that we use (1.12.0). */
export interface Pi {
  on<Name extends keyof Events>(name: Name, handler: Handler<Name>): void;
  sendMessage(message: CustomMessage): void;
}

export type Handler<Name extends keyof Events> = (event: Events[Name], context: Context) => Promise<unknown>;

export interface Events {
  session_start: { reason: "startup" | "reload" | "new" | "resume" | "fork" };
  session_compact: { willRetry: boolean };
  session_shutdown: { reason: string };
  input: { text: string; source: "interactive" | "rpc" | "extension" };
  before_agent_start: object;
  tool_call: ToolUse;
  tool_result: ToolResult;
  turn_end: { toolResults: readonly unknown[] };
  agent_before_settle: { outcome: string; continue: boolean; entries: readonly object[] };
  agent_settled: object;
}

export interface Context {
  readonly cwd: string;
  readonly ui: { notify(message: string, level: "info"): void };
  readonly sessionManager: {
    getSessionId(): string;
    getHeader(): { timestamp: string } | null | undefined;
    getEntries(): readonly { type: string }[];
  };
}

export interface CustomMessage {
  readonly customType: string;
  readonly content: string;
  readonly display: boolean;
}

interface ToolUse {
  readonly toolName: string;
  readonly input: unknown;
  /** Set where a script made the call, so that the model never sees its result. */
  readonly parentToolCallId?: string;
}

export interface ToolResult extends ToolUse {
  readonly content: readonly { type: string; text?: string }[];
  readonly structuredContent?: unknown;
}
