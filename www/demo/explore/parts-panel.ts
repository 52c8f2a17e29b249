// The part tree. It and the picture follow each other, and its rows hide, ghost and isolate.

import type { Hit, TriangleSet, Widget } from "raypick";
import { button, copyOf, element, input, isTyping, setText } from "../dom.js";
import { formatCount } from "../format.js";
import { currentJob } from "../jobs.js";
import type { Labelling } from "../label/labelling.js";
import type { Markup } from "../markup.js";
import type { Model } from "../model/model.js";
import { type Part, PartTree } from "../model/part-tree.js";
import type { Xray } from "../xray.js";
import { LeafSet } from "./leaf-set.js";
import { PartRows } from "./part-rows.js";
import { VirtualList } from "./virtual-list.js";
import { Visibility } from "./visibility.js";

const POINTED_AT = "#ff8a00e6";
const ACTIONS = ["hide", "ghost", "isolate"] as const;

export class PartsPanel {
  readonly #widget: Widget;
  readonly #markup: Markup;
  readonly #labelling: Labelling;
  readonly #xray: Xray;
  readonly #search = input("#part-search");
  readonly #list: VirtualList<Part>;
  #tree = new PartTree([]);
  #rows = new PartRows(this.#tree);
  #visibility: Visibility;
  #selected = new LeafSet(this.#tree);
  /** The selection that `#selected` is of, and the last one that was made here. */
  #followed?: TriangleSet;
  #made?: TriangleSet;
  /** The row of what the pointer is over in the picture. */
  #hovered?: Part;
  /** The row that was last picked, in the picture or here. */
  #current?: Part;

  constructor(widget: Widget, markup: Markup, labelling: Labelling, xray: Xray) {
    this.#widget = widget;
    this.#markup = markup;
    this.#labelling = labelling;
    this.#xray = xray;
    this.#visibility = new Visibility(widget.scene, labelling, this.#tree, []);
    const list = element("#parts", HTMLElement);
    this.#list = new VirtualList(
      list,
      (part) => this.#rowOf(part),
      (row, part) => this.#fill(row, part),
    );

    markup.addEventListener("change", () => markup.selection !== this.#followed && this.#followSelection());
    widget.addEventListener("hover", ({ detail: { hit } }) => this.#followHover(hit));
    list.addEventListener("pointerleave", () => this.#pointAt(undefined));
    // A list that was not on show could not scroll.
    for (const opener of ["#panels", "#fold"]) {
      element(opener, HTMLElement).addEventListener("click", () =>
        requestAnimationFrame(() => this.#current && this.#list.scrollTo(this.#current)),
      );
    }
    this.#search.addEventListener("input", () => this.#find(this.#search.value));
    this.#search.addEventListener("keydown", ({ key }) => {
      if (key === "Enter" && this.#rows.matches?.size) this.#select([...this.#rows.matches]);
    });
    element("#jobs", HTMLElement).addEventListener("change", () => {
      this.#visibility.cover();
      this.#refresh();
    });
    button("#show-all").addEventListener("click", () => this.#showAll());
    const hide = button("#hide-selected");
    // The second of a double click would bring back all that is hidden.
    hide.addEventListener("click", ({ detail: clicks }) => this.#hideSelected() || clicks > 1 || this.#showAll());
    addEventListener("keydown", (event) => {
      const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || isTyping(event));
      if (event.key === "h" && isPlain) this.#hideSelected();
    });
  }

  show({ tree, infos }: Model): void {
    this.#tree = tree;
    this.#rows = new PartRows(tree);
    this.#visibility = new Visibility(this.#widget.scene, this.#labelling, tree, infos);
    this.#selected = new LeafSet(tree);
    this.#hovered = this.#current = undefined;
    this.#search.placeholder = `Search ${formatCount(tree.leaves.length, "part")}`;
    this.#pointAt(undefined);
    this.#find("");
  }

  #showAll(): void {
    this.#visibility.showAll();
    this.#refresh();
  }

  get #canHide(): boolean {
    return currentJob() === "explore" && this.#selected.size > 0;
  }

  /** False if it cannot. */
  #hideSelected(): boolean {
    if (!this.#canHide) return false;
    this.#visibility.hideAlso(this.#selected);
    this.#markup.change({ selection: [] });
    return true;
  }

  #find(text: string): void {
    this.#search.value = text;
    this.#rows.search(text);
    const { matches } = this.#rows;
    const found = matches?.size
      ? `${matches.size.toLocaleString("en")} found. Enter selects them.`
      : "No part has that name.";
    setText("#parts-summary", matches ? found : "");
    const rows = this.#rows.list();
    this.#list.items = rows;
    if (rows[0]) this.#list.scrollTo(rows[0]);
    this.#refresh();
  }

