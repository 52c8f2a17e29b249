// A list that has elements only for the rows in view, since an assembly can have too many parts for a page.

/** Rows beyond each end of the view, so that Tab finds the next. */
const MARGIN = 8;

/** Its styles place each row by `--place`, and make the list `--count` rows high. */
export class VirtualList<Item> {
  readonly #list: HTMLElement;
  readonly #scroller: HTMLElement;
  readonly #make: (item: Item) => HTMLElement;
  readonly #fill: (row: HTMLElement, item: Item) => void;
  #items: readonly Item[] = [];
  #rows = new Map<Item, HTMLElement>();

  /** The list's parent scrolls. */
  constructor(list: HTMLElement, make: (item: Item) => HTMLElement, fill: (row: HTMLElement, item: Item) => void) {
    this.#list = list;
    this.#scroller = list.parentElement as HTMLElement;
    this.#make = make;
    this.#fill = fill;
    this.#scroller.addEventListener("scroll", () => this.refresh());
    new ResizeObserver(() => this.refresh()).observe(this.#scroller);
  }

  get items(): readonly Item[] {
    return this.#items;
  }

  set items(items: readonly Item[]) {
    this.#items = items;
    this.#list.style.setProperty("--count", String(items.length));
    this.refresh();
  }

  /** Brings a row to the middle, unless it is in view. */
  scrollTo(item: Item): void {
    const [top, view] = [this.#items.indexOf(item) * this.#rowHeight, this.#scroller];
    if (top < view.scrollTop || top + this.#rowHeight > view.scrollTop + view.clientHeight) {
      view.scrollTop = top - (view.clientHeight - this.#rowHeight) / 2;
    }
    this.refresh();
  }

  refresh(): void {
    const { scrollTop, clientHeight } = this.#scroller;
    const height = this.#rowHeight || Infinity;
    const first = Math.max(0, Math.floor(scrollTop / height) - MARGIN);
    const shown = this.#items.slice(first, Math.ceil((scrollTop + clientHeight) / height) + MARGIN);
    // Rows that stay are not moved, so that they keep the focus.
    const earlier = this.#rows;
    this.#rows = new Map(shown.map((item) => [item, earlier.get(item) ?? this.#make(item)]));
    for (const [item, row] of earlier) if (!this.#rows.has(item)) row.remove();
    [...this.#rows].forEach(([item, row], at) => {
      if (this.#list.children[at] !== row) this.#list.insertBefore(row, this.#list.children[at] ?? null);
      row.style.setProperty("--place", String(first + at));
      this.#fill(row, item);
    });
  }

  get #rowHeight(): number {
    return this.#list.offsetHeight / this.#items.length;
  }
}
