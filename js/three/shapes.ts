// Knows which objects of a linked scene share a geometry, and whether that geometry is still as three.js has it.

import { type AttributeValues, type SurfaceAttribute, setAttribute } from "../host-materials.js";
import type { Scene } from "../scene.js";
import { type Store, stores } from "../store.js";
import {
  type Fingerprint,
  faceFingerprint,
  isSame,
  uvFingerprint,
  versionOf,
  vertexFingerprint,
} from "./fingerprint.js";
import {
  type DrawnGeometry,
  readAlphas,
  readIndices,
  readMaterialIndices,
  readPositions,
  readUvs,
} from "./geometry.js";
import type { Look } from "./looks.js";
import { modeOf } from "./primitives.js";

export interface Shape {
  /** The objects that show it. */
  readonly ids: Set<number>;
  faces: Fingerprint;
  vertices: Fingerprint;
  uvs: Fingerprint;
  /** Those that some material has needed, with the sync that last looked at each. */
  attributes?: Map<SurfaceAttribute, { fingerprint?: Fingerprint; round: number }>;
  /** The last sync that looked at it. */
  round: number;
}

export const anyId = (shape: Shape): number | undefined => shape.ids.values().next().value;

export class Shapes {
  readonly #scene: Scene;
  /** By geometry, or by mesh where that is deformed; then by the part that is drawn. */
  readonly #known = new WeakMap<object, Map<string, Shape>>();

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  /** Changed faces give a new shape. For moved vertices, the work goes on `pending` and the scene is not touched yet. */
  find(drawn: DrawnGeometry, round: number, pending: (() => void)[]): Shape {
    const owner = drawn.isDeformed ? drawn.mesh : drawn.mesh.geometry;
    const variants = this.#known.get(owner) ?? new Map<string, Shape>();
    const key = `${modeOf(drawn.mesh)} ${drawn.vertexCount} ${drawn.ranges}`;
    const shape = variants.get(key);
    if (shape?.round === round) return shape;

    const [faces, vertices, uvs] = [faceFingerprint(drawn), vertexFingerprint(drawn), uvFingerprint(drawn)];
    const id = shape && anyId(shape);
    if (!shape || id === undefined || !(isSame(shape.faces, faces) || this.#hasFaces(id, drawn))) {
      // An animated draw range would otherwise leave one behind each frame.
      for (const [other, old] of variants) if (old.round < round - 1 && old.ids.size === 0) variants.delete(other);
      const fresh = { ids: new Set<number>(), faces, vertices, uvs, round };
      this.#known.set(owner, variants.set(key, fresh));
      return fresh;
    }
    if (!isSame(shape.vertices, vertices)) {
      const positions = readPositions(drawn);
      pending.push(() => {
        this.#scene.update(id, { positions });
        shape.vertices = vertices;
      });
    }
    if (!isSame(shape.uvs, uvs)) {
      const values = readUvs(drawn) ?? null;
      pending.push(() => {
        this.#scene.update(id, { uvs: values });
        shape.uvs = uvs;
      });
    }
    shape.faces = faces;
    shape.round = round;
    return shape;
  }

  /** Adds to `pending` what a look needs of the geometry, where the shape lacks it or it has changed. */
  supply(shape: Shape, drawn: DrawnGeometry, look: Look, pending: (() => void)[]): void {
    const { attributes, groups } = drawn.mesh.geometry;
    const follow = (name: SurfaceAttribute, fingerprint: Fingerprint, read: () => AttributeValues | undefined) => {
      shape.attributes ??= new Map();
      const known = shape.attributes.get(name) ?? { round: -1 };
      // Of two meshes that need different values, the first has its way in every sync.
      if (known.round === shape.round) return;
      shape.attributes.set(name, Object.assign(known, { round: shape.round }));
      if (known.fingerprint && isSame(known.fingerprint, fingerprint)) return;
      const values = read();
      pending.push(() => {
        const id = anyId(shape);
        if (id !== undefined) setAttribute(stores.get(this.#scene) as Store, id, name, values);
        known.fingerprint = fingerprint;
      });
    };
    if (look.surfaces.length > 1) {
      const fingerprint = groups.flatMap(({ start, count, materialIndex }) => [start, count, materialIndex]);
      follow("material", fingerprint, () => readMaterialIndices(drawn));
    }
    if (look.channel > 0) {
      const name = `uv${look.channel}`;
      follow("second-uv", [attributes[name], versionOf(attributes[name])], () => readUvs(drawn, name));
    }
    if (look.hasVertexAlpha) follow("alpha", [attributes.color, versionOf(attributes.color)], () => readAlphas(drawn));
  }

  /** An index that is uploaded again is often the same, as when a batch grows, and then the ids can stay. */
  #hasFaces(id: number, drawn: DrawnGeometry): boolean {
    const [known, indices] = [this.#scene.geometry(id), readIndices(drawn)];
    if (indices) return isSame(known.indices, indices);
    return readPositions(drawn).every((value, at) => Number.isNaN(value) === Number.isNaN(known.positions[at]));
  }
}
