// Gives linked objects their state: name, visibility, side, clipping and holes.

import { setClip, setSurfaces } from "../host-materials.js";
import type { Scene } from "../scene.js";
import { type Store, stores } from "../store.js";
import { type Look, NO_LOOK } from "./looks.js";
import type { Optics } from "./sizes.js";

/** What three.js says of an object, whatever the camera. */
export interface State {
  name: string;
  isShown: boolean;
  layers: number;
  ignoresRays: boolean;
  /** Undefined unless materials are followed. */
  look: Look | undefined;
}

export interface Stated extends State {
  id: number;
  /** What the scene has. Undefined for a new object. */
  given: { visible: boolean; name: string; look: Look | undefined; wasPickable: boolean | undefined } | undefined;
}

/** What the camera and the renderer of a query add. */
export interface Viewer extends Optics {
  /** The camera's layers. */
  readonly mask: number;
  /** Whether materials' clipping planes count. */
  readonly clips: boolean;
}

export class States {
  readonly #scene: Scene;
  readonly #store: Store;
  #layers = 1;
  #clips = true;
  /** Of all objects so far, so that a viewer who sees the same costs nothing. */
  readonly #masks = new Set<number>();
  #anyClips = false;
  /** Objects that await their surfaces, and can share them. */
  readonly #waiting = new Map<Look, number[]>();
  #anySurfaces = false;

  constructor(scene: Scene) {
    this.#scene = scene;
    this.#store = stores.get(scene) as Store;
  }

  hasViewer(layers: number, clips: boolean): boolean {
    return layers === this.#layers && clips === this.#clips;
  }

  setViewer(layers: number, clips: boolean, objects: Map<number, Stated>): void {
    const seesOthers = [...this.#masks].some((mask) => !(mask & layers) !== !(mask & this.#layers));
    const differs = seesOthers || (this.#anyClips && clips !== this.#clips);
    [this.#layers, this.#clips] = [layers, clips];
    if (!differs) return;
    for (const object of objects.values()) this.give(object);
    this.flush();
  }

  /** The state that a new object is to be made with. `give` does the rest. */
  first({ name, isShown, layers, look }: State) {
    return { name: String(name), visible: isShown && (layers & this.#layers) !== 0, side: look?.side };
  }

  /** Brings an object up to its state. Call `flush` after the last. */
  give(object: Stated): void {
    const { id, given } = object;
    const state = this.first(object);
    const look = this.#clips ? object.look : object.look?.unclipped;
    this.#masks.add(object.layers);
    this.#anyClips ||= Boolean(object.look?.clips);
    if (given && (given.visible !== state.visible || given.name !== state.name || given.look?.side !== state.side)) {
      this.#scene.update(id, state);
    }
    // `pickable` is the app's own, and so is put back as it was.
    let wasPickable = given?.wasPickable;
    if (object.ignoresRays !== (wasPickable !== undefined)) {
      const pickable = wasPickable ?? false;
      wasPickable = object.ignoresRays ? this.#scene.object(id).pickable : undefined;
      this.#scene.update(id, { pickable });
    }
    if (look) {
      const before = given?.look ?? NO_LOOK;
      if (!look.hasClipOf(before)) setClip(this.#store, id, look.clip, look.clipIntersection);
      // A new instance starts with the surfaces of its twin.
      if (!look.hasSurfacesOf(before) || (!given && this.#anySurfaces)) {
        const ids = this.#waiting.get(look) ?? [];
        this.#waiting.set(look, ids);
        ids.push(id);
      }
    }
    object.given = { visible: state.visible, name: state.name, look, wasPickable };
  }

  flush(): void {
    if (this.#waiting.size === 0) return;
    this.#anySurfaces = true;
    // Where one fails for want of memory, it and the rest wait for the next sync.
    for (const [look, ids] of this.#waiting) {
      const present = ids.filter((id) => this.#store.has(id));
      setSurfaces(this.#store, present, look.surfaces);
      this.#waiting.delete(look);
    }
  }
}
