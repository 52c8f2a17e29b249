import * as args from "./arguments.js";
import { receiveHit, receiveHits, sendRay, sendView, vectorAt } from "./block.js";
import { TableReader } from "./brep.js";
import * as check from "./check.js";
import { DISPOSE } from "./dispose.js";
import { invalid } from "./errors.js";
import { readGeometry } from "./geometry.js";
import { readPath, runJob } from "./jobs.js";
import { SceneLabels } from "./labels.js";
import { load } from "./load/load.js";
import * as names from "./names.js";
import { readNodes } from "./nodes.js";
import { readProperty } from "./properties.js";
import { readObject, readObjects, readSet } from "./results.js";
import { loadScans } from "./scans.js";
import { Store, stores } from "./store.js";
import { checkTexture, withTexture } from "./texture.js";
import type {
  Between,
  Edge,
  Face,
  Filter,
  Hit,
  Labels,
  LoadOptions,
  MeshData,
  ObjectInfo,
  ObjectState,
  PickOptions,
  Plane,
  Property,
  Ray,
  RayOptions,
  Region,
  SceneNode,
  Seed,
  SelectOptions,
  SurfacePath,
  SurfacePoint,
  Topology,
  TriangleSet,
  TriangleSetInput,
  Vec3,
  View,
} from "./types.js";
import { meshEdit, type Sink, writeMesh } from "./upload.js";
import { MeshUpload, type PathRecord, type SceneCore, type SetRecord, type TableRecord } from "./wasm/core.js";

/**
 * Geometry and the queries on it, with no DOM and no GPU. Triangles and vertices keep the caller's or the file's own
 * numbers, in every release.
 */
export class Scene {
  readonly #store = new Store();
  readonly labels: Labels = new SceneLabels(this.#store);

  constructor() {
    stores.set(this, this.#store);
  }

  /** Builds at once and returns the object's id. Ids count up from 0 in each scene and are never reused. */
  add(mesh: MeshData & Partial<ObjectState>): number {
    this.#store.requireLive();
    const fields = names.mesh(mesh, "mesh");
    const state = args.meshState(fields);
    return withTexture(this.#store, checkTexture(fields.texture, fields), () =>
      this.#withUpload(fields, true, (core, upload) => core.add(upload, state)),
    );
  }

  /** Another placement of an object's geometry, sharing its memory. It has the same materials, and of its state takes over only the colour and the size. */
  instance(object: number, state?: Partial<ObjectState>): number {
    this.#store.requireLive();
    const source = check.index(object, "object");
    const given = args.state(names.change(state, "state"));
    return this.#store.change((core) => core.instance(source, given));
  }

  /**
   * Parses and builds off the main thread; a string is a URL (in Node, also a path). Returns the new ids in file order:
   * one object for an STL, PLY or OBJ file, and one per placement of each glTF primitive or 3MF mesh. The ids are
   * consecutive and given on success, so store an object's place in this array. Models are never rotated or centred, and
   * only `unit` rescales them. The input is never detached; leave it unchanged until the promise settles.
   */
  async load(
    source: string | URL | Blob | BufferSource | (MeshData & Partial<ObjectState>),
    options?: LoadOptions,
  ): Promise<number[]> {
    return load(this.#store, source, options);
  }

  /**
   * Changes what is given. The arrays and the texture change every instance, and the arrays keep their lengths.
   * Null removes any of them but `positions`, which refits the tree, or rebuilds it where it has become slow.
   * A `texture` replaces a loaded material's base colour image. `indices`, `winding` and `faces` are refused.
   */
  update(
    object: number,
    change: Partial<ObjectState> & {
      positions?: ArrayLike<number>;
      colors?: Uint8Array | null;
      triangleColors?: Uint8Array | null;
      normals?: ArrayLike<number> | null;
      uvs?: ArrayLike<number> | null;
      texture?: ImageBitmapSource | null;
    },
  ): void {
    this.#store.requireLive();
    const id = check.index(object, "object");
    const fields = names.change(check.fields(change, "change"), "change");
    const state = args.state(fields);
    const edit = meshEdit(fields);
    const { texture } = fields;
    withTexture(this.#store, texture === null ? null : checkTexture(texture), () => {
      if (edit) {
        this.#withUpload(edit.arrays, false, (core, upload) => {
          for (const semantic of edit.removed) upload.remove(semantic);
          core.edit(id, upload, state);
        });
      } else this.#store.change((core) => core.update(id, state));
      return id;
    });
  }

  /** Its geometry is freed with the last object that shows it. */
  remove(object: number): void {
    this.#store.requireLive();
    const id = check.index(object, "object");
    this.#store.change((core) => core.remove(id));
  }

  /** Ascending by id. */
  objects(): readonly ObjectInfo[] {
    return this.#store.ask(readObjects);
  }

