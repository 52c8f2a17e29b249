// The canvas of `Widget.over`: an overlay to draw on, with the input and the view of another renderer's canvas.

import { sendView } from "../block.js";
import { invalid } from "../errors.js";
import type { View } from "../types.js";
import type { WidgetCore } from "../wasm/core.js";
import type { CanvasOwner, WidgetCanvas } from "./canvas.js";
import { checkEventSource } from "./event-source.js";
import { copyView, HostView } from "./host-view.js";
import { InputInterceptor } from "./input-interceptor.js";
import { MovementWatcher } from "./movement.js";
import { Overlay } from "./overlay.js";
import { TouchLock } from "./touch-lock.js";

/** It leaves the page alone until `start`. */
export class HostedCanvas implements WidgetCanvas {
  readonly element: HTMLCanvasElement;
  readonly target: HTMLCanvasElement;
  readonly keys = "Enter picks at the centre.";
  readonly fixedOptions = { controls: "host", background: undefined } as const;
  readonly #overlay: Overlay<"canvas">;
  readonly #eventSource: HTMLElement;
  readonly #touches: TouchLock;
  #view: HostView;
  #interceptor: InputInterceptor | undefined;
  #moves: MovementWatcher | undefined;
  #rewrites: MutationObserver | undefined;

  constructor(host: HTMLCanvasElement, view: unknown, eventSource: unknown) {
    this.#eventSource = checkEventSource(eventSource, host);
    this.#view = new HostView(host, view);
    this.#overlay = new Overlay(host, "canvas");
    this.#touches = new TouchLock(host);
    this.element = this.#overlay.cover;
    this.element.setAttribute("aria-hidden", "true");
    this.target = host;
  }

  get outermost(): HTMLElement {
    return this.#overlay.outermost;
  }

  get hostView(): View {
    return this.#view.view;
  }

  start(owner: CanvasOwner, types: readonly string[]): void {
    const host = this.target;
    this.#interceptor = new InputInterceptor(host, this.#eventSource, types, owner);
    this.#moves = new MovementWatcher(host, () => followHost(owner));
    // Some renderers write the canvas's size in every frame, though it is the same.
    this.#rewrites = new MutationObserver((records) => {
      if (records.some(({ attributeName, oldValue }) => host.getAttribute(attributeName ?? "") !== oldValue))
        followHost(owner);
    });
    this.#rewrites.observe(host, { attributeOldValue: true });
    owner.measure();
  }

  stop(): void {
    this.#interceptor?.close();
    this.#moves?.stop();
    this.#rewrites?.disconnect();
    this.#touches.unlock();
    this.#overlay.remove();
  }

  /** Brings the overlay, and the core's idea of the host, up to date. */
  prepare(core: WidgetCore): void {
    this.#overlay.follow();
    this.#moves?.settle();
    if (core.has_drag_tool()) this.#touches.lock();
    else this.#touches.unlock();
    sendView(this.#view.view);
    core.follow_host(this.target, ...this.#view.buffer);
  }

  moved(owner: CanvasOwner): void {
    owner.requestFrame();
  }

  /** A host makes its changes in its own frame. Waiting for the next would leave the paint behind the picture. */
  sceneChanged(owner: CanvasOwner): void {
    owner.drawEarly();
  }

  getView(): View {
    return copyView(this.#view.view);
  }

  setView(owner: CanvasOwner, view: unknown): void {
    const before = this.#view;
    this.#view = new HostView(this.target, view);
    if (!this.#view.equals(before)) followHost(owner);
  }

  requireCamera(): void {
    throw invalid("a Widget over another renderer has no camera; move that one's, and set `view`");
  }
}

function followHost(owner: CanvasOwner): void {
  owner.noteRestyle();
  owner.drawEarly();
}
