import * as args from "./arguments.js";
import { block, send } from "./block.js";
import * as check from "./check.js";
import { writeMesh } from "./draft.js";
import { messageOf, RaypickError } from "./errors.js";
import { HIT_LENGTH, readHit, readSet, vectorAt } from "./results.js";
import { defaultColor, type Entry, Store, stores } from "./store.js";
import type {
  Hit,
  LoadOptions,
  MeshData,
  ObjectState,
  PickOptions,
  Plane,
  Ray,
  RayOptions,
  Region,
  SelectOptions,
  TriangleSet,
  Vec3,
  View,
} from "./types.js";
import { Draft, type SceneCore } from "./wasm/core.js";

/**
 * Geometry and the queries on it, with no DOM and no GPU. Triangles and vertices keep the caller's or the file's own
 * numbers, in every release.
 */
export class Scene {
  readonly #store = new Store();

  constructor() {
    stores.set(this, this.#store);
  }

  /** Builds at once and returns the object's id. Ids count up from 0 in each scene and are never reused. */
  add(mesh: MeshData & Partial<ObjectState>): number {
    const numbers = this.#begin();
    const fields = check.fields(mesh, "mesh");
    const { name, transform, visible, pickable, color = defaultColor(fields.colors !== undefined) } = fields;
    const labels = args.pushChange(numbers, { name, transform, visible, pickable, color });
    const id = withDraft(fields, (draft) => this.#send(numbers).add(draft));
    return this.#store.record(id, { name: "", color: "", groups: [], ...labels });
  }

  /** Another placement of an object's geometry, sharing its memory. Of its state it takes over only the colour. */
  instance(object: number, state?: Partial<ObjectState>): number {
    const numbers = this.#begin();
    const source = this.#entry(object);
    const { name = "", transform, visible, pickable, color = source.color } = check.optionalFields(state, "state");
    const labels = args.pushChange(numbers, { name, transform, visible, pickable, color });
    return this.#store.record(this.#send(numbers).instance(object), { ...source, ...labels });
  }

  /**
   * Parses and builds off the main thread; a string is a URL (in Node, also a path). Returns the new ids in file order:
   * one object for an STL, PLY or OBJ file, and for glTF one per triangle primitive per placement. The ids are
   * consecutive and given on success, so store an object's place in this array. Models are never rotated, centred or
   * rescaled. The input is never detached; leave it unchanged until the promise settles.
   */
  async load(
    source: string | URL | Blob | BufferSource | (MeshData & Partial<ObjectState>),
    options?: LoadOptions,
  ): Promise<number[]> {
    this.#begin();
    const { load } = await import("./load/load.js").catch((cause) => {
      throw new RaypickError("fetch-failed", `could not fetch raypick's loader: ${messageOf(cause)}`, { cause });
    });
    return load(this.#store, source, options);
  }

  /** Changes what is given. New `positions` move the vertices of every instance; the vertex count stays. */
  update(object: number, change: Partial<ObjectState> & { positions?: ArrayLike<number> }): void {
    const numbers = this.#begin();
    const entry = this.#entry(object);
    const fields = check.fields(change, "change");
    const labels = args.pushChange(numbers, fields);
    const { positions } = fields;
    if (positions === undefined) this.#send(numbers).update(object);
    else withDraft({ positions }, (draft) => this.#send(numbers).reshape(object, draft));
    this.#store.record(object, { ...entry, ...labels });
  }

  /** Its geometry is freed with the last object that shows it. */
  remove(object: number): void {
    this.#store.core().remove(check.index(object, "object"));
    this.#store.record(object, undefined);
  }

  /** Ascending by id. */
  objects(): readonly Readonly<
    ObjectState & {
      id: number;
      triangles: number;
      /** A world-space box that holds the object. */
      bounds: readonly [min: Vec3, max: Vec3];
      /** Named triangle ranges: OBJ objects and groups, the solids of an STL. */
      groups: readonly { readonly name: string; readonly start: number; readonly count: number }[];
    }
  >[] {
    const core = this.#store.core();
    return Array.from(this.#store.entries, ([id, { name, color, groups }]) => {
      core.describe(id);
      const numbers = block();
      return {
        id,
        name,
        color,
        triangles: numbers[0] as number,
        visible: numbers[2] !== 0,
        pickable: numbers[3] !== 0,
        bounds: [vectorAt(numbers, 4), vectorAt(numbers, 7)] as const,
        transform: Array.from(numbers.subarray(10, 26)),
        groups: groups.map((group) => ({ ...group })),
      };
    });
  }

  /** A copy, in object space. */
  geometry(object: number): { positions: Float64Array; indices: Uint32Array } {
    const core = this.#store.core();
    core.describe(check.index(object, "object"));
    const [triangles, vertices] = vectorAt(block(), 0);
    const positions = check.allocate(Float64Array, vertices * 3);
    const indices = check.allocate(Uint32Array, triangles * 3);
    const isIndexed = core.copy_geometry(object, positions, indices);
    if (!isIndexed) for (let place = 0; place < indices.length; place++) indices[place] = place;
    return { positions, indices };
  }

  /** The nearest hit. Of equally near ones, the lowest object, then the lowest triangle. */
  raycast(ray: Ray, options?: RayOptions): Hit | null {
    this.#store.core();
    if (options === undefined && args.sendPlainRay(ray)) {
      const hits = this.#store.core().raycast_plain();
      // A bad ray takes the long way, which words the error.
      if (hits < 2) return hits ? readHit(block()) : null;
    }
    const numbers: number[] = [];
    args.pushRay(numbers, ray);
    const objects = args.pushRayOptions(numbers, options);
    return this.#send(numbers).raycast(objects) ? readHit(block()) : null;
  }

  /** Every crossing, nearest first. One through an edge or vertex that an object's triangles share by position is reported once, as the lowest of them. */
  raycastAll(ray: Ray, options?: RayOptions): Hit[] {
    const numbers = this.#begin();
    args.pushRay(numbers, ray);
    const objects = args.pushRayOptions(numbers, options);
    const found = this.#send(numbers).raycast_all(objects);
    return Array.from({ length: found.length / HIT_LENGTH }, (_, place) => readHit(found, place * HIT_LENGTH));
  }

  /** Six numbers a ray: origin, direction. A miss, or a ray that is NaN or zero, has object and triangle -1 and distance Infinity. */
  raycastMany(
    rays: Float32Array | Float64Array,
    options?: RayOptions,
  ): { object: Int32Array; triangle: Int32Array; distance: Float64Array } {
    const numbers = this.#begin();
    const objects = args.pushRayOptions(numbers, options);
    const checked = args.checkRays(rays);
    const count = checked.length / 6;
    const [object, triangle] = [check.allocate(Int32Array, count), check.allocate(Int32Array, count)];
    const distance = check.allocate(Float64Array, count);
    this.#send(numbers).raycast_many(objects, checked, object, triangle, distance);
    return { object, triangle, distance };
  }

  /** The nearest hit between the near and far planes under a point in window coordinates; null outside the viewport. */
  pick(x: number, y: number, view: View, options?: PickOptions): Hit | null {
    const numbers = this.#begin();
    const fields = check.optionalFields(options, "options");
    numbers.push(check.finite(x, "x"), check.finite(y, "y"));
    args.pushReach(numbers, fields, 0);
    args.pushView(numbers, view);
    const objects = args.pushFilter(numbers, fields);
    return this.#send(numbers).pick(objects) ? readHit(block()) : null;
  }

  /** The triangles in a region of the viewport. Without `through`, those seen at a pixel centre or at their own centroid. */
  select(region: Region, view: View, options?: SelectOptions): TriangleSet {
    const numbers = this.#begin();
    const shape = args.encodeRegion(region);
    const fields = check.optionalFields(options, "options");
    const { through = false, contained = false } = fields;
    numbers.push(Number(check.flag(through, "through")), Number(check.flag(contained, "contained")));
    args.pushView(numbers, view);
    const objects = args.pushFilter(numbers, fields);
    return readSet(this.#send(numbers).select(objects, ...shape));
  }

  /** Floods across edges whose two triangles differ by at most `angle` degrees (default 20). Vertices join by position, so STL works. Stops at wholly clipped triangles. */
  grow(seed: { object: number; triangle: number }, options?: { angle?: number; clip?: readonly Plane[] }): TriangleSet {
    const numbers = this.#begin();
    const { object, triangle } = check.fields(seed, "seed");
    const { angle = 20, clip } = check.optionalFields(options, "options");
    args.pushPlanes(numbers, clip);
    const start = [check.index(object, "seed.object"), check.index(triangle, "seed.triangle")] as const;
    return readSet(this.#send(numbers).grow(...start, check.length(angle, "angle")));
  }

  /** World-space figures for the set, or the whole scene, visible or not. `volume` is signed and needs a closed surface; `centroid` and the unit `normal` are weighted by area, and `normal` is zero where it cancels out. */
  measure(set?: TriangleSet): { triangles: number; area: number; volume: number; centroid: Vec3; normal: Vec3 } {
    const numbers = this.#begin();
    const encoded = set === undefined ? undefined : args.encodeSet(set, "set");
    this.#send(numbers).measure(encoded);
    const [triangles, area, volume] = vectorAt(block(), 0);
    return { triangles, area, volume, centroid: vectorAt(block(), 3), normal: vectorAt(block(), 6) };
  }

  /** Frees the memory, and rejects the loads in progress. Safe to call twice. */
  dispose(): void {
    this.#store.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** Starts a call's numbers. A disposed scene says so before any argument is looked at. */
  #begin(): number[] {
    this.#store.core();
    return [];
  }

  #send(numbers: readonly number[]): SceneCore {
    send(numbers);
    return this.#store.core();
  }

  #entry(object: number): Entry {
    // For an unknown id, the core words the error.
    if (!this.#store.entries.has(object)) this.#store.core().describe(check.index(object, "object"));
    return this.#store.entries.get(object) as Entry;
  }
}

function withDraft<T>(mesh: check.Fields, use: (draft: Draft) => T): T {
  const draft = new Draft();
  try {
    Array.from(writeMesh(draft, mesh));
    return use(draft);
  } finally {
    draft.free();
  }
}
