/** Markup that we wrote. Only `html` makes any, and it escapes every string that is put into it. */
class Markup {
  constructor(readonly source: string) {}
}

export type { Markup };

export type Content = Markup | string | number | false | undefined | readonly Content[];

/** Tags a template. Its line breaks and indents are dropped, and `false` and `undefined` draw nothing. */
export function html(template: TemplateStringsArray, ...holes: readonly Content[]): Markup {
  const pieces = template.map((piece, index) => piece.replace(/\n */g, "") + sourceOf(holes[index]));
  return new Markup(pieces.join(""));
}

function sourceOf(content: Content): string {
  if (content === false || content === undefined) return "";
  if (content instanceof Markup) return content.source;
  if (typeof content === "object") return content.map(sourceOf).join("");
  return String(content).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}