  /** One row of `objects`, in time that does not depend on the others. */
  object(id: number): ObjectInfo {
    this.#store.requireLive();
    const checked = check.index(id, "id");
    return this.#store.ask((core) => readObject(core, checked));
  }

  /** The part trees of the loaded glTF and 3MF files, parents first. A node goes with the last object at or below it. */
  nodes(): readonly SceneNode[] {
    return this.#store.ask(readNodes);
  }

  /** A copy, in object space. Lines have two indices each, and points none. */
  geometry(object: number): { positions: Float64Array; indices: Uint32Array } {
    this.#store.requireLive();
    return readGeometry(this.#store, check.index(object, "object"));
  }

  /** A copy of r, g, b bytes per vertex, where the vertices have colours. */
  colors(object: number): Uint8Array | undefined {
    this.#store.requireLive();
    const id = check.index(object, "object");
    return this.#store.ask((core) => core.vertex_colors(id));
  }

  /** A copy of one of `ObjectInfo.properties`, in a typed array of the file's own type. */
  property(object: number, name: string): Property {
    this.#store.requireLive();
    return readProperty(this.#store, check.index(object, "object"), check.text(name, "name"));
  }

  /**
   * Does ahead, without holding up a frame, what first calls would otherwise wait for: topology, faces and the better tree.
   * No result depends on it. A widget does the same by itself for what its tool and options need.
   * It passes over points and lines, and a mesh whose vertices keep moving.
   */
  async prepare(options?: {
    objects?: readonly number[];
    signal?: AbortSignal;
    onProgress?(fraction: number): void;
  }): Promise<void> {
    this.#store.requireLive();
    const fields = names.prepareOptions(options);
    const objects = check.optional(fields.objects, "objects", args.ids);
    const onProgress = check.optional(fields.onProgress, "onProgress", check.callback<number>);
    await runJob(this.#store, (core) => core.prepare(objects), { signal: fields.signal, onProgress });
  }

  /** The nearest hit. Of equally near ones, the lowest object, then the lowest triangle. */
  raycast(ray: Ray, options?: RayOptions): Hit | null {
    const store = this.#store;
    store.requireLive();
    const fields = names.rayOptions(options);
    const near = nearOf(fields);
    const far = farOf(fields);
    const threshold = thresholdOf(fields);
    const filter = args.filter(fields);
    sendRay(ray);
    const core = store.filtered(filter);
    try {
      const isHit = threshold > 0 ? core.raycast_within(near, far, threshold) : core.raycast(near, far);
      return isHit ? receiveHit() : null;
    } catch (thrown) {
      throw store.guard.errorFor(thrown);
    }
  }

  /** Every crossing, nearest first. One through an edge or vertex that an object's triangles share by position is reported once, as the lowest of them. */
  raycastAll(ray: Ray, options?: RayOptions): Hit[] {
    this.#store.requireLive();
    const fields = names.rayOptions(options);
    const near = nearOf(fields);
    const far = farOf(fields);
    const threshold = thresholdOf(fields);
    const filter = args.filter(fields);
    sendRay(ray);
    const core = this.#store.filtered(filter);
    try {
      return receiveHits(core.raycast_all(near, far, threshold), core);
    } catch (thrown) {
      throw this.#store.guard.errorFor(thrown);
    }
  }

  /** Six numbers a ray: origin, direction. A miss, or a ray that is NaN or zero, has object and triangle -1 and distance Infinity. */
  raycastMany(
    rays: Float32Array | Float64Array,
    options?: RayOptions,
  ): { object: Int32Array; triangle: Int32Array; distance: Float64Array } {
    this.#store.requireLive();
    const fields = names.rayOptions(options);
    const [near, far, threshold, filter] = [nearOf(fields), farOf(fields), thresholdOf(fields), args.filter(fields)];
    const checked = args.rays(rays);
    const count = checked.length / 6;
    const [object, triangle] = [check.allocate(Int32Array, count), check.allocate(Int32Array, count)];
    const distance = check.allocate(Float64Array, count);
    this.#store.query(filter, (core) => core.raycast_many(near, far, threshold, checked, object, triangle, distance));
    return { object, triangle, distance };
  }

  /** The nearest hit between the near and far planes under a point in window coordinates; null outside the viewport. */
  pick(x: number, y: number, view: View, options?: PickOptions): Hit | null {
    const store = this.#store;
    store.requireLive();
    const fields = names.pickOptions(options);
    const { radius = 0, snap = 0, snapTo } = fields;
    check.finite(x, "x");
    check.finite(y, "y");
    const nearby = check.length(radius, "radius");
    const snapping = check.length(snap, "snap");
    const toFeatures = snapTo !== undefined && args.toFeatures(snapTo, "snapTo");
    const filter = args.filter(fields);
    sendView(view);
    const core = store.filtered(filter, view);
    try {
      const isHit = nearby + snapping > 0 ? core.pick(x, y, nearby, snapping, toFeatures) : core.pick_under(x, y);
      return isHit ? receiveHit() : null;
    } catch (thrown) {
      throw store.guard.errorFor(thrown);
    }
  }

  /** Every crossing under a point in window coordinates, nearest first, as `raycastAll` gives them: "select other". */
  pickAll(x: number, y: number, view: View, options?: Filter): Hit[] {
    this.#store.requireLive();
    const at = [check.finite(x, "x"), check.finite(y, "y")] as const;
    const filter = args.filter(names.filterOptions(options));
    sendView(view);
    return this.#store.query(filter, (core) => receiveHits(core.pick_all(...at), core), view);
  }

  /**
   * The nearest point of any triangle, segment or cloud, within `far` at most, and exact under scaling and shear. `distance` is
   * from `point`, and `frontFacing` and `side` go by the side on which that lies. Round an edge or a vertex it takes the triangle
   * that is nearest in angle, so on a closed mesh that faces outward, `frontFacing` is false exactly for a point inside.
   */
  closest(point: ArrayLike<number>, options?: Filter & { far?: number }): Hit | null {
    const store = this.#store;
    store.requireLive();
    const given = check.list(point, "point", 3);
    const x = check.finiteAt(given, 0, "point");
    const y = check.finiteAt(given, 1, "point");
    const z = check.finiteAt(given, 2, "point");
    const fields = names.rayOptions(options);
    const far = farOf(fields);
    const core = store.filtered(args.filter(fields));
    try {
      return core.closest(x, y, z, far) ? receiveHit() : null;
    } catch (thrown) {
      throw store.guard.errorFor(thrown);
    }
  }

  /** Where a stored hit is now, in world space, after its object or its vertices have moved. The weights count by their shares. */
  pointAt(anchor: { object: number; triangle: number; barycentric: ArrayLike<number> }): Vec3 {
    this.#store.requireLive();
    const given = args.anchor(anchor, "anchor");
    return vectorAt(this.#store.ask((core) => core.point_at(given)));
  }

  /** The triangles in a region of the viewport. Without `through`, those seen at a pixel centre or at their own centroid. */
  select(region: Region, view: View, options?: SelectOptions): TriangleSet {
    this.#store.requireLive();
    const shape = args.region(region);
    const fields = names.selectOptions(options);
    const { through = false, contained = false } = fields;
    const how = {
      through: check.flag(through, "through"),
      contained: check.flag(contained, "contained"),
      whole: check.optional(fields.whole, "whole", args.whole),
    };
    const filter = args.filter(fields);
    sendView(view);
    return readSet(this.#store.query(filter, (core) => core.select(shape, how), view));
  }

  /** Floods across edges whose two triangles differ by at most `angle` degrees (default 20). Vertices join by position, so STL works, and winding does not matter. Stops at wholly clipped triangles, and at hidden labels. */
  grow(seed: Seed, options?: { angle?: number; clip?: readonly Plane[] }): TriangleSet {
    this.#store.requireLive();
    const { angle = 20, clip } = names.growOptions(options);
    const [degrees, planes] = [check.length(angle, "angle"), args.planes(clip)];
    const start = args.seed(seed, "seed");
    return readSet(this.#store.ask((core) => core.grow(...start, degrees, planes)));
  }

  /**
   * The natural part round the `include` seeds: a tooth, a finger, a handle. It ends in the valleys and necks of the shape.
   * It holds every `include` and no `exclude`, depends only on the mesh, the seeds and what labels hide, and never holds up a frame.
   * It goes by the mesh before any transform. The outside of an open sheet is the side to which it bulges.
   */
  async segment(
    include: readonly Seed[],
    options?: { exclude?: readonly Seed[]; signal?: AbortSignal },
  ): Promise<TriangleSet> {
    this.#store.requireLive();
    const { exclude = [], signal } = names.segmentOptions(options);
    const seeds = [args.seeds(include, "include"), args.seeds(exclude, "exclude")] as const;
    if (seeds[0].objects.length === 0) throw invalid("include has no seed");
    return readSet(
      await runJob<SetRecord>(this.#store, (core) => core.segment(...seeds), { signal, download: loadScans }),
    );
  }

  /** The shortest way over the surface, across triangles and round hidden labels. Null where the two are not connected. */
  async path(from: SurfacePoint, to: SurfacePoint, options?: { signal?: AbortSignal }): Promise<SurfacePath | null> {
    this.#store.requireLive();
    const ends = [args.anchor(from, "from"), args.anchor(to, "to")] as const;
    const { signal } = names.pathOptions(options);
    const path = await runJob<PathRecord | null>(this.#store, (core) => core.path(...ends), {
      signal,
      download: loadScans,
    });
    return path && readPath(path);
  }

  /** The face that a CAD program would select, recovered from the triangles alone. Every triangle is in exactly one, whatever was asked before. */
  face(seed: Seed): Face {
    this.#store.requireLive();
    const start = args.seed(seed, "seed");
    return this.#table(start[0], (core) => core.face(...start)).face();
  }

  /** All of an object's faces, edges, holes and bodies. They depend on its mesh alone. */
  topology(object: number): Topology {
    this.#store.requireLive();
    const id = check.index(object, "object");
    return this.#table(id, (core) => core.topology(id)).topology();
  }

  /** `id` may be any side that lies on the edge. Null for a side inside a face. */
  edge(object: number, id: number): Edge | null {
    this.#store.requireLive();
    const on = [check.index(object, "object"), check.index(id, "id")] as const;
    return this.#table(on[0], (core) => core.edge(...on)).edge();
  }

  /** The nearest points of two points or sets, such as two parts: exact on the triangles, and 0 where they touch or cross. */
  between(a: Vec3 | TriangleSetInput, b: Vec3 | TriangleSetInput): Between {
    this.#store.requireLive();
    const [first, second] = [args.pointOrSet(a, "a"), args.pointOrSet(b, "b")];
    return this.#table(0, (core) => core.between(first, second)).between();
  }

  /** World-space figures for the set, or the whole scene, visible or not. `length` is the sum over the set's edges and segments; `volume` is signed and needs a closed surface; `centroid` and the unit `normal` are weighted by area, and `normal` is zero where it cancels out. */
  measure(set?: TriangleSetInput): {
    triangles: number;
    length: number;
    area: number;
    volume: number;
    centroid: Vec3;
    normal: Vec3;
  } {
    this.#store.requireLive();
    const given = check.optional(set, "set", args.triangleSet);
    const { triangles, length, area, volume, centroid, normal } = this.#store.ask((core) => core.measure(given));
    return { triangles, length, area, volume, centroid: vectorAt(centroid), normal: vectorAt(normal) };
  }

  /** `a` with `b`, without it, or what they share. So the inverse of a set is `combine([{ object }], set, "remove")`. */
  combine(a: TriangleSetInput, b: TriangleSetInput, mode: "add" | "remove" | "intersect"): TriangleSet {
    this.#store.requireLive();
    const [first, second] = [args.triangleSet(a, "a"), args.triangleSet(b, "b")];
    const operation = OPERATIONS[check.choice(mode, "mode", ["add", "remove", "intersect"])];
    return readSet(this.#store.ask((core) => core[operation](first, second)));
  }

  /**
   * Adds rings of the triangles that touch the set at a vertex or along a seam; Infinity gives all that is connected. A negative
   * number takes off those that touch the rest of their object, so the mesh's own border wears nothing away.
   */
  expand(set: TriangleSetInput, rings: number): TriangleSet {
    this.#store.requireLive();
    const given = args.triangleSet(set, "set");
    if (typeof rings !== "number" || Math.trunc(rings) !== rings) throw check.wrong("rings", "a whole number", rings);
    return readSet(this.#store.ask((core) => core.expand(given, rings)));
  }

  /** Nine world coordinates a triangle, ascending, counter-clockwise from the front, also under a mirror: enough to export or draw a set. */
  corners(set: TriangleSetInput): Float64Array {
    this.#store.requireLive();
    const given = args.triangleSet(set, "set");
    return this.#store.ask((core) => core.corners(given));
  }

  /** Frees the memory, and rejects the loads in progress. Safe to call twice. A widget that has this scene then shows nothing. */
  dispose(): void {
    this.#store.dispose();
  }

  [DISPOSE](): void {
    this.dispose();
  }

  #table(object: number, ask: (core: SceneCore) => TableRecord): TableReader {
    return new TableReader(this.#store.ask(ask), object);
  }

  #withUpload<T>(mesh: check.Fields, needsPositions: boolean, use: (core: SceneCore, upload: MeshUpload) => T): T {
    const { guard } = this.#store;
    const upload = guard.run(() => new MeshUpload());
    const sink: Sink = {
      begin: (...header) => guard.run(() => upload.begin(...header)),
      append: (bytes) => guard.run(() => upload.append(bytes)),
    };
    try {
      Array.from(writeMesh(sink, mesh, needsPositions));
      return this.#store.change((core) => use(core, upload));
    } finally {
      guard.free(upload);
    }
  }
}

const OPERATIONS = { add: "union", remove: "difference", intersect: "intersection" } as const;

const nearOf = ({ near = 0 }: check.Fields): number => check.length(near, "near");
const thresholdOf = ({ threshold }: check.Fields): number =>
  threshold === undefined ? 0 : check.length(check.finite(threshold, "threshold"), "threshold");
const farOf = ({ far = Infinity }: check.Fields): number => check.length(far, "far");
