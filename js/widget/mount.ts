// Ties a widget's core to its canvas: listeners, observers and frames. The core decides what each of them means.
// They live here because the garbage collector cannot see through a reference that wasm holds.

import { invalid, makeError, RaypickError, report } from "../errors.js";
import { loadScans } from "../scans.js";
import type { Store } from "../store.js";
import type { TrapGuard } from "../traps.js";
import { type DirectionRecord, event_types, type OptionsRecord, type PressRecord, WidgetCore } from "../wasm/core.js";
import { makeAccessible } from "./access.js";
import { Axes } from "./axes.js";
import { Background } from "./background.js";
import type { CanvasOwner, WidgetCanvas } from "./canvas.js";
import { Context, type ContextOwner, hasContext, hasOwner, makeRoom, reconsider } from "./contexts.js";
import { DimensionLabels } from "./dimension-labels.js";
import type { PageOptions } from "./options.js";
import { type PageListener, watchPage } from "./page.js";
import { Visibility, VisibilityObserver } from "./visibility.js";

/** How long a canvas that is out of the page or off screen keeps its buffers on the GPU, in milliseconds. */
const GRACE = 500;
const CONTEXT_EVENTS = ["webglcontextlost", "webglcontextrestored"];

/** Called after each input, with it, after each frame, and after work between frames. */
export type Deliver = (source?: Event, isFrame?: boolean) => void;

export class Mount implements ContextOwner, PageListener, CanvasOwner {
  readonly canvas: WidgetCanvas;
  readonly labels = new DimensionLabels();
  isInert = false;
  #core: WidgetCore | undefined;
  readonly #store: Store;
  readonly #guard: TrapGuard;
  readonly #window: Window & typeof globalThis;
  readonly #deliver: Deliver;
  readonly #context: Context;
  readonly #background: Background;
  readonly #resizes: ResizeObserver;
  readonly #rewrites: MutationObserver;
  readonly #visibility: VisibilityObserver;
  readonly #inputTypes = event_types().split(" ");
  readonly #stopWatching: () => void;
  readonly #restoreAttributes: () => void;
  #axes: Axes | undefined;
  #frame = 0;
  /** It has drawn ahead of the frame that it has asked for. */
  #hasDrawnEarly = false;
  #graceTimer: ReturnType<typeof setTimeout> | undefined;
  #failure: RaypickError | undefined;
  #isFetchingScans = false;
  #pointerIsOver = false;
  #isUnattended = false;
  /** The page has written the canvas's attributes since it was last measured. */
  #isRestyled = false;

  constructor(canvas: WidgetCanvas, store: Store, options: OptionsRecord, deliver: Deliver) {
    const { element, target } = canvas;
    if (hasOwner(element)) throw invalid("the canvas already has a Widget; dispose that one first");
    makeRoom();
    const scene = store.requireLive();
    this.#store = store;
    this.#guard = store.guard;
    this.#core = store.guard.run(() => new WidgetCore(element, scene, options, hasContext(element)));
    this.canvas = canvas;
    this.#restoreAttributes = makeAccessible(target, canvas.keys);
    this.#window = element.ownerDocument.defaultView ?? window;
    this.#deliver = deliver;
    this.#visibility = new VisibilityObserver(target, this.#window, (isArriving) =>
      this.#visibilityChanged(isArriving),
    );
    this.#background = new Background(target, { urgency: () => this.#urgency(), work: () => this.#work() });
    this.#context = Context.occupy(element, this);

