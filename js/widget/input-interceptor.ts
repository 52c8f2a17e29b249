// Hears a host canvas's input before its own listeners do, and keeps a tool's drag from them.
//
// A press with the box, lasso or brush is held back until it is known what it is. If it ends as a click, or a second
// finger joins it, the host is given a copy of it then, and all that follows as it comes.

import type { PressRecord } from "../wasm/core.js";

/** What hosts listen to besides pointer events. */
const MOUSE_AND_TOUCH = ["mousemove", "mouseup", "click", "touchstart", "touchmove", "touchend", "touchcancel"];
const PRESS = /^(pointerdown|mousedown|touchstart)$/;
const DRAG = /^((pointer|mouse|touch)(down|start|move|up|end|cancel)|wheel)$/;
/** These come after the `pointerup` that ends a drag. */
const TRAILING = /^(mouseup|touchend|touchcancel|click)$/;
/** Controls on an ancestor capture the pointer, and the canvas then hears no more of it. */
const FOLLOWED = ["pointermove", "pointerup", "pointercancel"];

export interface InputConsumer extends EventListenerObject {
  press(): PressRecord | undefined;
}

export class InputInterceptor {
  readonly #host: HTMLCanvasElement;
  readonly #types: readonly string[];
  readonly #consumer: InputConsumer;
  #press: PressRecord | undefined;
  /** The events that began the press. */
  #held: Event[] = [];
  #latestMove: PointerEvent | undefined;
  #hasDragged = false;
  #isReplaying = false;
  #isClosed = false;

  /** The consumer is handed the events of these types. */
  constructor(host: HTMLCanvasElement, types: readonly string[], consumer: InputConsumer) {
    this.#host = host;
    this.#types = types;
    this.#consumer = consumer;
    for (const type of types) host.addEventListener(type, this, { capture: true, passive: false });
    for (const type of MOUSE_AND_TOUCH) host.addEventListener(type, this, { capture: true, passive: true });
  }

  close(): void {
    this.#isClosed = true;
    for (const type of [...this.#types, ...MOUSE_AND_TOUCH]) this.#host.removeEventListener(type, this, true);
    this.#followElsewhere(false);
  }

  handleEvent(event: Event): void {
    const isElsewhere = event.currentTarget !== this.#host;
    if (this.#isReplaying || (isElsewhere && event.composedPath().includes(this.#host))) return;
    const before = this.#press;
    if (this.#types.includes(event.type)) {
      this.#consumer.handleEvent(event);
      this.#press = this.#consumer.press();
      this.#followElsewhere(!this.#isClosed && this.#press !== undefined && this.#press.claimed === undefined);
    }
    if (!isElsewhere && this.#withholds(event, before)) event.stopImmediatePropagation();
  }

  #withholds(event: Event, before: PressRecord | undefined): boolean {
    const [{ type, pointerId }, claimed] = [event as PointerEvent, this.#press?.claimed];
    if (type === "pointerdown") this.#hasDragged = false;
    if (claimed !== undefined) {
      const isOwn = !type.startsWith("pointer") || pointerId === claimed;
      if (isOwn && type === "pointerdown") [this.#held, this.#latestMove] = [[], undefined];
      if (isOwn && type === "pointermove") this.#latestMove = event as PointerEvent;
      if (isOwn && PRESS.test(type)) this.#held.push(event);
      // The host may have seen a palm come down before the pen did, and must see it go.
      return DRAG.test(type) && (isOwn || !/up|cancel/.test(type));
    }
    if (before?.claimed !== undefined) {
      const isJoined = type === "pointerdown" && !(event as PointerEvent).isPrimary;
      if (isJoined || (type === "pointerup" && !before.is_drag)) this.#replay();
      else this.#hasDragged = type !== "pointerdown";
      this.#held = [];
      return this.#hasDragged && DRAG.test(type);
    }
    const isTrailing = this.#hasDragged && TRAILING.test(type);
    if (type === "click") this.#hasDragged = false;
    return isTrailing;
  }

  /** The pointer comes down where it is by now, or the host's camera would jump. */
  #replay(): void {
    this.#isReplaying = true;
    for (const event of this.#held) {
      const fields: Record<string, unknown> = {};
      for (const name in event) fields[name] = event[name as keyof Event];
      if (event.type === "pointerdown" && this.#latestMove) {
        for (const name of ["clientX", "clientY", "screenX", "screenY"] as const) fields[name] = this.#latestMove[name];
      }
      this.#host.dispatchEvent(new (event.constructor as typeof Event)(event.type, fields));
    }
    this.#isReplaying = false;
  }

  #followElsewhere(isOn: boolean): void {
    for (const type of FOLLOWED)
      this.#host.ownerDocument[isOn ? "addEventListener" : "removeEventListener"](type, this, true);
  }
}
