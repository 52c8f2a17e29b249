// Gives linked points and lines the size at which three.js draws them in the latest view.

import type { Mesh, Points, PointsMaterial } from "three";
import type { Scene } from "../scene.js";
import type { ObjectInfo } from "../types.js";

/** What of a camera and a renderer bears on sizes. */
export interface Optics {
  readonly pixelRatio: number;
  /** False for a `WebGPURenderer`, whose points are one pixel. */
  readonly sizesPoints: boolean;
  /** Only in perspective: the view matrix, and the depth at which an attenuated size is in CSS pixels. */
  readonly attenuation?: { readonly view: readonly number[]; readonly depth: number };
}

const MAX_SIZE = 64;
/** For a shader of the app's own. */
const UNKNOWN_SIZE = 3;

export class Sizes {
  readonly #scene: Scene;
  /** By id, with the size that each was last given. */
  readonly #objects = new Map<number, { readonly mesh: Mesh; size?: number }>();
  #optics: Optics = { pixelRatio: 1, sizesPoints: true };
  /** Drawing-buffer pixels in a unit of `size`. */
  #unit = 1;

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  add(id: number, mesh: Mesh): void {
    this.#objects.set(id, { mesh });
  }

  remove(id: number): void {
    this.#objects.delete(id);
  }

  /** A widget counts in CSS pixels, and a scene's own queries in those of the drawing buffer. False if nothing is to do. */
  setOptics(optics: Optics, isForWidget: boolean): boolean {
    const unit = isForWidget ? optics.pixelRatio : 1;
    const differs = optics !== this.#optics || unit !== this.#unit;
    [this.#optics, this.#unit] = [optics, unit];
    return differs && this.#objects.size > 0;
  }

  update(): void {
    for (const [id, known] of this.#objects) {
      const info = this.#scene.object(id);
      // One that the app has set is the app's from then on.
      if (known.size !== undefined && known.size !== info.size) this.#objects.delete(id);
      else {
        const pixels = Math.max(drawnSize(known.mesh, info, this.#optics) || 1, 1);
        known.size = Math.fround(Math.min(pixels / this.#unit, MAX_SIZE));
        if (known.size !== info.size) this.#scene.update(id, { size: known.size });
      }
    }
  }
}

/** In drawing-buffer pixels. Browsers draw lines one wide, whatever their `linewidth`. */
function drawnSize(mesh: Mesh, info: ObjectInfo, { pixelRatio, sizesPoints, attenuation }: Optics): number {
  if (info.primitive === "lines" || !sizesPoints) return 1;
  const material = [(mesh as unknown as Points).material].flat().find((one) => one?.visible) as
    | PointsMaterial
    | undefined;
  const size = (material?.size ?? UNKNOWN_SIZE) * pixelRatio;
  return material?.sizeAttenuation && attenuation ? (size * attenuation.depth) / depthOf(info, attenuation.view) : size;
}

/** Of an object's middle, but no less than its radius: to a camera inside a cloud, most points are still far. */
function depthOf({ bounds: [min, max] }: ObjectInfo, view: readonly number[]): number {
  let depth = -(view[14] as number);
  for (const axis of [0, 1, 2] as const) depth -= ((view[4 * axis + 2] as number) * (min[axis] + max[axis])) / 2;
  return Math.max(depth, Math.hypot(max[0] - min[0], max[1] - min[1], max[2] - min[2]) / 2);
}
