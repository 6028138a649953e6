import { forEachChild, parse, type Redirection, type SyntaxNode } from "unbash";
import type { Step } from "./step.ts";

/** Everything that a script could run, wherever that is nested. Throws if it does not parse. */
export function parseBash(source: string): Step[] {
  return stepsOf(parse(source));
}

function stepsOf(node: SyntaxNode): Step[] {
  switch (node.type) {
    case "Script":
      if (node.errors?.length) throw new SyntaxError(node.errors[0]?.message);
      return within(node);
    case "Command":
      return [
        {
          words: node.name && [node.name.value, ...node.args.map(textOf)],
          settings: node.prefix.flatMap((each) =>
            each.type === "Assignment"
              ? [[each.name, textOf(each).slice(each.name.length + 1)] as const]
              : [],
          ),
          inner: within(node),
          ...redirections(node.redirects),
        },
      ];
    case "Redirected":
      return [{ inner: within(node), ...redirections(node.redirects) }];
    case "Pipeline":
      if (node.commands.length === 1) return within(node);
      return node.commands.map((command, index) => ({
        ...(command.type === "Command" ? stepsOf(command)[0] : { inner: stepsOf(command) }),
        piped: index > 0,
      }));
    case "CommandExpansion":
    case "ArithmeticCommandExpansion":
    case "ProcessSubstitution":
      if (!node.script) throw new SyntaxError("Nested too deeply");
      return [{ inner: within(node) }];
    case "Subshell":
      return [{ inner: within(node) }];
    case "For": {
      const values = node.wordlist?.map((word) => word.value) ?? ["$@"];
      const loop = { name: node.name.value, values, body: stepsOf(node.body) };
      return [{ inner: node.wordlist?.flatMap(stepsOf), loop }];
    }
    case "Function":
      return [{ defines: { name: node.name.value, body: stepsOf(node.body) } }];
    case "AndOr":
      return node.operators.includes("||") ? within(node).map(conditional) : within(node);
    case "If":
    case "Case":
    case "While":
      return within(node).map(conditional);
    case "Statement":
      return node.background ? [{ inner: within(node), background: true }] : within(node);
    case "Coproc":
      return [{ inner: within(node), background: true }];
    default:
      return within(node);
  }
}

function within(node: SyntaxNode): Step[] {
  const steps: Step[] = [];
  forEachChild(node, (child) => steps.push(...stepsOf(child)));
  return steps;
}

const conditional = (step: Step): Step => ({ ...step, conditional: true });

function textOf(word: Extract<SyntaxNode, { type: "Word" | "Assignment" }>): string {
  if (word.type === "Word") return word.value;
  const { name, value, append } = word;
  const text = value.type === "Word" ? value.value : value.elements.map(textOf).join(" ");
  return `${name}=${append ? `$${name} ` : ""}${text}`;
}

function redirections(redirects: readonly Redirection[]): Step {
  const inputs: string[] = [];
  const outputs: { path: string; appends: boolean }[] = [];
  let stdin: string | undefined;
  for (const redirect of redirects) {
    if (redirect.type === "HereDoc") stdin = redirect.body.text;
    else if (redirect.type === "HereString") stdin = redirect.target?.value;
    else if (!redirect.target || /^(\d+|-)$/.test(redirect.target.value)) continue;
    else if (redirect.operator.startsWith("<")) inputs.push(redirect.target.value);
    else outputs.push({ path: redirect.target.value, appends: redirect.operator.endsWith(">>") });
  }
  return { inputs, outputs, stdin };
}
