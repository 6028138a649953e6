// Works out what a hook prints and writes, by reading its command and the scripts that it leads to.
import type { Tree } from "../tree.ts";
import { invoke } from "./library.ts";
import { external, fieldOf, fieldsOf } from "./objects.ts";
import { inline, type Setting, SILENCE } from "./process.ts";
import { Script } from "./script.ts";
import { type Trace, Tracer } from "./tracer.ts";
import { blend, carrying, either, thing, UNKNOWN, type Value } from "./value.ts";

export type { Trace } from "./tracer.ts";

/** `args` are passed without a shell, though the host still expands `${NAME}` in them. */
export function traceCommand(
  tree: Tree,
  setting: Setting,
  command: string,
  args: readonly string[] = [],
): Trace {
  const quoted = [command, ...args].map((word) => `"${word.replace(/["`\\]|\$(?!\{)/g, "\\$&")}"`);
  const code = inline(args.length > 0 ? quoted.join(" ") : command, setting.at);
  const tracer = new Tracer(tree, setting);
  return tracer.trace((input) => tracer.follow("shell", code, input));
}

/** Traces the handlers of an in-process plugin, each of which answers by changing its second argument. */
export function tracePlugin(tree: Tree, setting: Setting, events: readonly string[]): Map<string, Trace> {
  const traces = new Map<string, Trace>();
  const tracer = new Tracer(tree, setting);
  const code = tracer.open(setting.at.file);
  if (!code) return traces;
  tracer.trace((input) => {
    const exports = new Script(tracer, input, false).load(code);
    const factories = fieldsOf(exports).flatMap(([, each]) => [each, fieldOf(each, "server")]);
    const handlers = invoke(either(exports, ...factories), external("plugin"));
    if (fieldsOf(handlers).length === 0)
      return tracer.unfollowed(setting.at, "The plugin's handlers could not be found.");
    for (const event of events) {
      const added: Value[] = [];
      invoke(fieldOf(handlers, event), UNKNOWN, thing({ absorb: (value) => added.push(value) }));
      const cargo = blend(...added).cargo.map((each) => ({ ...each, outlet: "context" as const }));
      if (cargo.length > 0) traces.set(event, { printed: carrying(cargo), writes: [] });
    }
    return SILENCE;
  });
  return traces;
}