  #followSelection(): void {
    const { selection, click } = this.#markup;
    this.#followed = selection;
    this.#selected = LeafSet.touchedBy(this.#tree, selection);
    this.#xray.want("selected row", selection === this.#made);
    if (selection !== this.#made) {
      const first = () => this.#tree.leaves.find((leaf) => this.#selected.hasAll(leaf));
      this.#current = undefined;
      this.#reveal((click?.hit && this.#tree.leafAt(click.hit)) || first());
    }
    this.#refresh();
  }

  /** Unfolds down to the largest part that holds this one and is wholly selected. */
  #reveal(leaf: Part | undefined): void {
    let part = leaf;
    if (!part) return;
    while (
      part.parent &&
      this.#selected.hasAll(part.parent) &&
      part.parent.end - part.parent.first < this.#tree.leaves.length
    ) {
      part = part.parent;
    }
    if (!this.#rows.isFound(part)) this.#find("");
    this.#current = part;
    this.#rows.unfoldTo(part);
    this.#list.items = this.#rows.list();
    this.#list.scrollTo(part);
  }

  #followHover(hit: Hit | null): void {
    const leaf = hit ? this.#tree.leafAt(hit) : undefined;
    const row = leaf && this.#rows.rowFor(leaf);
    if (row === this.#hovered) return;
    this.#hovered = row;
    // The pointer crosses other parts on its way to the picked one's row, which must be there when it arrives.
    const inView = row ?? (this.#current && this.#rows.rowFor(this.#current));
    if (inView) this.#list.scrollTo(inView);
    else this.#list.refresh();
  }

  #pointAt(part: Part | undefined): void {
    this.#widget.highlight("row", part ? this.#tree.setOf(part) : null, POINTED_AT);
    this.#xray.want("row under the pointer", part !== undefined);
  }

  #select(parts: readonly Part[], mode: "replace" | "add" | "remove" = "replace"): void {
    const set = parts.flatMap((part) => this.#tree.setOf(part));
    const before = mode === "replace" ? [] : this.#markup.selection;
    this.#made = this.#widget.scene.combine(before, set, mode === "remove" ? mode : "add");
    [this.#current] = parts;
    const title = mode === "replace" && parts.length === 1 ? parts[0]?.name : undefined;
    this.#markup.change({ selection: this.#made, title });
  }

  #rowOf(part: Part): HTMLElement {
    const row = copyOf("#part-row");
    const control = (name: string) => element(`.${name}`, HTMLButtonElement, row);
    row.style.setProperty("--depth", String(part.depth));
    row.ariaLevel = String(part.depth + 1);
    control("name").textContent = control("name").title = part.name;
    control("ghost").hidden = part.piece?.runs !== undefined;

    row.addEventListener("pointerenter", ({ pointerType }) => pointerType !== "touch" && this.#pointAt(part));
    control("name").addEventListener("click", ({ shiftKey, ctrlKey, metaKey }) => {
      const toggle = this.#selected.hasAll(part) ? "remove" : "add";
      this.#select([part], shiftKey || ctrlKey || metaKey ? toggle : "replace");
    });
    control("name").addEventListener("dblclick", () => this.#widget.fit(this.#tree.setOf(part)));
    control("fold").addEventListener("click", () => {
      this.#rows.toggle(part);
      this.#list.items = this.#rows.list();
    });
    for (const action of ACTIONS) {
      control(action).addEventListener("click", () => {
        this.#visibility[action](part);
        // Paint would hide what the action has done.
        this.#pointAt(undefined);
        this.#refresh();
      });
    }
    return row;
  }

  #fill(row: HTMLElement, part: Part): void {
    const set = (name: string, attribute: string, value: boolean | string) =>
      element(`.${name}`, HTMLElement, row).setAttribute(attribute, String(value));
    const state = this.#visibility.stateOf(part);
    for (const action of ACTIONS) set(action, "aria-pressed", state[action]);
    set("name", "aria-pressed", this.#selected.hasAll(part) || (this.#selected.hasSome(part) && "mixed"));
    if (part.children.length > 0) set("fold", "aria-expanded", this.#rows.isUnfolded(part));
    row.classList.toggle("hovered", part === this.#hovered);
    row.classList.toggle("current", part === this.#current);
    row.classList.toggle("aside", this.#rows.matches?.has(part) === false);
  }

  #refresh(): void {
    this.#list.refresh();
    const [{ isAllShown }, hide] = [this.#visibility, button("#hide-selected")];
    button("#show-all").disabled = isAllShown;
    hide.hidden = isAllShown && !this.#canHide;
    hide.textContent = this.#canHide ? "Hide it" : "Bring back";
  }
}
