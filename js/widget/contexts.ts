// Shares out WebGL contexts. Chromium keeps 16 (8 on Android) and then drops the oldest, whoever it belongs to, so
// raypick gives up its own first: those of disposed widgets, then those that are off screen.

const BUDGET = 7;

export interface ContextOwner {
  isOnScreen(): boolean;
  requestFrame(): void;
}

const contexts = new WeakMap<HTMLCanvasElement, Context>();
/** Those that have not been given up, oldest first. */
const live = new Set<WeakRef<Context>>();

export const hasOwner = (canvas: HTMLCanvasElement): boolean => contexts.get(canvas)?.owner !== undefined;

/** Call before a context is made or brought back. */
export function makeRoom(): void {
  const isSpare = [(context: Context) => !context.owner, (context: Context) => !context.owner?.isOnScreen()];
  for (const spare of isSpare) {
    for (const reference of live) {
      const context = reference.deref();
      if (!context) live.delete(reference);
      else if (live.size >= BUDGET && spare(context)) context.giveUp();
    }
  }
}

/** A canvas's context, which outlives each widget on it. */
export class Context {
  owner: ContextOwner | undefined;
  readonly #canvas: HTMLCanvasElement;
  readonly #gl: WebGL2RenderingContext;
  readonly #reference = new WeakRef(this);
  /** Kept, because a lost context hands out no extensions. */
  #extension: WEBGL_lose_context | null = null;
  /** A context can be restored only after its loss has been announced. */
  #state: "live" | "losing" | "lost" = "live";
  #wasPushedOut = false;

  /** The canvas must have its context already. */
  static occupy(canvas: HTMLCanvasElement, owner: ContextOwner): Context {
    const context = contexts.get(canvas) ?? new Context(canvas);
    context.owner = owner;
    return context;
  }

  private constructor(canvas: HTMLCanvasElement) {
    this.#canvas = canvas;
    this.#gl = canvas.getContext("webgl2") as WebGL2RenderingContext;
    this.#extension = this.#gl.getExtension("WEBGL_lose_context");
    contexts.set(canvas, this);
    live.add(this.#reference);
    this.noteArrival();
  }

  /**
   * Call when the context has been made or restored. WebKit goes on counting contexts that were given up, so even
   * within the budget this may have pushed out another. Beyond the budget, fetching those back would never end.
   */
  noteArrival(): void {
    for (const reference of live) {
      const context = reference.deref();
      if (context) context.#wasPushedOut = live.size <= BUDGET && context.#gl.isContextLost();
    }
  }

  /** Call when the context's loss is announced. */
  noteLoss(): void {
    if (this.#state !== "live" || !this.#wasPushedOut) return;
    live.delete(this.#reference);
    this.#state = "losing";
    this.#allowReclaim();
  }

  #allowReclaim(): void {
    setTimeout(() => {
      this.#state = "lost";
      this.owner?.requestFrame();
    });
  }

  /**
   * The context stays for the rest of the task, for a framework that mounts the same canvas again at once. On a canvas
   * that remains in the page it stays until room is needed, since Chromium draws a lost one as a broken image.
   */
  vacate(): void {
    this.owner = undefined;
    setTimeout(() => this.owner || this.#canvas.isConnected || this.giveUp());
  }

  giveUp(): void {
    live.delete(this.#reference);
    if (this.#state !== "live") return;
    if (this.#gl.isContextLost()) {
      this.#state = "lost";
      return;
    }
    this.#state = "losing";
    const onLost = (event: Event) => {
      event.preventDefault();
      this.#canvas.removeEventListener(event.type, onLost);
      this.#allowReclaim();
    };
    this.#canvas.addEventListener("webglcontextlost", onLost);
    this.#extension = this.#gl.getExtension("WEBGL_lose_context");
    this.#extension?.loseContext();
  }

  /** Brings back a context that was given up, if it is needed or there is room. `insist` also tries one that the browser took. */
  reclaim(insist = false): void {
    const wanted = this.#state === "lost" && (live.size < BUDGET || this.owner?.isOnScreen());
    if (!wanted && !(insist && this.#state === "live" && this.#gl.isContextLost())) return;
    live.delete(this.#reference);
    makeRoom();
    live.add(this.#reference);
    this.#state = "live";
    if (this.#gl.isContextLost()) this.#extension?.restoreContext();
  }
}
