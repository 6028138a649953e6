import type { SyntaxNode } from "@lezer/common";
import { parser } from "@lezer/javascript";

import {
  assign,
  block,
  childrenOf,
  declare,
  EMPTY,
  type Entry,
  type Expr,
  interpolated,
  lambda,
  member,
  name,
  type Param,
  type Program,
  perhaps,
  program,
  split,
  text,
  UNREAD,
} from "./syntax.ts";

const typescript = parser.configure({ dialect: "ts" });

/** Reduces JavaScript or TypeScript. Exports of either module system end up on `exports`. */
export function reduceJavaScript(source: string, path = ""): Program {
  return program(
    path.endsWith("ts") ? typescript : parser,
    source,
    new Reducer(source).reduce,
    isMisreadObject,
  );
}

/** The parser takes a long `{ a, b, c }` for a pattern, and then reports that its `=` is missing. */
const isMisreadObject = (node: SyntaxNode) => node.type.isError && node.prevSibling?.name === "ObjectPattern";

type Node = SyntaxNode | null | undefined;

class Reducer {
  constructor(private readonly source: string) {}

  reduce = (node: Node): Expr => {
    if (!node) return EMPTY;
    const children = childrenOf(node);
    const [first, second, third] = children;
    switch (node.name) {
      case "Script":
      case "Block": {
        const isHoisted = (child: SyntaxNode) =>
          Number(
            child.name === "FunctionDeclaration" ||
              (!!child.getChild("FunctionDeclaration") && child.name === "ExportDeclaration"),
          );
        return block(children.sort((a, b) => isHoisted(b) - isHoisted(a)).map(this.reduce));
      }
      case "VariableName":
      case "VariableDefinition":
      case "this":
        return this.#text(node) === "undefined" ? EMPTY : name(this.#text(node));
      case "null":
        return EMPTY;
      case "Number":
        return text(this.#text(node));
      case "String":
      case "TemplateString":
        return interpolated(
          this.source,
          [node.from + 1, node.to - 1],
          node.getChildren("Interpolation"),
          (hole) => this.reduce(childrenOf(hole)[1]),
        );
      case "ImportMeta":
        return name("import.meta");
      case "ExpressionStatement":
        return this.reduce(first);
      case "ParenthesizedExpression":
      case "AwaitExpression":
        return this.reduce(second);
      case "SequenceExpression":
        return first?.name === "Number" ? this.reduce(third) : block(children.map(this.reduce));
      case "ArrayExpression":
      case "ArrayPattern":
        return { is: "list", parts: this.#items(node) };
      case "ObjectExpression":
      case "ObjectPattern":
        return { is: "record", entries: split(children).map(([each]) => this.#entry(each)) };
      case "MemberExpression": {
        const key = children.findLast((child) => child.name !== "]");
        const isNamed = key?.name.endsWith("PropertyName");
        return {
          is: "member",
          of: this.reduce(first),
          key: isNamed ? text(this.#text(key)) : this.reduce(key),
        };
      }
      case "CallExpression":
      case "NewExpression": {
        const callee = this.reduce(node.name === "NewExpression" ? second : first);
        const args = this.#items(node.getChild("ArgList"));
        if (callee.is === "name" && /^_*require$/.test(callee.name)) return this.#import(node, args[0]);
        return { is: "call", callee, args, named: [], offset: node.from };
      }
      case "DynamicImport":
        return this.#import(node, this.reduce(third));
      case "BinaryExpression":
        return this.#binary(node, first, this.#text(second), third);
      case "PostfixExpression":
        return this.#text(second) === "!" ? this.reduce(first) : UNREAD;
      case "ConditionalExpression":
        return {
          is: "branch",
          test: this.reduce(first),
          yes: this.reduce(third),
          no: this.reduce(children[4]),
        };
      case "AssignmentExpression": {
        if (node.lastChild && isMisreadObject(node.lastChild)) return this.reduce(first);
        const [target, value] = [this.reduce(first), this.reduce(third)];
        return assign(target, this.#text(second) === "+=" ? { is: "concat", parts: [target, value] } : value);
      }
      case "VariableDeclaration":
        return block(
          this.#params(children.slice(1)).map(({ target, fallback }) => declare(target, fallback ?? EMPTY)),
        );
      case "ArrowFunction":
      case "FunctionExpression":
        return this.#function(node);
      case "FunctionDeclaration":
        return declare(this.reduce(node.getChild("VariableDefinition")), this.#function(node));
      case "ClassDeclaration": {
        const members = childrenOf(node.getChild("ClassBody")).filter((child) =>
          child.name.endsWith("Declaration"),
        );
        const entries = members.map((each) => this.#entry(each));
        return declare(this.reduce(node.getChild("VariableDefinition")), { is: "class", entries });
      }
      case "ReturnStatement":
        return { is: "return", of: second?.name === ";" ? EMPTY : this.reduce(second) };
      case "IfStatement":
        return {
          is: "branch",
          test: this.reduce(second),
          yes: this.reduce(third),
          no: this.reduce(children[4]),
        };
      case "SwitchStatement":
        return this.#switch(this.reduce(second), childrenOf(third));
      case "ForOfSpec": {
        const of = children.findIndex((child) => child.name === "of");
        return declare(this.reduce(children[of - 1]), { is: "element", of: this.reduce(children[of + 1]) });
      }
      case "ForStatement":
      case "WhileStatement":
      case "DoStatement":
      case "TryStatement":
        return perhaps(block(children.map(this.reduce)));
      case "ImportDeclaration":
        return second?.name === "type" ? EMPTY : this.#importDeclaration(node);
      case "ExportDeclaration":
        return second?.name === "type" ? EMPTY : this.#exportDeclaration(node, second, third);
      default:
        return children.length === 0 || node.name.startsWith("Type")
          ? UNREAD
          : { is: "effects", parts: children.map(this.reduce) };
    }
  };

  #text(node: Node): string {
    return node ? this.source.slice(node.from, node.to) : "";
  }

  #items(node: Node): Expr[] {
    const items: Expr[] = [];
    let position = 0;
    for (const child of childrenOf(node).slice(1, -1)) {
      if (child.name === ",") items[position++] ??= EMPTY;
      else if (child.name !== "Spread")
        items[position] ??=
          child.prevSibling?.name === "Spread"
            ? { is: "spread", of: this.reduce(child) }
            : this.reduce(child);
    }
    return items;
  }

  #params(nodes: readonly SyntaxNode[]): Param[] {
    return split(nodes).map((run) => {
      const target = this.reduce(run.find((node) => /^VariableDefinition$|Pattern$/.test(node.name)));
      return {
        target: run[0]?.name === "Spread" ? { is: "spread", of: target } : target,
        fallback: run.at(-2)?.name === "Equals" ? this.reduce(run.at(-1)) : undefined,
      };
    });
  }

  #function(node: SyntaxNode): Expr {
    const body = node.lastChild;
    return lambda(this.#params(childrenOf(node.getChild("ParamList"))), () =>
      body?.name === "Block" ? this.reduce(body) : { is: "return", of: this.reduce(body) },
    );
  }

  /** A property of an object or of a pattern, or a member of a class. */
  #entry(node: Node): Entry {
    const children = childrenOf(node);
    if (!node || children[0]?.name === "Spread") return [undefined, this.reduce(children[1])];
    const keyNode = children.find((child) => /Definition$|Name$|^String$/.test(child.name));
    const key = this.#text(keyNode).replace(/^["']|["']$/g, "");
    if (node.getChild("ParamList")) return [key, this.#function(node)];
    const mark = children.findIndex(
      (child) => child.name === (node.name === "PropertyDeclaration" ? "Equals" : ":"),
    );
    return [key, mark < 0 ? name(key) : this.reduce(children[mark + 1])];
  }

  #binary(node: SyntaxNode, leftNode: Node, operator: string, rightNode: Node): Expr {
    if (operator === "as" || operator === "satisfies") return this.reduce(leftNode);
    const negated = operator.startsWith("!");
    // The test for being the main script is put in Python's terms.
    if (/^require\.main [=!]==? module$/.test(this.#text(node))) {
      return { is: "equals", left: name("__name__"), right: text("__main__"), negated };
    }
    const [left, right] = [this.reduce(leftNode), this.reduce(rightNode)];
    if (/^[=!]==?$/.test(operator)) return { is: "equals", left, right, negated };
    if (operator === "&&") return { is: "branch", test: left, yes: right, no: EMPTY };
    if (operator === "||" || operator === "??") return { is: "either", parts: [left, right] };
    return { is: operator === "+" ? "concat" : "effects", parts: [left, right] };
  }

  #switch(subject: Expr, nodes: readonly SyntaxNode[]): Expr {
    const cases: { labels: Expr[]; steps: Expr[] }[] = [];
    for (const node of nodes.slice(1)) {
      if (!node.name.endsWith("Label")) cases.at(-1)?.steps.push(this.reduce(node));
      else {
        if (cases.at(-1)?.steps.length !== 0) cases.push({ labels: [], steps: [] });
        cases.at(-1)?.labels.push(node.name === "CaseLabel" ? this.reduce(childrenOf(node)[1]) : UNREAD);
      }
    }
    return block(
      cases.map(({ labels, steps }) => ({
        is: "branch",
        test: { is: "equals", left: subject, right: { is: "either", parts: labels }, negated: false },
        yes: block(steps),
        no: EMPTY,
      })),
    );
  }

  #import(node: SyntaxNode, module = this.reduce(node.getChild("String"))): Expr {
    return { is: "import", module, offset: node.from };
  }

  /** The pairs of names in `{ a, b as c }`. */
  #aliases(group: Node): [string, string][] {
    const runs = split(childrenOf(group)).filter(([first]) => first?.name !== "type");
    return runs.map((run) => [this.#text(run[0]), this.#text(run.at(-1))]);
  }

  #importDeclaration(node: SyntaxNode): Expr {
    const module = this.#import(node);
    return block([
      module,
      ...node
        .getChildren("VariableDefinition")
        .map((each) =>
          declare(this.reduce(each), { is: "either", parts: [module, member(module, "default")] }),
        ),
      ...this.#aliases(node.getChild("ImportGroup")).map(([from, to]) =>
        declare(name(to), member(module, from)),
      ),
    ]);
  }

  #exportDeclaration(node: SyntaxNode, second: Node, third: Node): Expr {
    const exported = (key: string, value: Expr) => assign(member(name("exports"), key), value);
    if (second?.name === "default") return exported("default", this.reduce(third));
    if (second?.name === "Star") return assign(member(name("module"), "exports"), this.#import(node));
    if (second?.name === "ExportGroup") {
      const find = (key: string) => (node.getChild("String") ? member(this.#import(node), key) : name(key));
      return block(this.#aliases(second).map(([from, to]) => exported(to, find(from))));
    }
    const names = second?.getChildren("VariableDefinition").map((each) => this.#text(each)) ?? [];
    return block([this.reduce(second), ...names.map((each) => exported(each, name(each)))]);
  }
}
