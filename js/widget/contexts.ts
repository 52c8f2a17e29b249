// Shares out WebGL contexts. Chromium keeps 16 (8 on Android) and then drops the oldest, whoever it belongs to, so
// raypick gives up its own first: those of disposed widgets, then those far from the screen, then those near it.

import { Visibility } from "./visibility.js";

/** Only canvases in view have contexts beyond this many. */
const BUDGET = 7;
/** The rank of a context without an owner. */
const UNOWNED = -1;

export interface ContextOwner {
  visibility(): Visibility;
  requestFrame(): void;
}

const contexts = new WeakMap<HTMLCanvasElement, Context>();
/** Those that have not been given up, oldest first. */
const live = new Set<WeakRef<Context>>();

/** Those whose owners want them back. */
const waiting = new Set<WeakRef<Context>>();
/** How many the browser has been seen to allow. Without this, more widgets in view would push each other out for ever. */
let capacity = Infinity;

export const hasContext = (canvas: HTMLCanvasElement): boolean => contexts.has(canvas);

export const hasOwner = (canvas: HTMLCanvasElement): boolean => contexts.get(canvas)?.owner !== undefined;

function members(references: Set<WeakRef<Context>>): Context[] {
  for (const reference of references) if (!reference.deref()) references.delete(reference);
  return Array.from(references, (reference) => reference.deref() as Context);
}

const rankOf = (context: Context): number => context.owner?.visibility() ?? UNOWNED;

/** Call before a context is made or brought back. Only those of a lower rank make way. */
export function makeRoom(rank: number = Visibility.inView): void {
  for (let spare = UNOWNED; spare < rank; spare++) {
    for (const context of members(live)) if (live.size >= BUDGET && rankOf(context) === spare) context.giveUp();
  }
}

/** Call when a canvas has come nearer or gone farther, or a context has lost its owner. */
export function reconsider(): void {
  capacity = Infinity;
  for (const context of members(waiting)) if (rankOf(context) > Visibility.far) context.owner?.requestFrame();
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
  /** It has been asked back, and counts as lost until it comes. */
  #isOnItsWay = false;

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
   * within the budget this may have pushed out another.
   */
  noteArrival(): void {
    // It may have been given up again on its way, and is here all the same.
    if (this.#isOnItsWay && this.#state === "lost") {
      this.#state = "live";
      live.add(this.#reference);
    }
    this.#isOnItsWay = false;
    const pushedOut = members(live).filter((context) => !context.#isOnItsWay && context.#gl.isContextLost());
    for (const context of members(live)) context.#wasPushedOut = pushedOut.includes(context);
    if (pushedOut.length > 0) capacity = Math.max(BUDGET, live.size - pushedOut.length);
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
    reconsider();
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
    if (this.#state !== "lost" && !(insist && this.#state === "live" && this.#gl.isContextLost())) return;
    const rank = rankOf(this);
    live.delete(this.#reference);
    makeRoom(rank);
    if (this.#state === "lost" && live.size >= (rank === Visibility.inView ? capacity : BUDGET)) {
      waiting.add(this.#reference);
      return;
    }
    waiting.delete(this.#reference);
    live.add(this.#reference);
    this.#state = "live";
    this.#isOnItsWay = this.#gl.isContextLost();
    if (this.#isOnItsWay) this.#extension?.restoreContext();
  }
}
