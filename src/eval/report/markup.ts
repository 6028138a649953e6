// HTML and XML in which every interpolated string is text.

export class Markup {
  constructor(readonly source: string) {}
}

type Content = Markup | string | number | false | undefined | readonly Content[];

/** XML cannot hold these, even as references. */
const UNWRITABLE = /[^\P{Cc}\t\n\r]|[\p{Cs}\uFFFE\uFFFF]/gu;

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (typeof content === "object") return content.map(sourceOf).join("");
  if (content === false || content === undefined) return "";
  return `${content}`
    .replace(UNWRITABLE, "\uFFFD")
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function markup(template: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(template.map((literal, index) => literal + sourceOf(contents[index])).join(""));
}
