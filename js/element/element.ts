import type { RaypickError } from "../errors.js";
import { init } from "../init.js";
import type { LoadOptions, LoadProgress, Tool, WidgetEvents } from "../types.js";
import { type Internals, internals } from "../widget/internals.js";
import { within } from "../widget/page.js";
import { Widget } from "../widget/widget.js";
import { Deferred } from "./deferred.js";
import { Labels } from "./labels.js";
import { applySetting, SETTINGS } from "./settings.js";
import { Shadow } from "./shadow.js";

interface RayPickEvents extends WidgetEvents {
  /** The current `src` is loaded. */
  load: Event;
  loadprogress: CustomEvent<LoadProgress>;
  loaderror: CustomEvent<{ readonly error: RaypickError }>;
}

type EventMap = RayPickEvents & Omit<HTMLElementEventMap, keyof RayPickEvents>;

export interface RayPickElement {
  /** The model's URL. A new one starts a new widget and scene, from id 0. */
  src: string;
  /** What the model shows, for those who cannot see it. */
  alt: string;
  /** Default "triangle". */
  tool: Tool | (string & {});

  /** The orbit axis, as "x y z". Default "0 1 0", or "0 0 1" for a 3MF, a LAS or an XYZ. */
  up: string;
  /** From the model to the camera in the first view, as "x y z". By default a three-quarter view, or face on to a flat model. */
  direction: string;
  /** "true", "false" or "cooperative", the default, which leaves the plain wheel to the page, and vertical swipes unless the tool drags. */
  controls: string;
  /** A CSS colour. Default transparent. */
  background: string;
  /** "false" (the default), "true" or no value, "creases" or "faces". */
  get edges(): string;
  set edges(value: string | boolean);
  /** "false" (the default), or "true" or no value for small axes in a corner. */
  get axes(): string;
  set axes(value: string | boolean);
  /** "turntable" (the default) or "free". */
  orbit: string;

  addEventListener<K extends keyof EventMap>(
    type: K,
    listener: (this: RayPickElement, event: EventMap[K]) => void,
    options?: AddEventListenerOptions | boolean,
  ): void;
  addEventListener(
    type: string,
    listener: EventListenerOrEventListenerObject | null,
    options?: AddEventListenerOptions | boolean,
  ): void;
  removeEventListener<K extends keyof EventMap>(
    type: K,
    listener: (this: RayPickElement, event: EventMap[K]) => void,
    options?: EventListenerOptions | boolean,
  ): void;
  removeEventListener(
    type: string,
    listener: EventListenerOrEventListenerObject | null,
    options?: EventListenerOptions | boolean,
  ): void;
}

const ATTRIBUTES = ["src", "alt", ...SETTINGS];
const WIDGET_EVENTS = ["pick", "hover", "select", "distance", "camera"] as const;
/** Loading starts this many pixels from the screen. */
const NEAR = 400;

/** A server that renders pages imports this too, and has no HTMLElement. */
const Base: typeof HTMLElement = globalThis.HTMLElement ?? class {};

/**
 * `<ray-pick src="part.stl">`: a model that can be turned and picked. It loads when it comes near the screen. Children
 * with `data-position="x y z"` or `data-surface="object triangle w0 w1 w2"` follow that point, and are hidden while it
 * is not visible. It re-sends the widget's events, and `load`, `loadprogress` and `loaderror`. None bubbles.
 */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the static block defines the interface's properties.
export class RayPickElement extends Base {
  /** @internal */
  static readonly observedAttributes = ATTRIBUTES;

  static {
    for (const name of ATTRIBUTES) {
      Object.defineProperty(RayPickElement.prototype, name, {
        configurable: true,
        enumerable: true,
        get(this: HTMLElement) {
          return this.getAttribute(name) ?? "";
        },
        set(this: HTMLElement, value: string | null | undefined) {
          // Frameworks unset a property with one of these.
          if (value === null || value === undefined) this.removeAttribute(name);
          else this.setAttribute(name, value);
        },
      });
    }
  }

  readonly #shadow = new Shadow(this);
  readonly #labels = new Labels(this);
  readonly #ready = new Deferred<Widget>();
  /** From when it waits to come near the screen until its model is dropped. Aborting it frees everything. */
  #showing: AbortController | undefined;
  #widget: Widget | undefined;
  #fetch: LoadOptions["fetch"];

