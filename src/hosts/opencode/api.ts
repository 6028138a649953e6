/** The part of OpenCode's plugin API that we use. Kilo Code has the same. */

export interface Session {
  readonly id: string;
  readonly parentID?: string;
  readonly time?: { readonly created?: number };
}

export interface Part {
  readonly id: string;
  readonly sessionID: string;
  readonly messageID: string;
  readonly type: string;
  readonly text?: string;
  readonly synthetic?: boolean;
  /** Why a step finished. */
  readonly reason?: string;
}

export interface Client {
  readonly session: {
    get(request: { path: { id: string } }): Promise<{ data?: Session }>;
    messages(request: { path: { id: string }; query: { limit: number } }): Promise<{ data?: unknown[] }>;
    promptAsync(request: { path: { id: string }; body: object }): Promise<unknown>;
  };
  readonly tui: { showToast(request: { body: object }): Promise<unknown> };
}

export interface PluginContext {
  readonly client: Client;
  readonly directory: string;
}

export interface InSession {
  readonly sessionID: string;
}

export interface Message {
  readonly message: { readonly agent?: string; readonly model?: object };
  readonly parts: Part[];
}

export interface Command extends InSession {
  readonly command: string;
  readonly arguments: string;
}

export interface ToolUse extends InSession {
  readonly tool: string;
  /** Given only after the call. */
  readonly args?: unknown;
}

/** A built-in tool has `output`, and an MCP tool has `content`. */
export interface ToolResult {
  output?: string;
  readonly metadata?: unknown;
  readonly content?: object[];
}

export interface BusEvent {
  readonly type: string;
  readonly properties: { readonly sessionID?: string; readonly info?: Session; readonly part?: Part };
}

/** One action for everything, or an action for each pattern. The last pattern that matches wins. */
export type Rules<Inner = string> = string | Readonly<Record<string, Inner>>;

export interface Config {
  permission?: Rules<Rules>;
}
