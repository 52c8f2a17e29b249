// Gives a widget's core time between frames: all that the page can spare while a gesture waits, and else some while it is idle.

import { leaveIdleTime, yieldToEventLoop } from "../pace.js";

export interface Worked {
  /** Whether a gesture has yet to be answered. Undefined where there is nothing to do. */
  urgency(): boolean | undefined;
  /** Returns false if it has failed. */
  work(): boolean;
}

export class Background {
  readonly #target: HTMLElement;
  readonly #worked: Worked;
  #isRunning = false;
  #isMarkedBusy = false;

  constructor(target: HTMLElement, worked: Worked) {
    this.#target = target;
    this.#worked = worked;
  }

  async wake(): Promise<void> {
    if (this.#isRunning || this.#worked.urgency() === undefined) return;
    this.#isRunning = true;
    // The task that has woken it has done work of its own.
    await new Promise((resolve) => setTimeout(resolve));
    for (let urgency = this.#worked.urgency(); urgency !== undefined; urgency = this.#worked.urgency()) {
      await (urgency ? yieldToEventLoop() : leaveIdleTime());
      if (this.#worked.urgency() !== undefined && !this.#worked.work()) break;
    }
    this.#isRunning = false;
  }

  /** Tells screen readers and style sheets. A page's own `aria-busy` stays. */
  markBusy(isBusy: boolean): void {
    if (isBusy === this.#isMarkedBusy || (isBusy && this.#target.hasAttribute("aria-busy"))) return;
    this.#isMarkedBusy = isBusy;
    if (isBusy) this.#target.setAttribute("aria-busy", "true");
    else this.#target.removeAttribute("aria-busy");
  }
}
