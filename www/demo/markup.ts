// What the user has marked on the model, with its history.

import type { Face, Hit, TriangleSet, Widget } from "raypick";

export interface Group {
  readonly name: string;
  /** As #rrggbb. */
  readonly color: string;
  readonly set: TriangleSet;
}

export interface Click {
  readonly hit: Hit | null;
  /** What the pick took, in milliseconds. */
  readonly time: number;
  /** With the face tool, and the face that was clicked before it. */
  readonly face?: Face;
  readonly lastFace?: Face;
}

export interface Marks {
  readonly selection: TriangleSet;
  readonly groups: readonly Group[];
  /** The click that led to the selection, so that an undo brings back both. */
  readonly click?: Click;
}

const UNDO_STEPS = 50;
const GROUP_ALPHA = "d9";

const areSame = (a: TriangleSet, b: TriangleSet): boolean =>
  a.length === b.length &&
  a.every(({ object, triangles }, place) => {
    const other = b[place];
    if (other?.object !== object || other.triangles.length !== triangles.length) return false;
    return triangles.every((triangle, at) => triangle === other.triangles[at]);
  });

/** Keeps the widget painted to match, and sends "change". */
export class Markup extends EventTarget {
  readonly #widget: Widget;
  #marks: Marks = { selection: [], groups: [] };
  #history: Marks[] = [];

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

  get click(): Click | undefined {
    return this.#marks.click;
  }

  get canUndo(): boolean {
    return this.#history.length > 0;
  }

  /** A new selection without a click has none. Only a change to what is painted is a step to undo. */
  change(change: Partial<Marks>): void {
    const marks = { ...this.#marks, ...(change.selection && { click: undefined }), ...change };
    if (marks.groups !== this.groups || !areSame(marks.selection, this.selection)) {
      this.#history = [...this.#history, this.#marks].slice(-UNDO_STEPS);
    }
    this.#show(marks);
  }

  undo(): void {
    const earlier = this.#history.pop();
    if (earlier) this.#show(earlier);
  }

  reset(groups: readonly Group[]): void {
    this.#history = [];
    this.#show({ selection: [], groups });
  }

  #show(marks: Marks): void {
    for (let place = 0; place < Math.max(marks.groups.length, this.groups.length); place++) {
      const group = marks.groups[place];
      if (group === this.groups[place]) continue;
      this.#widget.highlight(`group ${place}`, group?.set ?? null, group && group.color + GROUP_ALPHA);
    }
    if (marks.selection !== this.selection) this.#widget.selection = marks.selection;
    this.#marks = marks;
    this.dispatchEvent(new Event("change"));
  }
}
