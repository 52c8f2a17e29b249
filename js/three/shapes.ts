// Knows which objects of a linked scene share a geometry, and whether that geometry is still as three.js has it.

import type { Scene } from "../scene.js";
import { type Fingerprint, faceFingerprint, isSame, uvFingerprint, vertexFingerprint } from "./fingerprint.js";
import { type DrawnGeometry, readIndices, readPositions, readUvs } from "./geometry.js";

export interface Shape {
  /** The objects that show it. */
  readonly ids: Set<number>;
  faces: Fingerprint;
  vertices: Fingerprint;
  uvs: Fingerprint;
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
    const key = `${drawn.vertexCount} ${drawn.ranges}`;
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

  /** An index that is uploaded again is often the same, as when a batch grows, and then the ids can stay. */
  #hasFaces(id: number, drawn: DrawnGeometry): boolean {
    return isSame(this.#scene.geometry(id).indices, readIndices(drawn));
  }
}
