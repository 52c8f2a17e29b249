// Reads the tables of src/bindings/brep.rs.

import { toArray } from "./results.js";
import type { Between, Body, Edge, Face, Hole, Topology, TriangleSet, Vec3 } from "./types.js";
import type { TableRecord } from "./wasm/core.js";

const FACE_KINDS = ["plane", "cylinder", "cone", "sphere", "torus", "other"] as const;
const EDGE_KINDS = ["line", "circle", "other"] as const;

type Open<T> = { -readonly [Key in keyof T]: T[Key] };

const isThere = (value: number): boolean => !Number.isNaN(value);

export class TableReader {
  readonly #numbers: Float64Array;
  readonly #triangles: Uint32Array;
  readonly #object: number;
  #next = 0;
  #nextTriangle = 0;

  constructor({ numbers, triangles }: TableRecord, object = 0) {
    this.#numbers = numbers;
    this.#triangles = triangles;
    this.#object = object;
  }

  #number(): number {
    return this.#numbers[this.#next++] as number;
  }

  #vector(): Vec3 {
    return [this.#number(), this.#number(), this.#number()];
  }

  #list<T>(read: () => T): T[] {
    const list = [];
    for (let left = this.#number(); left > 0; left--) list.push(read());
    return list;
  }

  #set(): TriangleSet {
    const count = this.#number();
    if (count === 0) return [];
    this.#nextTriangle += count;
    return [{ object: this.#object, triangles: toArray(this.#triangles, this.#nextTriangle - count, count) }];
  }

  face(): Face {
    const [set, id, kind, area] = [this.#set(), this.#number(), this.#number(), this.#number()];
    const face: Open<Face> = { object: this.#object, id, set, kind: FACE_KINDS[kind] as Face["kind"], area };
    const [radius, concave, sweep] = this.#vector();
    const [point, axis] = [this.#vector(), this.#vector()];
    if (isThere(point[0])) face.point = point;
    if (isThere(axis[0])) face.axis = axis;
    if (isThere(radius)) face.radius = radius;
    if (isThere(concave)) face.concave = concave === 1;
    if (isThere(sweep)) face.sweep = sweep;
    return face;
  }

  /** Null at the end of the table. */
  edge(): Edge | null {
    if (this.#next === this.#numbers.length) return null;
    const [id, kind, first, second] = [this.#number(), this.#number(), this.#number(), this.#number()];
    const [length, angle, radius] = this.#vector();
    const [center, axis, object] = [this.#vector(), this.#vector(), this.#object];
    const edge: Open<Edge> = {
      object,
      id,
      set: [{ object, triangles: [], edges: [id] }],
      kind: EDGE_KINDS[kind] as Edge["kind"],
      faces: isThere(second) ? [first, second] : [first],
      points: this.#list(() => this.#vector()),
      length,
    };
    if (isThere(angle)) edge.angle = angle;
    if (isThere(radius)) Object.assign(edge, { center, axis, radius });
    return edge;
  }

  #hole(): Hole {
    const [face, diameter, depth] = this.#vector();
    return { face, diameter, depth, through: this.#number() === 1, point: this.#vector(), axis: this.#vector() };
  }

  #body(): Body {
    const [set, volume] = [this.#set(), this.#number()];
    return isThere(volume) ? { set, closed: true, volume } : { set, closed: false };
  }

  topology(): Topology {
    return {
      faces: this.#list(() => this.face()),
      edges: this.#list(() => this.edge() as Edge),
      holes: this.#list(() => this.#hole()),
      bodies: this.#list(() => this.#body()),
    };
  }

  between(): Between {
    const [angle, distance, centerDistance] = this.#vector();
    const between: Open<Between> = { distance, from: this.#vector(), to: this.#vector() };
    if (isThere(centerDistance))
      between.centers = { distance: centerDistance, from: this.#vector(), to: this.#vector() };
    if (isThere(angle)) between.angle = angle;
    return between;
  }
}
