import { type Content, html, type Markup } from "../../html.ts";
import { textKey } from "./parts.ts";

/** The address says which plan is on show, and which part of each of its long lists. */
export type Query = URLSearchParams;

const ROWS_A_PAGE = 10;

/** A whole number from the address, brought within its bounds. */
export function numberIn(query: Query, list: string, least: number, most: number): number {
  return Math.max(least, Math.min(most, Math.trunc(Number(query.get(list))) || least));
}

/** A link to this page with another part of one list. A list's name is also its section's id. */
export function linkTo(query: Query, list: string, part: number, label: string): Markup {
  const changed = new URLSearchParams(query);
  changed.set(list, String(part));
  return html`<a href="?${changed.toString()}#${list}" data-key="${label}">${label}</a>`;
}

/** Draws one page of a list, with links to the others. */
export function paged<T>(
  query: Query,
  list: string,
  items: readonly T[],
  size: number,
  draw: (page: readonly T[]) => Content,
): Content {
  const pages = Math.ceil(items.length / size);
  const page = numberIn(query, list, 1, pages);
  const link = (to: number, label: string) => linkTo(query, list, to, label);
  const pager = (key: string) => html`<p class="pager" data-key="${key}">
    <span>Page ${page} of ${pages}</span>
    ${page > 1 && [link(1, "First"), link(page - 1, "Previous")]}
    ${page < pages && [link(page + 1, "Next"), link(pages, "Last")]}
  </p>`;
  const shown = items.slice((page - 1) * size, page * size);
  return [
    pages > 1 && pager("above"),
    draw(shown),
    pages > 1 && shown.length > ROWS_A_PAGE && pager("below"),
  ];
}

/** A paged list with one row for each item. */
export function rows<T>(
  query: Query,
  list: string,
  items: readonly T[],
  draw: (item: T) => Content,
): Content {
  return paged(
    query,
    list,
    items,
    ROWS_A_PAGE,
    (page) => html`<ul class="rows">${page.map((item) => row(html`${draw(item)}`))}</ul>`,
  );
}

function row(content: Markup): Markup {
  return html`<li data-key="${textKey(content.source)}">${content}</li>`;
}
