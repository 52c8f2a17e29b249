// `Scene.labels`.

import * as args from "./arguments.js";
import * as check from "./check.js";
import { parseColor } from "./colors.js";
import * as names from "./names.js";
import { readSet } from "./results.js";
import type { Store } from "./store.js";
import type { LabelStyle, Labels, Seed, TriangleSet, TriangleSetInput } from "./types.js";
import type { SceneCore } from "./wasm/core.js";

/** @internal */
export class SceneLabels extends EventTarget implements Labels {
  readonly #store: Store;

  constructor(store: Store) {
    super();
    this.#store = store;
  }

  define(label: number, style: LabelStyle): void {
    this.#store.requireLive();
    const number = args.label(label, "label");
    const { color, visible, locked } = names.labelStyle(check.fields(style, "style"), "style");
    const change = {
      color: check.optional(color, "color", parseColor),
      visible: check.optional(visible, "visible", check.flag),
      locked: check.optional(locked, "locked", check.flag),
    };
    this.#store.change((core) => core.define_label(number, change));
  }

  assign(set: TriangleSetInput, label: number): void {
    this.#store.requireLive();
    const [given, number] = [args.triangleSet(set, "set"), args.label(label, "label")];
    this.#edit((core) => core.assign_labels(given, number));
  }

  at(seed: Seed): number {
    this.#store.requireLive();
    const on = args.seed(seed, "seed");
    return this.#store.ask((core) => core.label_at(...on));
  }

  get(label: number): TriangleSet {
    this.#store.requireLive();
    const number = args.label(label, "label");
    return readSet(this.#store.ask((core) => core.labelled(number)));
  }

  counts(): { label: number; triangles: number }[] {
    const used: { label: number; triangles: number }[] = [];
    this.#store
      .ask((core) => core.label_counts())
      .forEach((triangles, label) => {
        if (label && triangles) used.push({ label, triangles });
      });
    return used;
  }

  array(object: number): Uint16Array {
    this.#store.requireLive();
    const id = check.index(object, "object");
    const labels = check.allocate(Uint16Array, this.#store.ask((core) => core.object(id)).triangles[0] as number);
    this.#store.ask((core) => core.copy_labels(id, labels));
    return labels;
  }

  setArray(object: number, labels: ArrayLike<number>): void {
    this.#store.requireLive();
    const [id, given] = [check.index(object, "object"), check.list(labels, "labels")];
    const copy = check.allocate(Uint16Array, given.length);
    for (let at = 0; at < copy.length; at++) {
      const value = given[at];
      copy[at] = args.isLabel(value) ? value : args.label(value, `labels[${at}]`);
    }
    this.#edit((core) => core.replace_labels(id, check.bytesOf(copy)));
  }

  undo(): boolean {
    return this.#edit((core) => core.travel_labels(true));
  }

  redo(): boolean {
    return this.#edit((core) => core.travel_labels(false));
  }

  clearHistory(): void {
    this.#store.ask((core) => core.clear_label_history());
  }

  /** `edit` returns false where it had nothing to do. */
  #edit(edit: (core: SceneCore) => unknown): boolean {
    return this.#store.change(edit) !== false && this.dispatchEvent(new Event("change"));
  }
}