  constructor() {
    super();
    // A property that was set before the upgrade would hide its accessor.
    for (const name of [...ATTRIBUTES, "fetch"]) {
      if (!Object.hasOwn(this, name)) continue;
      const value = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
  }

  /**
   * Settles once the current `src` is loaded, following one that is replaced; rejects if that load fails. Without a
   * `src` it gives an empty widget. It waits while the element is far from the screen or out of the page.
   */
  get ready(): Promise<Widget> {
    return this.#ready.promise;
  }

  /** Fetches the model and the files that it refers to, as the option of `Scene.load` does. It counts from the next load. */
  get fetch(): LoadOptions["fetch"] {
    return this.#fetch;
  }

  set fetch(fetcher: LoadOptions["fetch"] | null) {
    this.#fetch = fetcher ?? undefined;
  }

  /** @internal */
  connectedCallback(): void {
    this.#shadow.adoptStyle();
    this.#shadow.describe(this.alt);
    this.#showWhenNear();
  }

  /** @internal */
  disconnectedCallback(): void {
    // A move is a removal and then an insertion.
    setTimeout(() => this.isConnected || this.#drop());
  }

  /** @internal */
  adoptedCallback(): void {
    // The widget listens to the window that it was made in.
    this.#drop();
  }

  /** @internal */
  attributeChangedCallback(name: string, before: string | null, value: string | null): void {
    if (name === "background") this.#shadow.setBackground(this.background);
    if (name === "alt") this.#shadow.describe(this.alt);
    else if (name !== "src") {
      if (this.#widget && before !== value) applySetting(this.#widget, this, name);
    } else if (before !== value || this.#ready.hasFailed) {
      this.#drop();
      this.#showWhenNear();
    }
  }

  #showWhenNear(): void {
    const window = this.ownerDocument.defaultView;
    if (this.#showing || !this.isConnected || !window) return;
    this.#showing = new AbortController();
    const { signal } = this.#showing;
    const observer = new window.IntersectionObserver((entries) => {
      if (signal.aborted || !entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      this.#show(signal);
    }, within(NEAR));
    observer.observe(this);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  async #show(signal: AbortSignal): Promise<void> {
    const onProgress = (progress: LoadProgress) => {
      this.#shadow.showProgress(progress);
      this.#send("loadprogress", progress);
    };
    try {
      this.#shadow.showProgress();
      await init();
      signal.throwIfAborted();
      const widget = this.#makeWidget();
      if (this.src) await widget.scene.load(this.src, { signal, onProgress, fetch: this.#fetch });
      signal.throwIfAborted();
      this.#reveal(widget);
      this.#labels.follow(widget);
      this.#ready.resolve(widget);
      if (this.src) this.#send("load");
    } catch (error) {
      if (signal.aborted) return;
      this.#disposeWidget();
      this.#shadow.showError(error, this.alt);
      this.#ready.reject(error);
      this.#send("loaderror", { error });
    }
  }

  #makeWidget(): Widget {
    const widget = new Widget(this.#shadow.canvas);
    this.#widget = widget;
    for (const name of SETTINGS) applySetting(widget, this, name);
    (internals.get(widget) as Internals).setInert(true);
    let failure: RaypickError | undefined;
    widget.addEventListener("error", ({ detail }) => {
      failure = detail.error;
      this.#send("error", detail);
    });
    (internals.get(widget) as Internals).afterFrame = (hasFailed) => {
      this.#shadow.showFailure(hasFailed ? failure : undefined, this.alt);
      this.#labels.update();
    };
    return widget;
  }

  #reveal(widget: Widget): void {
    (internals.get(widget) as Internals).setInert(false);
    for (const type of WIDGET_EVENTS) widget.addEventListener(type, ({ detail }) => this.#send(type, detail));
    this.#shadow.showModel();
  }

  #drop(): void {
    this.#showing?.abort();
    this.#showing = undefined;
    this.#disposeWidget();
    this.#shadow.showNothing();
    this.#ready.renew();
  }

  #disposeWidget(): void {
    this.#labels.follow(undefined);
    this.#widget?.dispose();
    this.#widget = undefined;
  }

  #send(type: keyof RayPickEvents, detail?: unknown): void {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
