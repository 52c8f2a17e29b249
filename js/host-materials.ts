// Gives objects what another renderer's materials cut away. Only a link uses it, so it stays out of the main script.

import * as args from "./arguments.js";
import { bytesOf } from "./check.js";
import type { Store } from "./store.js";
import {
  type AttributeDescriptor,
  HostMaterials,
  ImageCore,
  MeshUpload,
  type Side,
  type WeakImage,
} from "./wasm/core.js";

export type { Side };

/** A byte a pixel. */
export interface AlphaPixels {
  readonly width: number;
  readonly height: number;
  readonly alpha: Uint8Array;
}

/** It is read when it is first needed, and its copy lasts for as long as some object has it. */
export class AlphaImage {
  readonly #read: () => AlphaPixels | undefined;
  #copy: WeakImage | undefined;
  #isOpaque = false;

  /** `read` gives nothing for an image that is opaque. */
  constructor(read: () => AlphaPixels | undefined) {
    this.#read = read;
  }

  /** The caller takes it over. */
  core(store: Store): ImageCore | undefined {
    if (this.#isOpaque) return undefined;
    const shared = store.ask(() => this.#copy?.upgrade());
    if (shared) return shared;
    const pixels = this.#read();
    this.#isOpaque = !pixels;
    if (!pixels) return undefined;
    const image = store.ask(() => ImageCore.of_alpha(pixels.width, pixels.height, pixels.alpha));
    store.guard.free(this.#copy);
    this.#copy = image.downgrade();
    return image;
  }
}

export interface AlphaMap {
  readonly image: AlphaImage;
  /** Two rows, which take (u, v, 1) to the image, whose first row is at 0. */
  readonly transform: readonly number[];
  /** Along u and v: 0 repeats, 1 clamps and 2 mirrors. */
  readonly wrap: readonly [number, number];
  readonly isNearest: boolean;
  /** Which set of texture coordinates it goes by. Any but 0 is the mesh's "second-uv". */
  readonly channel: number;
}

/** What one material leaves of its triangles. */
export interface Surface {
  readonly side: Side;
  /** Four numbers a plane. What is behind any of them is cut away. */
  readonly clip: readonly number[];
  /** What is behind all of them is cut away. */
  readonly clipIntersection: readonly number[];
  /** So is what has less alpha than this: the product of the opacity, the maps and perhaps the vertices' alpha. */
  readonly cutoff: number;
  readonly opacity: number;
  /** Two at most. */
  readonly maps: readonly AlphaMap[];
  readonly hasVertexAlpha: boolean;
}

/** The objects share one list. With several surfaces, their mesh's "material" attribute picks one for each triangle. */
export function setSurfaces(store: Store, ids: readonly number[], surfaces: readonly Surface[]): void {
  const list = store.ask(() => new HostMaterials());
  try {
    for (const { side, clip, clipIntersection, cutoff, opacity, maps, hasVertexAlpha } of surfaces) {
      const planes = [Float64Array.from(clip), Float64Array.from(clipIntersection)] as const;
      store.ask(() => list.push(side, cutoff, opacity, hasVertexAlpha, ...planes));
      for (const { image, transform, wrap, isNearest, channel } of maps) {
        const core = image.core(store);
        if (core) store.ask(() => list.add_alpha(core, Float32Array.from(transform), ...wrap, isNearest, channel > 0));
      }
    }
    store.change((core) => {
      for (const id of ids) core.set_materials(id, list);
    });
  } finally {
    store.guard.free(list);
  }
}

export function setClip(store: Store, id: number, clip: readonly number[], clipIntersection: boolean): void {
  store.change((core) => core.update(id, { ...args.state({}), clip, clipIntersection }));
}

const ATTRIBUTES = {
  material: { semantic: "material", domain: "triangle", component_type: "u32" },
  "second-uv": { semantic: "second-uv", domain: "vertex", component_type: "f32" },
  alpha: { semantic: "alpha", domain: "vertex", component_type: "u8" },
} satisfies Record<string, AttributeDescriptor>;

export type SurfaceAttribute = keyof typeof ATTRIBUTES;
export type AttributeValues = Uint32Array | Float32Array | Uint8Array;

/** Without values, it removes the attribute. */
export function setAttribute(store: Store, id: number, name: SurfaceAttribute, values?: AttributeValues): void {
  const upload = store.ask(() => new MeshUpload());
  try {
    store.change((core) => {
      if (values) {
        upload.begin("attribute", values.length, ATTRIBUTES[name]);
        upload.append(bytesOf(values));
      } else upload.remove(name);
      core.edit(id, upload, args.state({}));
    });
  } finally {
    store.guard.free(upload);
  }
}
