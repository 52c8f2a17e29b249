// How near the screen a canvas is.

import { within } from "./page.js";

/** Whoever is higher here comes first for a context. */
export const Visibility = { far: 0, near: 1, inView: 2 } as const;
export type Visibility = (typeof Visibility)[keyof typeof Visibility];

/** A context comes back a little before its canvas is in view. */
const NEAR = 200;

export class VisibilityObserver {
  readonly #canvas: HTMLCanvasElement;
  readonly #window: Window;
  readonly #observers: IntersectionObserver[];
  /** Whether it is near and whether it is in view, once the browser has said. */
  readonly #seen: (boolean | undefined)[] = [undefined, undefined];

  constructor(canvas: HTMLCanvasElement, window: Window & typeof globalThis, onChange: (isArriving: boolean) => void) {
    this.#canvas = canvas;
    this.#window = window;
    this.#observers = [NEAR, 0].map((margin, index) => {
      const observer = new window.IntersectionObserver((entries) => {
        const before = this.#seen[index];
        this.#seen[index] = entries.at(-1)?.isIntersecting;
        onChange(before === false && this.#seen[index] === true);
      }, within(margin));
      observer.observe(canvas);
      return observer;
    });
  }

  get visibility(): Visibility {
    const [isNear = this.#isWithin(NEAR), isInView = this.#isWithin(0)] = this.#seen;
    return isInView ? Visibility.inView : isNear ? Visibility.near : Visibility.far;
  }

  #isWithin(margin: number): boolean {
    const { top, bottom, left, right, width } = this.#canvas.getBoundingClientRect();
    const { innerWidth, innerHeight } = this.#window;
    return width > 0 && bottom > -margin && top < innerHeight + margin && right > -margin && left < innerWidth + margin;
  }

  stop(): void {
    for (const observer of this.#observers) observer.disconnect();
  }
}
