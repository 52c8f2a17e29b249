// Gives a widget's core time between frames: all that the page can spare while a gesture waits, and else some while it is idle.

import { leaveIdleTime, yieldToEventLoop } from "../pace.js";

/** Nothing is prepared for a scene whose objects come or go within so many milliseconds. */
const REST = 250;

export interface Worked {
  /** Whether a gesture has yet to be answered. Undefined where there is nothing to do. */
  urgency(): boolean | undefined;
  /** Returns whether to wait for the scene to rest. Undefined if it has failed. */
  work(): boolean | undefined;
}

export class Background {
  readonly #target: HTMLElement;
  readonly #worked: Worked;
  #isRunning = false;
  #isMarkedBusy = false;
  /** Set while it waits for the scene to rest. */
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(target: HTMLElement, worked: Worked) {
    this.#target = target;
    this.#worked = worked;
  }

  async wake(): Promise<void> {
    const first = this.#isRunning ? undefined : this.#worked.urgency();
    if (first === undefined || (!first && this.#timer !== undefined)) return;
    this.#isRunning = true;
    // The task that has woken it has done work of its own.
    await new Promise((resolve) => setTimeout(resolve));
    for (let urgency = this.#worked.urgency(); urgency !== undefined; urgency = this.#worked.urgency()) {
      await (urgency ? yieldToEventLoop() : leaveIdleTime());
      const waits = this.#worked.urgency() === undefined ? undefined : this.#worked.work();
      if (waits) this.#wakeAfterRest();
      if (waits !== false) break;
    }
    this.#isRunning = false;
  }

  #wakeAfterRest(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.wake();
    }, REST);
  }

  /** Tells screen readers and style sheets. A page's own `aria-busy` stays. */
  markBusy(isBusy: boolean): void {
    if (isBusy === this.#isMarkedBusy || (isBusy && this.#target.hasAttribute("aria-busy"))) return;
    this.#isMarkedBusy = isBusy;
    if (isBusy) this.#target.setAttribute("aria-busy", "true");
    else this.#target.removeAttribute("aria-busy");
  }
}
