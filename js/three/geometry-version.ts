// The quick check that a mesh still shows the geometry that it did. It allocates nothing in the usual case.

import type { BufferGeometry, Mesh } from "three";
import { isSame, versionOf } from "./fingerprint.js";
import { type Attribute, drawnRanges } from "./geometry.js";

/** It stands for `Infinity`, which an engine would keep in an allocation of its own. */
const ENDLESS = 0x3fffffff;

/** For a mesh that is neither deformed nor instanced. */
export class GeometryVersion {
  readonly #geometry: BufferGeometry;
  /** The last run in which the geometry was as it had been. */
  #run = -1;
  readonly #index: Attribute | null;
  readonly #position: Attribute | undefined;
  readonly #uv: Attribute | undefined;
  /** Versions only rise, so their sum changes whenever one does. */
  readonly #versions: number;
  readonly #indexCount: number | undefined;
  readonly #vertexCount: number | undefined;
  readonly #start: number;
  readonly #count: number;
  /** Only under an array of materials. */
  readonly #ranges: number[] | undefined;

  constructor(mesh: Mesh, materials: boolean) {
    const { index, attributes, drawRange } = mesh.geometry;
    this.#geometry = mesh.geometry;
    this.#index = index;
    this.#position = attributes.position;
    this.#uv = attributes.uv;
    this.#versions = this.#sumOfVersions();
    this.#indexCount = index?.count;
    this.#vertexCount = attributes.position?.count;
    this.#start = drawRange.start;
    this.#count = Math.min(drawRange.count, ENDLESS);
    this.#ranges = Array.isArray(mesh.material) ? drawnRanges(mesh, materials) : undefined;
  }

  /** Within one `run`, the geometry is looked at for only the first of its meshes. */
  fits(mesh: Mesh, materials: boolean, run: number): boolean {
    const { geometry } = mesh;
    return (
      geometry === this.#geometry &&
      (run === this.#run || this.#isCurrent(run)) &&
      !(mesh.morphTargetInfluences && geometry.morphAttributes.position) &&
      (this.#ranges ? isSame(this.#ranges, drawnRanges(mesh, materials)) : !Array.isArray(mesh.material))
    );
  }

  #isCurrent(run: number): boolean {
    const { index, attributes, drawRange } = this.#geometry;
    const isCurrent =
      index === this.#index &&
      attributes.position === this.#position &&
      attributes.uv === this.#uv &&
      this.#sumOfVersions() === this.#versions &&
      index?.count === this.#indexCount &&
      this.#position?.count === this.#vertexCount &&
      drawRange.start === this.#start &&
      Math.min(drawRange.count, ENDLESS) === this.#count;
    if (isCurrent) this.#run = run;
    return isCurrent;
  }

  #sumOfVersions(): number {
    return (versionOf(this.#index) ?? 0) + (versionOf(this.#position) ?? 0) + (versionOf(this.#uv) ?? 0);
  }
}
