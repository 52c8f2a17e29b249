// The model's labels: their names and looks, the one that the tools give, and their history.

import type { Scene, TriangleSetInput } from "raypick";
import type { Model } from "../model/model.js";
import type { Piece } from "../model/part-tree.js";
import { labelColor } from "../palette.js";
import { Cover } from "./cover.js";

export const LAST_LABEL = 65_535;

export interface LabelStyle {
  readonly name: string;
  /** As #rrggbb. Label 0 keeps the model's own. */
  readonly color: string;
  readonly visible: boolean;
  readonly locked: boolean;
}

export interface LabelWork {
  /** One for each triangle of the model, object after object. */
  readonly values: Uint16Array;
  /** Of the labels that were added or edited. The others have a default. */
  readonly styles: ReadonlyMap<number, LabelStyle>;
}

export const defaultStyle = (label: number): LabelStyle => ({
  name: label === 0 ? "No label" : `Label ${label}`,
  color: labelColor(label),
  visible: true,
  locked: false,
});

export const isSameStyle = (a?: LabelStyle, b?: LabelStyle): boolean =>
  a?.name === b?.name && a?.color === b?.color && a?.visible === b?.visible && a?.locked === b?.locked;

export function areSameValues(a: Uint16Array, b: Uint16Array): boolean {
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return a.length === b.length;
}

export const isSameWork = (a: LabelWork, b: LabelWork): boolean =>
  a.styles.size === b.styles.size &&
  [...a.styles].every(([label, style]) => isSameStyle(style, b.styles.get(label))) &&
  areSameValues(a.values, b.values);

export const noWork = (model: Model): LabelWork => ({
  values: new Uint16Array(model.total),
  styles: new Map(),
});

/** Sends "change" for anything that a panel shows, and "edit" too where there is something new to keep. */
export class Labelling extends EventTarget {
  readonly #scene: Scene;
  readonly #model: () => Model;
  #styles = new Map<number, LabelStyle>();
  /** What the scene has been told. */
  readonly #defined = new Map<number, LabelStyle>();
  #counts = new Map<number, number>();
  #current = 1;
  /** At most so many steps each way: the scene drops the oldest when its history is full. */
  #steps = { undo: 0, redo: 0 };
  #isStepping = false;
  #cover?: Cover;

  constructor(scene: Scene, model: () => Model) {
    super();
    this.#scene = scene;
    this.#model = model;
    scene.labels.addEventListener("change", () => {
      if (this.#isStepping) return;
      this.#steps = { undo: this.#steps.undo + 1, redo: 0 };
      this.#refresh("edit");
    });
  }

  /** What the tools assign. 0 erases. */
  get current(): number {
    return this.#current;
  }

  /** Ascending, from 0. */
  get listed(): number[] {
    return [...new Set([0, this.#current, ...this.#styles.keys(), ...this.#counts.keys()])].sort((a, b) => a - b);
  }

  get isEmpty(): boolean {
    return this.#styles.size + this.#counts.size === 0;
  }

  /** A copy. */
  get work(): LabelWork {
    const { values } = noWork(this.#model());
    for (const [object, part] of this.#partsOf(values))
      part.set(this.#cover?.beneath.get(object) ?? this.#scene.labels.array(object));
    return { values, styles: new Map(this.#styles) };
  }

  styleOf(label: number): LabelStyle {
    return this.#styles.get(label) ?? defaultStyle(label);
  }

  countOf(label: number): number {
    return this.#counts.get(label) ?? 0;
  }

  choose(label: number): void {
    this.#current = label;
    this.#refresh();
  }

  restyle(label: number, change: Partial<LabelStyle>): void {
    this.#styles.set(label, { ...this.styleOf(label), ...change });
    this.#refresh("edit");
  }

  /** Takes it off its triangles, as one step. */
  clear(label: number): void {
    this.#scene.labels.assign(this.#scene.labels.get(label), 0);
  }

  /** Takes an unused label off the list. */
  remove(label: number): void {
    this.#styles.delete(label);
    if (label === this.#current) this.#current = this.listed.find((other) => other > 0 && other !== label) ?? 0;
    this.#refresh("edit");
  }

  can(way: "undo" | "redo"): boolean {
    return this.#steps[way] > 0;
  }

  step(way: "undo" | "redo"): void {
    this.#isStepping = true;
    const isDone = this.#scene.labels[way]();
    this.#isStepping = false;
    this.#steps[way] = isDone ? this.#steps[way] - 1 : 0;
    if (isDone) this.#steps[way === "undo" ? "redo" : "undo"]++;
    this.#refresh("edit");
  }

  /** Replaces everything, as one step for each object that changes. */
  replace({ values, styles }: LabelWork): void {
    const pieces = this.#cover?.pieces ?? [];
    this.hide([]);
    this.#styles = new Map(styles);
    const { labels } = this.#scene;
    this.#isStepping = true;
    try {
      for (const [object, part] of this.#partsOf(values)) {
        if (areSameValues(part, labels.array(object))) continue;
        labels.setArray(object, part);
        this.#steps = { undo: this.#steps.undo + 1, redo: 0 };
      }
    } finally {
      this.#isStepping = false;
    }
    this.#refresh("edit");
    this.hide(pieces);
  }

  /** Hides these pieces of objects, and no others. Not while the tools label. */
  hide(pieces: readonly Piece[]): void {
    if (!this.#cover && pieces.length === 0) return;
    const taken = new Set(this.listed);
    let free = LAST_LABEL;
    while (free > 0 && taken.has(free)) free--;
    this.#isStepping = true;
    try {
      this.#cover?.lift();
      this.#cover = pieces.length > 0 && free > 0 ? new Cover(this.#scene.labels, pieces, free) : undefined;
      this.#cover?.lay();
    } finally {
      this.#isStepping = false;
    }
    this.#steps.redo = 0;
    this.#refresh();
  }

  /** What no label hides. Undefined where that is everything. */
  shown(): TriangleSetInput | undefined {
    const { listed } = this;
    const visible = listed.filter((label) => this.styleOf(label).visible);
    if (!this.#cover && visible.length === listed.length) return undefined;
    return visible.flatMap((label) => this.#scene.labels.get(label));
  }

  clearHistory(): void {
    this.#scene.labels.clearHistory();
    this.#steps = { undo: 0, redo: 0 };
    this.#refresh();
  }

  /** For a new model. */
  reset(): void {
    this.#styles.clear();
    this.#current = 1;
    this.#cover = undefined;
    this.clearHistory();
  }

  *#partsOf(values: Uint16Array): Generator<[object: number, part: Uint16Array]> {
    const { objects, triangles } = this.#model();
    let start = 0;
    for (const [place, count] of triangles.entries()) {
      yield [objects[place] as number, values.subarray(start, start + count)];
      start += count;
    }
  }

  #refresh(also?: "edit"): void {
    const { labels } = this.#scene;
    if (!this.#cover) this.#counts = new Map(labels.counts().map(({ label, triangles }) => [label, triangles]));
    const covering = this.#cover?.label;
    for (const label of new Set([...this.listed, ...this.#defined.keys(), covering ?? 0])) {
      const style = { ...this.styleOf(label), ...(label === covering && { visible: false }) };
      if (isSameStyle(style, this.#defined.get(label))) continue;
      const { color, visible, locked } = style;
      labels.define(label, { visible, locked, ...(label > 0 && { color }) });
      this.#defined.set(label, style);
    }
    this.dispatchEvent(new Event("change"));
    if (also) this.dispatchEvent(new Event(also));
  }
}
