// Keeps the element's children that have a `data-position` or a `data-surface` over their points.

import { messageOf } from "../errors.js";
import type { Vec3 } from "../types.js";
import type { Widget } from "../widget/widget.js";
import { parseNumbers, parseVector } from "./settings.js";

const [POSITION, SURFACE] = ["data-position", "data-surface"];
const LABEL = `[${POSITION}],[${SURFACE}]`;

export class Labels {
  readonly #host: HTMLElement;
  readonly #changes = new MutationObserver(() => this.update());
  #widget: Widget | undefined;
  #placed = new Set<HTMLElement>();
  /** The last text of each label that was warned of. */
  readonly #refused = new WeakMap<Element, string>();
  /** By object, during one update: a row of `objects()` may have thousands of groups. */
  readonly #visible = new Map<number, boolean>();

  constructor(host: HTMLElement) {
    this.#host = host;
  }

  /** Without a widget, every label is hidden. */
  follow(widget: Widget | undefined): void {
    this.#widget = widget;
    if (widget)
      this.#changes.observe(this.#host, { childList: true, subtree: true, attributeFilter: [POSITION, SURFACE] });
    else this.#changes.disconnect();
    this.update();
  }

  update(): void {
    const labels = [...this.#host.children].filter((child) => child.matches(LABEL)) as HTMLElement[];
    // All reads before all writes, or each label would cost a layout.
    const spots = labels.map((label) => this.#locate(label));
    this.#visible.clear();
    const former = this.#placed;
    this.#placed = new Set(labels);
    for (const label of former) {
      if (!label.matches(`${this.#host.localName} > :is(${LABEL})`)) position(label, "", "", "");
    }
    labels.forEach((label, at) => {
      const spot = spots[at];
      if (spot?.visible) position(label, "inherit", `${spot.x}px`, `${spot.y}px`);
      else label.style.visibility = "hidden";
    });
  }

  #locate(label: Element): ReturnType<Widget["locate"]> | undefined {
    try {
      const point = label.hasAttribute(SURFACE) ? this.#surfacePoint(label) : this.#fixedPoint(label);
      return point && this.#widget?.locate(point);
    } catch (error) {
      // Otherwise the page has disposed the widget or its scene.
      const isNoTriangle = (error as { code?: string }).code === "invalid-argument" && label.hasAttribute(SURFACE);
      return isNoTriangle ? this.#refuse(label, SURFACE, `is on no triangle: ${messageOf(error)}`) : undefined;
    }
  }

  #fixedPoint(label: Element): Vec3 | undefined {
    const point = parseVector(label.getAttribute(POSITION) as string);
    return point ?? this.#refuse(label, POSITION, "is not three numbers without units");
  }

  #surfacePoint(label: Element): Vec3 | undefined {
    const numbers = parseNumbers(label.getAttribute(SURFACE) as string, 5);
    if (!numbers) return this.#refuse(label, SURFACE, "is not an object, a triangle and three weights");
    const [object, triangle, ...barycentric] = numbers as [number, number, ...number[]];
    const scene = this.#widget?.scene;
    if (!scene) return undefined;
    if (!this.#visible.has(object)) this.#visible.set(object, scene.object(object).visible);
    return this.#visible.get(object) ? scene.pointAt({ object, triangle, barycentric }) : undefined;
  }

  #refuse(label: Element, attribute: string, reason: string): undefined {
    const text = `${attribute}=${JSON.stringify(label.getAttribute(attribute))}`;
    if (this.#refused.get(label) !== text) console.warn(`raypick: a label is hidden, since ${text} ${reason}`);
    this.#refused.set(label, text);
  }
}

function position(label: HTMLElement, visibility: string, left: string, top: string): void {
  Object.assign(label.style, { visibility, left, top });
  // The style sheet wraps the label to the room on either side.
  label.style.setProperty("--ray-pick-x", left);
}
