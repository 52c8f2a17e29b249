// What the user has marked on the model, with its history.

import type { Hit, TriangleSet, Widget } from "raypick";
import { applyChange, type Group } from "./groups/groups.js";
import type { Feature } from "./inspect/feature.js";
import type { Measurement } from "./inspect/measurement.js";

export interface Click {
  readonly hit: Hit | null;
  /** What the pick took, in milliseconds. */
  readonly time: number;
  /** What the face, edge or body tool took. */
  readonly words?: string;
}

export interface Marks {
  readonly selection: TriangleSet;
  readonly groups: readonly Group[];
  readonly measurements: readonly Measurement[];
  /** The first of the two features of a measurement, until the second is picked. */
  readonly start?: Feature;
  /** The click that led to the selection, so that an undo brings back both. */
  readonly click?: Click;
  /** The name of a selection that was made in a list. */
  readonly title?: string;
}

interface Step {
  readonly before: Marks;
  /** The groups that it left. Other tabs may change them before it is undone. */
  readonly after: readonly Group[];
  readonly gesture?: object;
}

const UNDO_STEPS = 50;
const GROUP_ALPHA = "d9";
const NO_MARKS: Marks = { selection: [], groups: [], measurements: [] };

const areEqual = (a: readonly number[] = [], b: readonly number[] = []) =>
  a.length === b.length && a.every((number, at) => number === b[at]);

const areSame = (a: TriangleSet, b: TriangleSet): boolean =>
  a.length === b.length &&
  a.every(({ object, triangles, edges }, place) => {
    const other = b[place];
    return other?.object === object && areEqual(triangles, other.triangles) && areEqual(edges, other.edges);
  });

/** Keeps the widget painted to match, and sends "change". */
export class Markup extends EventTarget {
  readonly #widget: Widget;
  #marks = NO_MARKS;
  #history: Step[] = [];
  #painted: readonly Group[] = [];
  #aside?: { readonly lastStep?: Step };

  constructor(widget: Widget) {
    super();
    this.#widget = widget;
  }

  get selection(): TriangleSet {
    return this.#marks.selection;
  }

  get groups(): readonly Group[] {
    return this.#marks.groups;
  }

  get measurements(): readonly Measurement[] {
    return this.#marks.measurements;
  }

  get start(): Feature | undefined {
    return this.#marks.start;
  }

  get click(): Click | undefined {
    return this.#marks.click;
  }

  get title(): string | undefined {
    return this.#marks.title;
  }

  get canUndo(): boolean {
    const last = this.#history.at(-1);
    return (last !== undefined && last !== this.#aside?.lastStep) || this.start !== undefined;
  }

  /** Meanwhile groups are not painted, and the steps so far cannot be undone. It begins without a selection. */
  setAside(isAside: boolean): void {
    if (isAside === (this.#aside !== undefined)) return;
    if (isAside) this.change({ selection: [] });
    this.#aside = isAside ? { lastStep: this.#history.at(-1) } : undefined;
    this.#show(this.#marks);
  }

  /**
   * A new selection without a click has none. Only a change to what is painted is a step to undo, and changes in a row
   * with one `gesture`, such as the letters of a name, are one step.
   */
  change(change: Partial<Marks>, gesture?: object): void {
    const marks = { ...this.#marks, ...(change.selection && { click: undefined, title: undefined }), ...change };
    const areListsSame = marks.groups === this.groups && marks.measurements === this.measurements;
    if (!areListsSame || !areSame(marks.selection, this.selection)) {
      const last = this.#history.at(-1);
      const goesOn = gesture && gesture === last?.gesture && last.after === this.groups;
      if (goesOn) this.#history.pop();
      const step = { before: goesOn ? last.before : this.#marks, after: marks.groups, gesture };
      this.#history = [...this.#history, step].slice(-UNDO_STEPS);
    }
    this.#show(marks);
  }

  /** Takes the groups as another tab has changed them. That is no step of this one's. */
  receive(groups: readonly Group[]): void {
    this.#show({ ...this.#marks, groups });
  }

  /** Half a measurement is taken back first. */
  undo(): void {
    if (this.start) {
      this.change({ start: undefined });
      return;
    }
    const step = this.#history.pop();
    if (!step) return;
    const { before, after } = step;
    const groups = before.groups === after ? this.groups : applyChange(after, before.groups, this.groups);
    this.#show({ ...before, groups, start: undefined });
  }

  reset(groups: readonly Group[]): void {
    this.#history = [];
    this.#show({ ...NO_MARKS, selection: [], groups });
  }

  #show(marks: Marks): void {
    const groups = this.#aside ? [] : marks.groups;
    for (let place = 0; place < Math.max(groups.length, this.#painted.length); place++) {
      const [group, painted] = [groups[place], this.#painted[place]];
      if (group?.set === painted?.set && group?.color === painted?.color) continue;
      this.#widget.highlight(`group ${place}`, group?.set ?? null, group && group.color + GROUP_ALPHA);
    }
    this.#painted = groups;
    if (marks.selection !== this.selection) this.#widget.selection = marks.selection;
    this.#marks = marks;
    this.dispatchEvent(new Event("change"));
  }
}
