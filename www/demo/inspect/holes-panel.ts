// The hole table. A row selects its holes, which then show through the model.

import type { TriangleSet, Widget } from "raypick";
import { button, chosen, element, followChoice, setText, withText } from "../dom.js";
import { download } from "../files.js";
import { formatCount } from "../format.js";
import type { Markup } from "../markup.js";
import { showFailure } from "../message.js";
import type { Model } from "../model/model.js";
import type { Xray } from "../xray.js";
import { cellsOf, findHoles, type HoleRow, headingsOf, writeHoles } from "./hole-table.js";

export class HolesPanel {
  readonly #widget: Widget;
  readonly #markup: Markup;
  readonly #model: () => Model;
  readonly #table = element("#holes", HTMLTableElement);
  /** The selection that each row's button makes, from its first press on. */
  readonly #selections = new Map<HTMLElement, TriangleSet>();
  #rows: readonly HoleRow[] = [];
  #search?: AbortController;

  constructor(widget: Widget, markup: Markup, xray: Xray, model: () => Model) {
    this.#widget = widget;
    this.#markup = markup;
    this.#model = model;
    followChoice("#panels", () => this.#findIfQuick());
    button("#find-holes").addEventListener("click", () => this.#find());
    button("#save-holes").addEventListener("click", () => {
      download(`${model().name}.holes.csv`, writeHoles(this.#rows, model()));
    });
    markup.addEventListener("change", () => {
      for (const [row, set] of this.#selections) row.setAttribute("aria-pressed", String(set === markup.selection));
      xray.want("holes", [...this.#selections.values()].includes(markup.selection));
    });
  }

  /** For a new model. */
  reset(): void {
    this.#search?.abort();
    this.#search = undefined;
    this.#show([], "This is a scan or a large model, so the search may take a while.");
    this.#findIfQuick();
  }

  #findIfQuick(): void {
    if (!this.#search && chosen("#panels") === "holes" && this.#model().isCad) this.#find();
  }

  async #find(): Promise<void> {
    this.#search = new AbortController();
    this.#show([], "Looking for holes…");
    try {
      const rows = await findHoles(this.#widget.scene, this.#model(), this.#search.signal);
      const count = rows?.reduce((sum, { faces }) => sum + faces.length, 0);
      if (rows)
        this.#show(rows, count ? `${formatCount(count, "hole")}. A row lights its own.` : "It has no round holes.");
    } catch (error) {
      this.#search = undefined;
      this.#show([], "");
      showFailure("Could not find the holes", error);
    }
  }

  #show(rows: readonly HoleRow[], words: string): void {
    this.#rows = rows;
    this.#selections.clear();
    setText("#holes-summary", words);
    button("#find-holes").hidden = this.#search !== undefined;
    button("#save-holes").hidden = this.#table.hidden = rows.length === 0;
    this.#table.replaceChildren();
    const headings = headingsOf(this.#model()).slice(1);
    this.#table
      .createTHead()
      .insertRow()
      .append(...headings.map((text) => withText("th", text)));
    const body = this.#table.createTBody();
    rows.forEach((row, place) => {
      if (this.#model().objects.length > 1 && row.part !== rows[place - 1]?.part) {
        body.insertRow().append(Object.assign(withText("th", row.part), { colSpan: headings.length }));
      }
      this.#fill(body.insertRow(), row);
    });
  }

  #fill(line: HTMLTableRowElement, row: HoleRow): void {
    const control = withText("button", row.diameter);
    control.setAttribute("aria-pressed", "false");
    line.insertCell().append(control);
    for (const text of cellsOf(row).slice(2)) line.insertCell().textContent = text;
    line.addEventListener("click", () => {
      const set = this.#selections.get(control) ?? this.#widget.scene.combine(row.faces.flat(), [], "add");
      this.#selections.set(control, set);
      this.#markup.change({ selection: set === this.#markup.selection ? [] : set });
    });
  }
}
