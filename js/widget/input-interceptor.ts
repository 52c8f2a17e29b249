// Hears a host canvas's input before its own listeners do, and keeps a tool's drag from them.
//
// A press with the box, lasso or brush is held back until it is known what it is. If it ends as a click, or a second
// finger joins it, the host is given a copy of it then, and all that follows as it comes.

import type { PressRecord } from "../wasm/core.js";
import { isAimedAt } from "./event-source.js";

/** What hosts listen to besides pointer events. */
const MOUSE_AND_TOUCH = ["mousemove", "mouseup", "click", "touchstart", "touchmove", "touchend", "touchcancel"];
/** What a tool's drag must not start on an event source. A `touch-action` would keep all of that from scrolling. */
const DEFAULTS = ["touchmove", "selectstart", "dragstart"];
/** These are the canvas's own, whatever the event source. */
const KEYBOARD = /^(keydown|focus|blur)$/;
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
  readonly #source: HTMLElement;
  readonly #types: readonly string[];
  readonly #consumer: InputConsumer;
  #press: PressRecord | undefined;
  /** What a tool's press came down on, until its last finger is lifted. */
  #pressed: Element | undefined;
  /** The events that began the press. */
  #held: Event[] = [];
  #latestMove: PointerEvent | undefined;
  #hasDragged = false;
  #isReplaying = false;
  #isOver = false;
  #isClosed = false;

  /** The consumer is handed the events of these types. `source` is the host, unless that takes no pointer events. */
  constructor(host: HTMLCanvasElement, source: HTMLElement, types: readonly string[], consumer: InputConsumer) {
    this.#host = host;
    this.#source = source;
    this.#types = types;
    this.#consumer = consumer;
    this.#listen(true);
  }

  close(): void {
    this.#isClosed = true;
    this.#listen(false);
    this.#followElsewhere(false);
  }

  #listen(isOn: boolean): void {
    const active = this.#source === this.#host ? this.#types : [...this.#types, ...DEFAULTS];
    for (const type of new Set([...active, ...MOUSE_AND_TOUCH])) {
      const target = KEYBOARD.test(type) ? this.#host : this.#source;
      if (isOn) target.addEventListener(type, this, { capture: true, passive: !active.includes(type) });
      else target.removeEventListener(type, this, true);
    }
  }

  handleEvent(event: Event): void {
    const { type, currentTarget } = event;
    const [source, isApart] = [this.#source, this.#source !== this.#host];
    const isElsewhere = currentTarget === source.ownerDocument;
    if (this.#isReplaying || (isElsewhere && event.composedPath().includes(source))) return;
    if (type === "pointerdown") this.#hasDragged = false;
    if (isApart && !this.#admits(event)) return;
    const before = this.#press;
    if (this.#types.includes(type)) {
      this.#consumer.handleEvent(event);
      this.#press = this.#consumer.press();
      const isFollowed = this.#press !== undefined && (isApart || this.#press.claimed === undefined);
      this.#followElsewhere(isFollowed && !this.#isClosed);
    }
    if (!isElsewhere && this.#withholds(event, before)) event.stopImmediatePropagation();
    if (!this.#press) this.#pressed = undefined;
    if (isApart && this.#pressed && DEFAULTS.includes(type) && event.cancelable) event.preventDefault();
  }

  /** Whether an event of the source's is one that the canvas would have had. Tells the consumer when the pointer has left that. */
  #admits(event: Event): boolean {
    const { type } = event;
    if (type === "pointerleave") return event.target === this.#source;
    if (type !== "pointerdown" && this.#press) return true;
    if (type !== "pointerdown" && type !== "pointermove") return KEYBOARD.test(type) || TRAILING.test(type);
    const wasOver = this.#isOver;
    this.#isOver = isAimedAt(this.#host, this.#source, event as PointerEvent);
    if (wasOver && !this.#isOver && !this.#press) this.#consumer.handleEvent(new PointerEvent("pointerleave"));
    return this.#isOver;
  }

  #withholds(event: Event, before: PressRecord | undefined): boolean {
    const [{ type, pointerId }, claimed] = [event as PointerEvent, this.#press?.claimed];
    if (claimed !== undefined) {
      const isOwn = !type.startsWith("pointer") || pointerId === claimed;
      if (isOwn && type === "pointerdown") this.#begin(event as PointerEvent);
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
    // A click by a key or a script has no count.
    const isTrailing = this.#hasDragged && TRAILING.test(type) && !(type === "click" && !(event as MouseEvent).detail);
    if (type === "click") this.#hasDragged = false;
    return isTrailing;
  }

  #begin(event: PointerEvent): void {
    [this.#held, this.#latestMove] = [[], undefined];
    this.#pressed = event.composedPath()[0] as Element;
    // The core has captured it for the canvas, which would take the click from what was pressed.
    if (this.#host.hasPointerCapture(event.pointerId)) this.#pressed.setPointerCapture(event.pointerId);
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
      this.#pressed?.dispatchEvent(new (event.constructor as typeof Event)(event.type, fields));
    }
    this.#isReplaying = false;
  }

  #followElsewhere(isOn: boolean): void {
    for (const type of FOLLOWED)
      this.#host.ownerDocument[isOn ? "addEventListener" : "removeEventListener"](type, this, true);
  }
}
