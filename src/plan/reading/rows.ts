/** Phases and tasks that are rows of a table. */
import { groupBy } from "../../group-by.ts";
import { type Block, cellsOf, type Span } from "../../markdown/blocks.ts";
import { plainText } from "../../markdown/inline.ts";
import { type Item, itemOf, NONE } from "./item.ts";
import { statusOf } from "./sign.ts";
import { readStatusValue } from "./signs.ts";
import { readTitle } from "./title.ts";
import { hasName } from "./words.ts";

/** Such as `2`, `P1` or `Phase 2`, which leaves the title to the next cell. */
const NUMBER_CELL = /^(?:\S{0,9} ?[\d一二三四五六七八九十]{1,3}(?:\.\d+)?[a-z]?\S{0,2}|[A-Z])$/;

export function tablesIn(blocks: readonly Block[]): Block[][] {
  return groupBy(
    blocks.filter(({ kind }) => kind === "row"),
    ({ group }) => group,
  );
}

export function columnNames(header: Block): string[] {
  return cellsOf(header).map(({ text }) => plainText(text));
}

/** The rows of a table that has a status column, or that `isPlan` says lists phases. */
export function rowItems([header, ...rows]: readonly Block[], isPlan = false): Item[] {
  const names = columnNames(header as Block);
  const table = rows.map(cellsOf);
  const headed = table.filter((cells) => cells[0]?.text);
  const statesStatus = (column: number) =>
    headed.every((cells) => cells[column] && statusOf(readStatusValue(cells[column])));
  const named = names.findLastIndex((name) => hasName(name, "status"));
  const isHeaded = headed.length > 0;
  const statusColumn =
    named >= 0 ? named : names.findIndex((_, column) => isHeaded && column > 0 && statesStatus(column));
  if (statusColumn < 0 && !isPlan) return [];

  const items: Item[] = [];
  for (const [index, block] of rows.entries()) {
    const cells = table[index] as Span[];
    const above = items.at(-1);
    const continues = statusColumn !== 0 && isHeaded && !cells[0]?.text && !cells[statusColumn]?.text;
    const item = above && continues ? undefined : rowItem(block, cells, statusColumn);
    if (item) items.push(item);
    else if (above) items[items.length - 1] = { ...above, end: block.end };
  }
  return items;
}

function rowItem(block: Block, cells: readonly Span[], statusColumn: number): Item | undefined {
  const others = cells.filter((cell, column) => column !== statusColumn && cell.text);
  const titles = others.slice(0, 2).map((cell) => readTitle(cell));
  const [first] = titles;
  const isNumber = first && NUMBER_CELL.test(first.text);
  const chosen = isNumber && titles[1] ? 1 : 0;
  const [title, cell, status] = [titles[chosen], others[chosen], cells[statusColumn]];
  if (!title || !cell) return undefined;
  const number = others[0] as Span;
  const label =
    first?.label ?? (isNumber && /^\d/.test(number.text) ? { series: "", number, span: number } : undefined);
  return itemOf(
    block,
    status ?? cell,
    { ...title, label },
    { signs: status ? readStatusValue(status) : title.signs, echoes: status ? title.signs : NONE },
  );
}
