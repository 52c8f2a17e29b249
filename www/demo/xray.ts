// Paint shows through the model for as long as any panel points at something that may lie inside it.

import type { Widget } from "raypick";

export class Xray {
  readonly #widget: Widget;
  readonly #reasons = new Set<string>();

  constructor(widget: Widget) {
    this.#widget = widget;
  }

  want(reason: string, isWanted: boolean): void {
    if (isWanted === this.#reasons.has(reason)) return;
    if (!this.#reasons.delete(reason)) this.#reasons.add(reason);
    this.#widget.configure({ xray: this.#reasons.size > 0 });
  }
}
