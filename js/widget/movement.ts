// Tells when an element has moved on screen or is clipped differently, for which browsers have no event.

/** A change in the share of the element that is inside its old box. */
const NOTICED = 1e-4;

/** An IntersectionObserver whose root is drawn tight round the element fires when that leaves its place. */
export class MovementWatcher {
  readonly #element: Element;
  readonly #onMove: () => void;
  #observer: IntersectionObserver | undefined;
  #margins = "";

  constructor(element: Element, onMove: () => void) {
    this.#element = element;
    this.#onMove = onMove;
  }

  /** Watches from where the element is now. */
  settle(): void {
    const margins = this.#element.isConnected ? this.#measure() : "";
    if (margins === this.#margins) return;
    this.#margins = margins;
    // The document holds its observers, and would keep an element that has left it from being collected.
    if (margins) this.#observe(1);
    else this.stop();
  }

  stop(): void {
    this.#observer?.disconnect();
  }

  #measure(): string {
    const { scrollingElement, documentElement } = this.#element.ownerDocument;
    const { clientWidth, clientHeight } = scrollingElement ?? documentElement;
    const { top, right, bottom, left } = this.#element.getBoundingClientRect();
    return [top, clientWidth - right, clientHeight - bottom, left].map((gap) => `${-Math.floor(gap)}px`).join(" ");
  }

  /** `share` is less than 1 where an ancestor clips the element. */
  #observe(share: number): void {
    this.stop();
    const root = this.#element.ownerDocument;
    const threshold = [Math.max(share - NOTICED, 0), Math.min(share + NOTICED, 1)];
    const notice = (entries: IntersectionObserverEntry[]) => {
      const found = entries.at(-1)?.intersectionRatio ?? share;
      const isClippedAnew = Math.abs(found - share) >= NOTICED;
      if (isClippedAnew) this.#observe(found);
      if (isClippedAnew || this.#measure() !== this.#margins) this.#onMove();
    };
    const { IntersectionObserver } = root.defaultView ?? window;
    this.#observer = new IntersectionObserver(notice, { root, rootMargin: this.#margins, threshold });
    this.#observer.observe(this.#element);
  }
}
