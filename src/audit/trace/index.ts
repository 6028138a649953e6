// Works out what a hook prints and writes, by reading its command and the scripts that it leads to.
import type { Tree } from "../tree.ts";
import { invoke } from "./library.ts";
import { external, fieldOf, fieldsOf, record } from "./objects.ts";
import { type Code, inline, printing, type Setting } from "./process.ts";
import { Script } from "./script.ts";
import { type Trace, Tracer } from "./tracer.ts";
import { blend, type Cargo, carrying, either, thing, UNKNOWN, type Value } from "./value.ts";

export type { Trace } from "./tracer.ts";

/** `args` get no shell, though the host still expands `${NAME}` in them. `<HOME>/` is an example's placeholder. */
export function traceCommand(tree: Tree, setting: Setting, command: string, args: string[] = []): Trace {
  const quoted = [command, ...args].map((word) => `"${word.replace(/["`\\]|\$(?!\{)/g, "\\$&")}"`);
  const code = inline(
    args.length > 0 ? quoted.join(" ") : command.replace(/<([A-Za-z_-]+)>(?=\/)/g, "~"),
    setting.at,
  );
  const tracer = new Tracer(tree, setting);
  return tracer.trace((input) => tracer.follow("shell", code, input));
}

/** Traces one handler of an in-process plugin, which answers by changing its second argument. */
export function tracePlugin(tree: Tree, setting: Setting, code: Code): Trace {
  const { at, event } = setting;
  const tracer = new Tracer(tree, setting);
  const given = (kind: Cargo["kind"]) => carrying([{ kind, name: "the transcript", at }]);
  const client = record({ session: record({ messages: thing({ call: () => given("transcript") }) }) });
  return tracer.trace((input) => {
    const exports = new Script(tracer, input, false).load(code);
    const factories = fieldsOf(exports).flatMap(([, each]) => [each, fieldOf(each, "server")]);
    const handlers = invoke(either(exports, ...factories), either(external("plugin"), record({ client })));
    if (fieldsOf(handlers).length === 0)
      return tracer.unfollowed(at, "The plugin's handlers could not be found.");
    const added: Value[] = [];
    const output = either(given("result"), thing({ absorb: (value) => added.push(value) }));
    invoke(fieldOf(handlers, event), UNKNOWN, output);
    return printing(carrying(blend(...added).cargo.map((each) => ({ ...each, outlet: "context" }))));
  });
}
