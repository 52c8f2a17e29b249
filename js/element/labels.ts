// Keeps the element's children that have a `data-position` over their points.

import type { Widget } from "../widget/widget.js";
import { parseVector } from "./settings.js";

const POSITION = "data-position";

export class Labels {
  readonly #host: HTMLElement;
  readonly #changes = new MutationObserver(() => this.update());
  #widget: Widget | undefined;
  #placed = new Set<HTMLElement>();
  /** The last text of each label that was warned of. */
  readonly #refused = new WeakMap<Element, string>();

  constructor(host: HTMLElement) {
    this.#host = host;
  }

  /** Without a widget, every label is hidden. */
  follow(widget: Widget | undefined): void {
    this.#widget = widget;
    if (widget) this.#changes.observe(this.#host, { childList: true, subtree: true, attributeFilter: [POSITION] });
    else this.#changes.disconnect();
    this.update();
  }

  update(): void {
    const labels = [...this.#host.children].filter((child) => child.hasAttribute(POSITION)) as HTMLElement[];
    // All reads before all writes, or each label would cost a layout.
    const spots = labels.map((label) => this.#locate(label));
    const former = this.#placed;
    this.#placed = new Set(labels);
    for (const label of former) {
      if (!label.matches(`${this.#host.localName} > [${POSITION}]`)) position(label, "", "", "");
    }
    labels.forEach((label, at) => {
      const spot = spots[at];
      if (spot?.visible) position(label, "inherit", `${spot.x}px`, `${spot.y}px`);
      else label.style.visibility = "hidden";
    });
  }

  #locate(label: Element): ReturnType<Widget["locate"]> | undefined {
    const text = label.getAttribute(POSITION) as string;
    const point = parseVector(text);
    if (!point && this.#refused.get(label) !== text) {
      this.#refused.set(label, text);
      console.warn(
        `raypick: a label is hidden, since ${POSITION}=${JSON.stringify(text)} is not three numbers without units`,
      );
    }
    try {
      return point && this.#widget?.locate(point);
    } catch {
      // The page has disposed the widget or its scene.
      return undefined;
    }
  }
}

function position(label: HTMLElement, visibility: string, left: string, top: string): void {
  Object.assign(label.style, { visibility, left, top });
  // The style sheet wraps the label to the room on either side.
  label.style.setProperty("--ray-pick-x", left);
}
