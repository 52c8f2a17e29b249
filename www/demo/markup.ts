// What the user has marked on the model, with its history.

import type { TriangleSet, Widget } from "raypick";

export interface Group {
  readonly name: string;
  /** As #rrggbb. */
  readonly color: string;
  readonly set: TriangleSet;
}

interface Marks {
  readonly selection: TriangleSet;
  readonly groups: readonly Group[];
}

const NOTHING: Marks = { selection: [], groups: [] };
const UNDO_STEPS = 50;
const GROUP_ALPHA = "d9";

/** Keeps the widget painted to match, and sends "change". */
export class Markup extends EventTarget {
  readonly #widget: Widget;
  #marks = NOTHING;
  #history: Marks[] = [];

  constructor(widget: Widget) {
    super();
    this.#widget = widget;
    widget.addEventListener("select", ({ detail: { selection } }) => this.change({ selection }));
  }

  get selection(): TriangleSet {
    return this.#marks.selection;
  }

  get groups(): readonly Group[] {
    return this.#marks.groups;
  }

  get canUndo(): boolean {
    return this.#history.length > 0;
  }

  change(change: Partial<Marks>): void {
    const { selection = this.selection, groups = this.groups } = change;
    // A click on nothing with nothing selected is no step to undo.
    if (groups === this.groups && selection.length + this.selection.length === 0) return;
    this.#history = [...this.#history, this.#marks].slice(-UNDO_STEPS);
    this.#show({ selection, groups });
  }

  undo(): void {
    const earlier = this.#history.pop();
    if (earlier) this.#show(earlier);
  }

  reset(): void {
    this.#history = [];
    this.#show(NOTHING);
  }

  #show(marks: Marks): void {
    for (let place = 0; place < Math.max(marks.groups.length, this.groups.length); place++) {
      const group = marks.groups[place];
      if (group === this.groups[place]) continue;
      this.#widget.highlight(`group ${place}`, group?.set ?? null, group && group.color + GROUP_ALPHA);
    }
    this.#widget.selection = marks.selection;
    this.#marks = marks;
    this.dispatchEvent(new Event("change"));
  }
}
