import { forEachChild, parse, type SyntaxNode } from "unbash";

/** A command line, flattened: everything that it could run, wherever that is nested. */
export interface Script {
  /** Each simple command's words. An expansion stays as it was typed, so it matches no program's name. */
  readonly commands: string[][];
  readonly assignments: { readonly name: string; readonly value: string }[];
  /** Files that it takes input from, or loops over. */
  readonly inputs: string[];
  readonly outputs: string[];
  background: boolean;
}

const MAX_COMMAND_LENGTH = 256 * 1024;

/** `undefined` when we cannot tell what would run. */
export function readScript(source: string): Script | undefined {
  if (source.length > MAX_COMMAND_LENGTH) return undefined;
  const script: Script = { commands: [], assignments: [], inputs: [], outputs: [], background: false };
  const nodes: SyntaxNode[] = [parse(source)];
  for (let node = nodes.pop(); node; node = nodes.pop()) {
    if (isOpaque(node)) return undefined;
    collect(node, script);
    forEachChild(node, (child) => nodes.push(child));
  }
  return script;
}

function isOpaque(node: SyntaxNode): boolean {
  switch (node.type) {
    case "Script":
      return Boolean(node.errors?.length);
    case "CommandExpansion":
    case "ArithmeticCommandExpansion":
    case "ProcessSubstitution":
      return node.script === undefined;
    default:
      // A function could give a trusted name a new meaning.
      return node.type === "Function" || node.type === "Coproc";
  }
}

/** Nodes arrive last first, so each is put in front. */
function collect(node: SyntaxNode, script: Script): void {
  if (node.type === "Command" && node.name) {
    const args = node.args.map((arg) => (arg.type === "Word" ? arg.value : arg.text));
    script.commands.unshift([node.name.value, ...args]);
  } else if (node.type === "Assignment") {
    script.assignments.push({
      name: node.name,
      value: node.value.type === "Word" ? node.value.value : node.text,
    });
  } else if (node.type === "Redirect" && node.target) {
    (node.operator.startsWith("<") ? script.inputs : script.outputs).push(node.target.value);
  } else if (node.type === "For") {
    for (const word of node.wordlist ?? []) script.inputs.push(word.value);
  } else if (node.type === "Statement" && node.background) {
    script.background = true;
  }
}
