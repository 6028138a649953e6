// Hooks that no file declares, because an installer or the README registers them.
import { posix } from "node:path";
import type { Declaration } from "./hooks.ts";
import { type Layout, usualHosts } from "./layout.ts";
import { traceCommand } from "./trace/index.ts";
import { TREE } from "./trace/process.ts";
import type { Tree } from "./tree.ts";

const SCRIPT = /\.(sh|py|[cm]?[jt]s)$/;
const NOT_INSTALLED = /(^|[/._])(tests?|spec|d|dist|fixtures|examples?|docs?|(un)?install|setup)[/._-]/;
const GUIDE = /^(scripts\/|src\/)?(README\.md|(install|setup)[\w-]*\.(sh|py|[cm]?[jt]s))$/;
const EVENTS = usualHosts.flatMap(({ conventions }) => Object.keys(conventions.events));
const NAMED_EVENT = new RegExp(`\\b(${EVENTS.join("|")})(?<!Stop|Notification)|\\bStop(?= hook)`);
const REGISTRATION = new RegExp(
  `["'](${EVENTS.join("|")})["'][\\s\\S]{0,400}?([\\w-]+\\.(?:sh|py|[cm]?[jt]s))\\b`,
  "g",
);

/** Where no declaration led to a script, each runs at the event that it names or that a guide gives it. */
export function findUndeclared(tree: Tree, layout: Layout): Declaration[] {
  // Scripts in a host's own folder may be for the repository's developers.
  const followed = tree.textsRead.filter(({ path }) => SCRIPT.test(path));
  if (tree.only || followed.some(({ path }) => !path.startsWith("."))) return [];
  const scripts = tree.files.filter(
    (path) => SCRIPT.test(path) && !NOT_INSTALLED.test(path) && !(followed[0] && path.startsWith(".")),
  );
  const guides = tree.files
    .filter((path) => scripts[0] && GUIDE.test(path))
    .map((path) => tree.read(path)?.text);
  const registered = [...guides.join("\n").matchAll(REGISTRATION)];
  return scripts.flatMap((path) => {
    const name = posix.basename(path);
    const nearby = /hooks?[^/]*\/?[^/]*$|^(src\/|scripts\/)?[^/]*$/.test(path) ? tree.read(path)?.text : "";
    const text =
      path.includes("hook") || /transcript_path|(Start|Submit) hook/.test(nearby ?? "") ? nearby : "";
    const letters =
      text || /^(session|pre|post)[_-]/.test(name) ? name.replace(/[\W_]/g, "").toLowerCase() : "";
    const event =
      EVENTS.find((each) => letters.includes(each.toLowerCase())) ??
      registered.find((match) => match[2] === name)?.[1] ??
      NAMED_EVENT.exec(text ?? "")?.[0];
    if (!event) return [];
    const [place, at] = [layout.placeOf(path), { file: path, line: 1 }];
    const trace = traceCommand(tree, { at, event, root: place.root }, "exec", [TREE + path]);
    if (trace.printed.texts.length + trace.writes.length === 0 && /Start|Submit/.test(event))
      tree.note(at, `It looks like a ${event} hook, but how it is started was not found.`);
    return { place, hosts: usualHosts, events: [], hooks: [{ at, event, matcher: "", ...trace }] };
  });
}