    for (const type of CONTEXT_EVENTS) element.addEventListener(type, this);
    this.#resizes = new this.#window.ResizeObserver(() => {
      // At once, or the page would show one frame of the old picture stretched.
      this.#unattended(() => this.#draw());
      this.requestFrame();
    });
    this.#resizes.observe(target);
    this.#rewrites = new MutationObserver((records) => this.#unattended(() => this.#rewritten(records)));
    this.#rewrites.observe(element, { attributeFilter: ["width", "height", "style", "class"] });
    this.#stopWatching = watchPage(this.#window, store, this);
    canvas.start(this, this.#inputTypes);
  }

  get isDisposed(): boolean {
    return !this.#core;
  }

  requireLive(): WidgetCore {
    if (!this.#core) throw makeError("disposed", "this Widget has been disposed; make a new one");
    this.#guard.throwIfTrapped();
    return this.#core;
  }

  configure({ format, axes }: PageOptions): void {
    if (format) this.labels.format = format;
    if (axes) this.#axes ??= new Axes(this.canvas.target, this);
    else if (axes === false) {
      this.#axes?.remove();
      this.#axes = undefined;
    }
  }

  lookFrom(direction: DirectionRecord): void {
    this.requestFrame();
    this.#unattended(() => this.measured((core) => core.has_controls() && core.look_from(direction)));
  }

  /** Calls the core as it is. Read the arguments first: that can run the caller's code, which may even dispose the widget. */
  call<T>(work: (core: WidgetCore) => T): T {
    const core = this.requireLive();
    return this.#guard.run(() => work(core));
  }

  /** Brings the core up to date with the scene first, and with the canvas's size as it was last seen. */
  current<T>(work: (core: WidgetCore) => T): T {
    this.#refresh(false);
    return this.call(work);
  }

  /** As `current`, but it measures the canvas, which makes the browser bring its styles and layout up to date. */
  measured<T>(work: (core: WidgetCore) => T): T {
    this.#refresh(true);
    return this.call(work);
  }

  /** Measures the canvas, and reports a failure where `measured` would throw it. */
  measure(): void {
    this.#unattended(() => this.#refresh(true));
  }

  #refresh(measures: boolean): void {
    this.requireLive();
    const { source } = this.#store;
    if (this.#isUnattended) source?.catchUpWidget();
    else source?.catchUp();
    source?.setView(this.canvas.hostView);
    this.#rewritten(this.#rewrites.takeRecords());
    const isDue = measures || this.#isRestyled;
    if (isDue) this.call((core) => this.canvas.prepare?.(core));
    if (this.#resizing((core) => core.refresh(this.canvas.element, isDue))) this.requestFrame();
    this.#isRestyled = false;
  }

  handleEvent(event: Event): void {
    this.#unattended(() => this.#handle(event));
    this.requestFrame();
    this.#unattended(() => this.#deliver(event));
    this.#followWork();
  }

  #urgency(): boolean | undefined {
    if (!this.#core || this.#guard.hasTrapped || !this.call((core) => core.wants_time())) return undefined;
    return this.call((core) => core.is_busy());
  }

  #work(): boolean | undefined {
    let waits: boolean | undefined;
    this.#unattended(() => {
      if (this.call((core) => core.is_busy())) {
        this.requestFrame();
        waits = this.current((core) => core.work());
        this.#deliver();
        this.#followWork();
      } else waits = this.call((core) => core.work());
    });
    return waits;
  }

  #followWork(): void {
    if (!this.#core || this.#guard.hasTrapped) return;
    if (this.call((core) => core.awaits_scans())) this.fetchScans();
    this.#background.markBusy(this.call((core) => core.is_busy()));
    this.#background.wake();
  }

  #handle(event: Event): void {
    if (event.type.startsWith("webglcontext")) {
      // Without this the browser never gives the context back.
      event.preventDefault();
      this.call((core) => core.drop_renderer());
      if (event.type === "webglcontextlost") this.#context.noteLoss();
      else this.#context.noteArrival();
    } else if (!this.isInert) {
      if (event.type.startsWith("pointer")) this.#pointerIsOver = event.type !== "pointerleave";
      this.measured((core) => core.handle(this.canvas.target, event));
    }
  }

  /** A failure counts only if a gesture is waiting, which then ends with an `error` event. */
  fetchScans(): void {
    if (this.#isFetchingScans) return;
    this.#isFetchingScans = true;
    const fail = (error: RaypickError) => {
      if (!this.#core || this.#guard.hasTrapped || !this.call((core) => core.awaits_scans())) return;
      this.call((core) => core.cancel_search());
      console.error(`raypick: ${error.message}`);
      this.#failure = error;
    };
    loadScans()
      .catch(fail)
      .then(() => {
        this.#isFetchingScans = false;
        this.requestFrame();
      });
  }

  press(): PressRecord | undefined {
    return this.#core && !this.#guard.hasTrapped ? this.call((core) => core.press()) : undefined;
  }

  requestFrame(): void {
    if (this.#frame || !this.#core) return;
    this.#frame = this.#window.requestAnimationFrame(() => {
      this.#unattended(() => this.measured((core) => core.settle(this.canvas.target)));
      this.#frame = 0;
      this.#hasDrawnEarly = false;
      this.#unattended(() => this.#draw());
      if (this.#core) this.#unattended(() => this.#deliver(undefined, true));
      this.#followWork();
    });
  }

  sceneChanged(): void {
    this.canvas.sceneChanged(this);
  }

  noteRestyle(): void {
    this.#isRestyled = true;
  }

  drawEarly(): void {
    this.requestFrame();
    if (this.#hasDrawnEarly) return;
    this.#hasDrawnEarly = true;
    queueMicrotask(() => this.#core && this.#unattended(() => this.#draw()));
  }

  scrolled(): void {
    this.canvas.moved?.(this);
    if (this.#pointerIsOver || this.labels.isShown || this.#axes) this.requestFrame();
  }

  escaped(event: Event): void {
    if (this.#pointerIsOver) this.handleEvent(event);
  }

  visibility(): Visibility {
    return this.#visibility.visibility;
  }

  /** Why drawing or a gesture has failed, once. */
  takeFailure(): RaypickError | undefined {
    const failure = this.#failure;
    this.#failure = undefined;
    return failure;
  }

  dispose(): void {
    const core = this.#core;
    if (!core) return;
    this.#core = undefined;
    this.#stopWatching();
    this.#window.cancelAnimationFrame(this.#frame);
    clearTimeout(this.#graceTimer);
    for (const observer of [this.#resizes, this.#rewrites]) observer.disconnect();
    this.#visibility.stop();
    this.labels.remove();
    this.#axes?.remove();
    this.#background.markBusy(false);
    this.canvas.stop(this, this.#inputTypes);
    for (const type of CONTEXT_EVENTS) this.canvas.element.removeEventListener(type, this);
    try {
      core.release(this.canvas.element);
    } catch (thrown) {
      // After a trap in the widget itself, the canvas stays as it is.
      if (!this.#guard.hasTrapped) report(this.#guard.errorFor(thrown));
    }
    this.#guard.free(core);
    this.#context.vacate();
    // Last, since a canvas that loses its `tabindex` loses the focus, and the page's listeners hear of that at once.
    this.#restoreAttributes();
  }

  #draw(): void {
    this.#context.reclaim();
    this.#refresh(true);
    try {
      if (this.#resizing((core) => core.draw(this.canvas.element))) this.requestFrame();
    } catch (error) {
      if (!(error instanceof RaypickError && error.code === "gpu-failed")) throw error;
      console.error(`raypick: ${error.message}`);
      this.#failure = error;
    }
    const shown = this.call((core) => core.dimensions()).map((own) => ({ ...own, text: this.labels.textOf(own) }));
    // The page's `format` may have disposed the widget.
    if (!this.#core) return;
    this.labels.show(this.canvas.target, this.canvas.outermost, shown);
    this.#releaseIfUnseen();
    if (!this.#axes || this.isInert) return;
    this.#axes.show(this.canvas.outermost, ...this.call((core) => [core.axes(), core.has_controls()] as const));
  }

  #releaseIfUnseen(): void {
    clearTimeout(this.#graceTimer);
    const later = (release: (core: WidgetCore) => void) =>
      setTimeout(() => this.#unattended(() => this.call(release)), GRACE);
    // The renderer holds the canvas, and with it this widget, out of the garbage collector's reach.
    if (this.canvas.element.clientWidth === 0) this.#graceTimer = later((core) => core.drop_renderer());
    else if (this.visibility() !== Visibility.inView) this.#graceTimer = later((core) => core.drop_layers());
  }

  /** The page has written the canvas's attributes. */
  #rewritten(records: MutationRecord[]): void {
    for (const { attributeName } of records) {
      this.#isRestyled = true;
      if (this.#axes) this.requestFrame();
      if (attributeName !== "width" && attributeName !== "height") continue;
      this.call((core) => core.note_rewrite(this.canvas.element, attributeName === "height"));
      this.requestFrame();
    }
  }

  /** What `work` does to the canvas's attributes is not the page's doing. */
  #resizing(work: (core: WidgetCore) => boolean): boolean {
    try {
      return this.call(work);
    } finally {
      this.#rewrites.takeRecords();
    }
  }

  #visibilityChanged(isArriving: boolean): void {
    if (!this.#core) return;
    reconsider();
    this.canvas.moved?.(this);
    if (this.visibility() !== Visibility.far) this.#context.reclaim(isArriving);
    else this.#unattended(() => this.call((core) => core.drop_layers()));
    this.#releaseIfUnseen();
  }

  /** A failure here has no caller, and must not stop the widget. A trap does, and is reported once. */
  #unattended(work: () => void): void {
    if (this.#guard.hasTrapped) return;
    const wasUnattended = this.#isUnattended;
    this.#isUnattended = true;
    try {
      work();
    } catch (error) {
      report(error);
    }
    this.#isUnattended = wasUnattended;
  }
}
