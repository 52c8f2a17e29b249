// What a Scene holds. The widget and the loader reach it through here, which keeps it off the public class.

import type { Labels } from "./arguments.js";
import { makeError, type RaypickError } from "./errors.js";
import { requireInit } from "./init.js";
import { SceneCore } from "./wasm/core.js";

export interface Group {
  readonly name: string;
  readonly start: number;
  readonly count: number;
}

export type Entry = Required<Labels> & { readonly groups: readonly Group[] };

/** White leaves vertex colours as they are. */
export const defaultColor = (hasVertexColors: boolean): string => (hasVertexColors ? "#ffffff" : "#b9c2cf");

const disposedError = (): RaypickError => makeError("disposed", "this Scene has been disposed; make a new one");

export class Store {
  #core: SceneCore | undefined;
  /** By id, ascending. */
  readonly entries = new Map<number, Entry>();
  /** Called after every change. */
  readonly watchers = new Set<() => void>();
  /** Of the loads in progress. */
  readonly loads = new Set<AbortController>();

  constructor() {
    requireInit();
    this.#core = new SceneCore();
  }

  /** Fetch it right before use: reading an argument can run code that disposes the scene. */
  core(): SceneCore {
    if (!this.#core) throw disposedError();
    return this.#core;
  }

  /** Notes a new or changed object, or a removed one. */
  record(id: number, entry: Entry | undefined): number {
    if (entry) this.entries.set(id, entry);
    else this.entries.delete(id);
    for (const watcher of this.watchers) watcher();
    return id;
  }

  dispose(): void {
    this.#core?.clear();
    this.#core?.free();
    this.#core = undefined;
    this.entries.clear();
    for (const watcher of this.watchers) watcher();
    for (const load of this.loads) load.abort(disposedError());
  }
}

export const stores = new WeakMap<object, Store>();
