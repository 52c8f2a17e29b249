// Ties a widget's core to its canvas: listeners, observers and frames. The core decides what each of them means.
// They live here because the garbage collector cannot see through a reference that wasm holds.

import { send } from "../block.js";
import { invalid, makeError, report } from "../errors.js";
import type { Store } from "../store.js";
import { event_types, WidgetCore } from "../wasm/core.js";
import { Context, hasTenant, makeRoom, type Tenant } from "./contexts.js";
import { type PageListener, watchPage, within } from "./page.js";

/** How long a canvas that is out of the page keeps its buffers on the GPU, in milliseconds. */
const GRACE = 500;
/** A context comes back a little before its canvas is in view. */
const SCREEN_MARGIN = 200;

/** Called after each input, with it, and after each frame. */
export type Deliver = (source?: Event) => void;

export class Mount implements Tenant, PageListener {
  readonly canvas: HTMLCanvasElement;
  #core: WidgetCore | undefined;
  readonly #window: Window & typeof globalThis;
  readonly #deliver: Deliver;
  readonly #context: Context;
  readonly #resizes: ResizeObserver;
  readonly #rewrites: MutationObserver;
  readonly #sightings: IntersectionObserver;
  readonly #eventTypes: string[];
  readonly #stopWatching: () => void;
  #frame = 0;
  #graceTimer: ReturnType<typeof setTimeout> | undefined;
  #onScreen: boolean | undefined;
  #pointerIsOver = false;

  constructor(canvas: HTMLCanvasElement, store: Store, options: readonly number[], deliver: Deliver) {
    if (hasTenant(canvas)) throw invalid("the canvas already has a Widget; dispose that one first");
    makeRoom();
    send(options);
    this.#core = new WidgetCore(canvas, store.core());
    this.canvas = canvas;
    this.#window = canvas.ownerDocument.defaultView ?? window;
    this.#deliver = deliver;
    this.#context = Context.occupy(canvas, this);

    this.#eventTypes = [...event_types().split(" "), "webglcontextlost", "webglcontextrestored"];
    for (const type of this.#eventTypes) canvas.addEventListener(type, this, { passive: false });
    this.#resizes = new this.#window.ResizeObserver(() => {
      // At once, or the page would show one frame of the old picture stretched.
      this.#guard(() => this.#draw());
      this.requestFrame();
    });
    this.#resizes.observe(canvas);
    this.#rewrites = new MutationObserver((records) => this.#rewritten(records));
    this.#rewrites.observe(canvas, { attributeFilter: ["width", "height"] });
    this.#sightings = new this.#window.IntersectionObserver((entries) => this.#sighted(entries), within(SCREEN_MARGIN));
    this.#sightings.observe(canvas);
    this.#stopWatching = watchPage(this.#window, store, this);
  }

  get isDisposed(): boolean {
    return !this.#core;
  }

  /** The core as it is. Fetch it right before use: reading an argument can run code that disposes the widget. */
  core(): WidgetCore {
    if (!this.#core) throw makeError("disposed", "this Widget has been disposed; make a new one");
    return this.#core;
  }

  /** The core, brought up to date with the page and the scene. */
  refreshed(): WidgetCore {
    const core = this.core();
    this.#rewritten(this.#rewrites.takeRecords());
    if (this.#resizing(() => core.refresh(this.canvas))) this.requestFrame();
    return core;
  }

  handleEvent(event: Event): void {
    if (event.type.startsWith("webglcontext")) {
      // Without this the browser never gives the context back.
      event.preventDefault();
      this.core().drop_renderer();
      if (event.type === "webglcontextlost") this.#context.noteLoss();
      else this.#context.noteArrival();
    } else {
      if (event.type.startsWith("pointer")) this.#pointerIsOver = event.type !== "pointerleave";
      this.#guard(() => this.refreshed().handle(this.canvas, event));
    }
    this.requestFrame();
    this.#deliver(event);
  }

  requestFrame(): void {
    if (this.#frame || !this.#core) return;
    this.#frame = this.#window.requestAnimationFrame(() => {
      this.#guard(() => this.refreshed().settle(this.canvas));
      this.#frame = 0;
      this.#guard(() => this.#draw());
      this.#deliver();
    });
  }

  scrolled(): void {
    if (this.#pointerIsOver) this.requestFrame();
  }

  escaped(event: Event): void {
    if (this.#pointerIsOver) this.handleEvent(event);
  }

  isOnScreen(): boolean {
    if (this.#onScreen !== undefined) return this.#onScreen;
    const { top, bottom, width } = this.canvas.getBoundingClientRect();
    return width > 0 && bottom > -SCREEN_MARGIN && top < this.#window.innerHeight + SCREEN_MARGIN;
  }

  dispose(): void {
    const core = this.#core;
    if (!core) return;
    this.#core = undefined;
    this.#stopWatching();
    this.#window.cancelAnimationFrame(this.#frame);
    clearTimeout(this.#graceTimer);
    for (const observer of [this.#resizes, this.#rewrites, this.#sightings]) observer.disconnect();
    for (const type of this.#eventTypes) this.canvas.removeEventListener(type, this);
    core.release(this.canvas);
    core.free();
    this.#context.vacate();
  }

  #draw(): void {
    this.#context.reclaim();
    const core = this.refreshed();
    if (this.#resizing(() => core.draw(this.canvas))) this.requestFrame();
    clearTimeout(this.#graceTimer);
    // The renderer holds the canvas, and with it this widget, out of the garbage collector's reach.
    if (this.canvas.clientWidth === 0) this.#graceTimer = setTimeout(() => this.core().drop_renderer(), GRACE);
  }

  /** The page has set the canvas's width or height. */
  #rewritten(records: MutationRecord[]): void {
    for (const { attributeName } of records) {
      this.core().note_rewrite(this.canvas, attributeName === "height");
      this.requestFrame();
    }
  }

  /** What `work` does to the canvas's width and height is not the page's doing. */
  #resizing(work: () => boolean): boolean {
    try {
      return work();
    } finally {
      this.#rewrites.takeRecords();
    }
  }

  #sighted(entries: IntersectionObserverEntry[]): void {
    const wasOffScreen = this.#onScreen === false;
    this.#onScreen = entries.at(-1)?.isIntersecting;
    if (this.#core && this.#onScreen) this.#context.reclaim(wasOffScreen);
  }

  /** A failure here has no caller, and must not stop the widget. */
  #guard(work: () => void): void {
    try {
      work();
    } catch (error) {
      report(error);
    }
  }
}
