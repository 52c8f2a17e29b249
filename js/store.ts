// What a Scene holds. The widget and the loader reach it through here, which keeps it off the public class.

import { makeError, type RaypickError } from "./errors.js";
import { requireInit } from "./init.js";
import { readTexts } from "./text.js";
import { TrapGuard } from "./traps.js";
import { type FilterRecord, SceneCore } from "./wasm/core.js";

const disposedError = (): RaypickError => makeError("disposed", "this Scene has been disposed; make a new one");

/** Keeps a scene equal to another library's. @internal */
export interface SceneSource {
  /** Whether every query passes through the holes of materials. */
  readonly cutouts: boolean;
  /** Called before each use of the scene. */
  catchUp(): void;
  /** In its place, before a widget's input or frame. */
  catchUpWidget(): void;
  /** In its place, when a widget is given its host's view. */
  hostDrew(): void;
  /** Called before a query, with its view if it has one. A widget's leave out `isOfScene`. */
  setView(view: object | undefined, isOfScene?: boolean): void;
  stop(): void;
}

/** By view, what a source needs to know of it beyond its matrices. @internal */
export const viewNotes = new WeakMap<object, unknown>();

/** @internal */
export class Store {
  source: SceneSource | undefined;
  #core: SceneCore | undefined;
  #filter: FilterRecord | undefined;
  /** Its widgets borrow the scene, and so share this. */
  readonly guard = new TrapGuard();
  /** Called after every change. */
  readonly watchers = new Set<() => void>();
  /** Of the loads in progress. */
  readonly loads = new Set<AbortController>();

  constructor() {
    requireInit();
    this.#core = this.guard.run(() => new SceneCore());
  }

  /** Call it before any argument is looked at, so that a disposed scene says so first. */
  requireLive(): SceneCore {
    this.source?.catchUp();
    if (!this.#core) throw disposedError();
    this.guard.throwIfTrapped();
    return this.#core;
  }

  /** Read the arguments first: that can run the caller's code, which may even dispose the scene. */
  ask<T>(call: (core: SceneCore) => T): T {
    const core = this.requireLive();
    try {
      return call(core);
    } catch (thrown) {
      throw this.guard.errorFor(thrown);
    }
  }

  /** The core, for a query with this filter. What that call throws must go through `guard.errorFor`. */
  filtered(filter: FilterRecord, view?: object): SceneCore {
    this.source?.setView(view, true);
    if (filter !== this.#filter) this.#setFilter(filter);
    return this.requireLive();
  }

  #setFilter(filter: FilterRecord): void {
    this.ask((core) => core.set_filter(this.source?.cutouts ? { ...filter, cutouts: true } : filter));
    this.#filter = filter;
  }

  query<T>(filter: FilterRecord, call: (core: SceneCore) => T, view?: object): T {
    this.filtered(filter, view);
    return this.ask(call);
  }

  change<T>(call: (core: SceneCore) => T): T {
    const result = this.ask(call);
    this.notify();
    return result;
  }

  notify(): void {
    for (const watcher of this.watchers) watcher();
  }

  has(object: number): boolean {
    return this.#core !== undefined && !this.guard.hasTrapped && this.ask((core) => core.contains(object));
  }

  /** Empty for an object that is gone. */
  nameOf(object: number): string {
    return this.has(object) ? (readTexts(this.ask((core) => core.object(object)).names)[0] as string) : "";
  }

  dispose(): void {
    this.source?.stop();
    this.source = undefined;
    if (this.#core && !this.guard.hasTrapped) this.ask((core) => core.clear());
    this.guard.free(this.#core);
    this.#core = undefined;
    this.notify();
    for (const load of this.loads) load.abort(disposedError());
  }
}

/** @internal */
export const stores = new WeakMap<object, Store>();
