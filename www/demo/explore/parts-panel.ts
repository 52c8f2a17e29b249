// The part tree, with hide, ghost and isolate.

import type { Scene } from "raypick";
import { button, copyOf, element } from "../dom.js";
import type { Markup } from "../markup.js";
import type { Model } from "../model/model.js";
import { objectsIn, type Part, partsOf } from "../model/part-tree.js";

const GHOST = { opacity: 0.2, pickable: false };
const SOLID = { opacity: 1, pickable: true };
/** An assembly can have too many parts for a page, so rows are made when they are asked for. */
const ROWS_AT_ONCE = 100;
const LEVELS_UNFOLDED = 3;

export class PartsPanel {
  readonly #scene: Scene;
  readonly #markup: Markup;
  readonly #rows = new Map<HTMLElement, readonly number[]>();
  #objects: readonly number[] = [];
  #hidden = new Set<number>();
  #ghosts = new Set<number>();
  #isolation?: { row: HTMLElement; hiddenBefore: Set<number> };

  constructor(scene: Scene, markup: Markup) {
    this.#scene = scene;
    this.#markup = markup;
    button("#show-all").addEventListener("click", () => {
      this.#isolation = undefined;
      this.#apply(new Set(), new Set());
    });
  }

  show(model: Model): void {
    this.#objects = model.objects;
    this.#hidden = new Set(model.objects.filter((id) => !this.#scene.object(id).visible));
    this.#ghosts = new Set();
    this.#isolation = undefined;
    this.#rows.clear();
    const list = element("#parts", HTMLElement);
    list.replaceChildren();
    this.#list(partsOf(this.#scene, model), list, 0);
  }

  #list(parts: readonly Part[], list: HTMLElement, depth: number): void {
    const unfolds = parts.length === 1 && depth < LEVELS_UNFOLDED;
    list.append(...parts.slice(0, ROWS_AT_ONCE).map((part) => this.#rowFor(part, depth, unfolds)));
    const rest = parts.slice(ROWS_AT_ONCE);
    if (rest.length > 0) {
      const more = list.appendChild(document.createElement("li"));
      more.appendChild(document.createElement("button")).textContent = `${rest.length.toLocaleString("en")} more`;
      more.addEventListener("click", () => {
        more.remove();
        this.#list(rest, list, depth);
      });
    }
    this.#refresh();
  }

  #rowFor(part: Part, depth: number, isUnfolded: boolean): HTMLElement {
    const row = copyOf("#part-row");
    const objects = objectsIn(part);
    const control = (selector: string) => element(selector, HTMLElement, row);
    const onClick = (selector: string, act: () => void) => control(selector).addEventListener("click", act);
    this.#rows.set(row, objects);
    row.style.setProperty("--depth", String(depth));
    control(".name").textContent = part.name;

    onClick(".name", () => {
      const whole = objects.map((object) => ({ object }));
      this.#markup.change({ selection: this.#scene.combine(whole, [], "add") });
    });
    onClick(".hide", () => {
      this.#isolation = undefined;
      this.#apply(toggled(this.#hidden, objects), this.#ghosts);
    });
    onClick(".ghost", () => this.#apply(this.#hidden, toggled(this.#ghosts, objects)));
    onClick(".isolate", () => this.#isolate(row, objects));

    const inside = control("ul");
    const unfold = (isOpen: boolean) => {
      control(".fold").setAttribute("aria-expanded", String(isOpen));
      inside.hidden = !isOpen;
      if (isOpen && !inside.hasChildNodes()) this.#list(part.children, inside, depth + 1);
    };
    onClick(".fold", () => unfold(Boolean(inside.hidden)));
    if (part.children.length > 0) unfold(isUnfolded);
    return row;
  }

  /** A second time brings back what was shown before. */
  #isolate(row: HTMLElement, objects: readonly number[]): void {
    const hiddenBefore = this.#isolation?.hiddenBefore ?? this.#hidden;
    this.#isolation = this.#isolation?.row === row ? undefined : { row, hiddenBefore };
    this.#apply(this.#isolation ? toggled(new Set(this.#objects), objects) : hiddenBefore, this.#ghosts);
  }

  #apply(hidden: Set<number>, ghosts: Set<number>): void {
    for (const id of this.#objects) {
      if (hidden.has(id) !== this.#hidden.has(id)) this.#scene.update(id, { visible: !hidden.has(id) });
      if (ghosts.has(id) !== this.#ghosts.has(id)) this.#scene.update(id, ghosts.has(id) ? GHOST : SOLID);
    }
    this.#hidden = hidden;
    this.#ghosts = ghosts;
    this.#refresh();
  }

  #refresh(): void {
    for (const [row, objects] of this.#rows) {
      const press = (selector: string, isPressed: boolean) =>
        element(selector, HTMLElement, row).setAttribute("aria-pressed", String(isPressed));
      press(".hide", holdsAll(this.#hidden, objects));
      press(".ghost", holdsAll(this.#ghosts, objects));
      press(".isolate", row === this.#isolation?.row);
    }
    button("#show-all").disabled = this.#hidden.size + this.#ghosts.size === 0;
  }
}

const holdsAll = (set: ReadonlySet<number>, ids: readonly number[]) => ids.every((id) => set.has(id));

/** Without the ids if it has them all, and otherwise with them. */
function toggled(set: ReadonlySet<number>, ids: readonly number[]): Set<number> {
  if (!holdsAll(set, ids)) return new Set([...set, ...ids]);
  const rest = new Set(set);
  for (const id of ids) rest.delete(id);
  return rest;
}
