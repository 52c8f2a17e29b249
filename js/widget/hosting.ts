// All that ties a widget to a canvas that another renderer draws.

import { sendView } from "../block.js";
import type { View } from "../types.js";
import type { WidgetCore } from "../wasm/core.js";
import { copyView, HostView } from "./host-view.js";
import { type InputConsumer, InputInterceptor } from "./input-interceptor.js";
import { MovementWatcher } from "./movement.js";
import { Overlay } from "./overlay.js";
import { TouchLock } from "./touch-lock.js";

/** By the overlay's canvas. */
export const hostings = new WeakMap<HTMLCanvasElement, Hosting>();

/** It leaves the page alone until `start`. */
export class Hosting {
  readonly overlay: Overlay;
  readonly #touches: TouchLock;
  #view: HostView;
  #interceptor: InputInterceptor | undefined;
  #moves: MovementWatcher | undefined;
  #rewrites: MutationObserver | undefined;

  constructor(host: HTMLCanvasElement, view: unknown) {
    this.#view = new HostView(host, view);
    this.overlay = new Overlay(host);
    this.#touches = new TouchLock(host);
    hostings.set(this.overlay.canvas, this);
  }

  get view(): View {
    return copyView(this.#view.view);
  }

  /** Returns whether it differs from the last. */
  setView(view: unknown): boolean {
    const [before, now] = [this.#view, new HostView(this.overlay.host, view)];
    this.#view = now;
    return !now.equals(before);
  }

  /** The consumer is handed the host's events of these types. `onChange` is called when the host is moved or restyled. */
  start(types: readonly string[], consumer: InputConsumer, onChange: () => void): void {
    const { host } = this.overlay;
    this.#interceptor = new InputInterceptor(host, types, consumer);
    this.#moves = new MovementWatcher(host, onChange);
    // Some renderers write the canvas's size in every frame, though it is the same.
    this.#rewrites = new MutationObserver((records) => {
      if (records.some(({ attributeName, oldValue }) => host.getAttribute(attributeName ?? "") !== oldValue))
        onChange();
    });
    this.#rewrites.observe(host, { attributeOldValue: true });
  }

  /** Brings the overlay, and the core's idea of the host, up to date. */
  follow(core: WidgetCore): void {
    this.overlay.follow();
    this.#moves?.settle();
    if (core.has_drag_tool()) this.#touches.lock();
    else this.#touches.unlock();
    sendView(this.#view.view);
    core.follow_host(this.overlay.host, ...this.#view.buffer);
  }

  stop(): void {
    this.#interceptor?.close();
    this.#moves?.stop();
    this.#rewrites?.disconnect();
    this.#touches.unlock();
    this.overlay.remove();
  }
}
