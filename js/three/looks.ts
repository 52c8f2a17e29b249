// Joins a mesh's materials into what its object needs.

import type { Material, Mesh, Object3D } from "three";
import type { Side, Surface } from "../host-materials.js";
import { type Fingerprint, isSame } from "./fingerprint.js";
import { type Clipping, clippingAt, isClippingGroup, PLAIN, surfaceOf, UNCLIPPED } from "./materials.js";

/** The most that an object takes. More are left to its surfaces. */
const MAX_PLANES = 12;
const OTHER_SIDE = { front: "back", back: "front", both: "both" } as const;

const clipFingerprint = ({ clip, clipIntersection }: Clipping) => [clip.length, ...clip, ...clipIntersection];

const fingerprintOf = (surface: Surface): Fingerprint => [
  surface.side,
  surface.cutoff,
  surface.opacity,
  surface.hasVertexAlpha,
  ...clipFingerprint(surface),
  ...surface.maps.flatMap((map) => [map.image, map.isNearest, map.channel, ...map.wrap, ...map.transform]),
];

const agree = (surfaces: readonly Surface[], fingerprint: (surface: Surface) => Fingerprint): boolean =>
  surfaces.every((surface, at) => at === 0 || isSame(fingerprint(surface), fingerprint(surfaces[0] as Surface)));

const clips = ({ clip, clipIntersection }: Clipping): boolean => clip.length + clipIntersection.length > 0;

/** What all of a mesh's materials agree on is the object's own state, which is exact and quick. The rest is in `surfaces`. */
export class Look {
  readonly isDrawn: boolean;
  readonly clips: boolean;
  readonly side: Side;
  readonly clip: readonly number[];
  readonly clipIntersection: boolean;
  /** None, one for all triangles, or one for each of the mesh's materials. */
  readonly surfaces: readonly Surface[];
  /** The set of texture coordinates that it needs beside the first, or 0. */
  readonly channel: number;
  readonly hasVertexAlpha: boolean;
  /** Whether it needs more of a geometry than its positions, indices and first texture coordinates. */
  readonly needsAttributes: boolean;
  readonly #used: readonly Surface[];
  readonly #listed: readonly Surface[];
  readonly #fingerprint: Fingerprint;
  #mirrored: Look | undefined;
  #unclipped: Look | undefined;
  #withoutFaces: Look | undefined;

  /** `used` are those of the groups that are drawn. `listed` is by material index, where each triangle has just one. */
  constructor(used: readonly Surface[], listed: readonly Surface[] = []) {
    [this.#used, this.#listed] = [used, listed];
    const { side, clip, clipIntersection } = used[0] ?? PLAIN[2];
    const sharesSide = agree(used, (surface) => [surface.side]);
    const planes = clip.length > 0 ? clip : clipIntersection;
    const fitsObject = planes.length === clip.length + clipIntersection.length && planes.length <= MAX_PLANES * 4;
    const sharesClip = fitsObject && agree(used, clipFingerprint);
    this.isDrawn = used.some(({ opacity, cutoff }) => !(opacity < cutoff));
    this.clips = used.some(clips);
    this.side = sharesSide ? side : "both";
    this.clip = sharesClip ? planes : [];
    this.clipIntersection = sharesClip && clipIntersection.length > 0;

    const restOf = (surface: Surface): Surface => ({
      ...surface,
      ...(sharesSide && { side: "both" }),
      ...(sharesClip && UNCLIPPED),
    });
    const rest = this.isDrawn ? used.map(restOf) : [];
    if (rest.every((surface) => surface.side === "both" && surface.cutoff === 0 && !clips(surface))) this.surfaces = [];
    else this.surfaces = agree(rest, fingerprintOf) ? rest.slice(0, 1) : listed.map(restOf);
    this.channel = this.surfaces.flatMap(({ maps }) => maps).find(({ channel }) => channel > 0)?.channel ?? 0;
    this.hasVertexAlpha = this.surfaces.some(({ hasVertexAlpha }) => hasVertexAlpha);
    this.needsAttributes = this.surfaces.length > 1 || this.channel > 0 || this.hasVertexAlpha;
    this.#fingerprint = this.surfaces.flatMap(fingerprintOf);
  }

  /** For an instance whose own matrix mirrors. three.js turns its culling round only by the mesh's matrix. */
  get mirrored(): Look {
    this.#mirrored ??= this.#map((surface) => ({ ...surface, side: OTHER_SIDE[surface.side] }));
    return this.#mirrored;
  }

  /** For points and lines, which have no sides. A point's map lies over its square, and says nothing of its middle. */
  get withoutFaces(): Look {
    this.#withoutFaces ??= this.#map((surface) => {
      const isKept = !surface.hasVertexAlpha && surface.opacity >= surface.cutoff;
      return { ...surface, side: "both", maps: [], ...(isKept && { cutoff: 0 }) };
    });
    return this.#withoutFaces;
  }

  get unclipped(): Look {
    this.#unclipped ??= this.clips ? this.#map((surface) => ({ ...surface, ...UNCLIPPED })) : this;
    return this.#unclipped;
  }

  hasClipOf(other: Look): boolean {
    return this.clipIntersection === other.clipIntersection && isSame(this.clip, other.clip);
  }

  hasSurfacesOf(other: Look): boolean {
    return isSame(this.#fingerprint, other.#fingerprint);
  }

  equals(other: Look): boolean {
    return this.side === other.side && this.hasClipOf(other) && this.hasSurfacesOf(other);
  }

  #map(change: (surface: Surface) => Surface): Look {
    return new Look(this.#used.map(change), this.#listed.map(change));
  }
}

const PLAIN_LOOKS = PLAIN.map((surface) => new Look([surface]));
/** That of an object which has been given none. */
export const NO_LOOK = PLAIN_LOOKS[2] as Look;

/** It reads each material once a sync. */
export class Looks {
  readonly #known = new Map<Material, Look>();
  #lastMaterial: Material | undefined;
  #lastLook = NO_LOOK;
  /** Few scenes have any, and the others are spared a look at each mesh's ancestors. */
  #hasClippingGroups = false;

  /** Call it for each object before those below it. */
  note(object: Object3D): void {
    this.#hasClippingGroups ||= isClippingGroup(object);
  }

  forget(): void {
    if (this.#known.size > 0) this.#known.clear();
    [this.#lastMaterial, this.#lastLook] = [undefined, NO_LOOK];
  }

  of(mesh: Mesh): Look {
    const { material } = mesh;
    const around = this.#hasClippingGroups ? clippingAt(mesh.parent) : UNCLIPPED;
    if (Array.isArray(material)) return this.#ofGroups(mesh, material, around);
    return around === UNCLIPPED ? this.#ofOne(material) : new Look([surfaceOf(material, around)]);
  }

  #ofOne(material: Material): Look {
    if (material === this.#lastMaterial) return this.#lastLook;
    let look = this.#known.size > 0 ? this.#known.get(material) : undefined;
    if (!look) {
      const surface = surfaceOf(material, UNCLIPPED);
      look = PLAIN_LOOKS[PLAIN.indexOf(surface)];
      if (!look) {
        look = new Look([surface]);
        this.#known.set(material, look);
      }
    }
    this.#lastMaterial = material;
    this.#lastLook = look;
    return look;
  }

  #ofGroups({ geometry: { groups } }: Mesh, materials: Material[], around: Clipping): Look {
    const indices = new Set<number>();
    for (const { materialIndex = 0 } of groups) if (materials[materialIndex]?.visible) indices.add(materialIndex);
    if (around === UNCLIPPED) {
      const [first = NO_LOOK, ...others] = Array.from(indices, (index) => this.#ofOne(materials[index] as Material));
      if (others.every((look) => look === first)) return first;
    }
    const listed = Array.from(materials, (material) => surfaceOf(material, around));
    const sorted = [...groups].sort((a, b) => a.start - b.start);
    // Faces that several materials draw are there wherever any of them leaves them.
    const overlap = sorted.some(({ start, count }, at) => start + count > (sorted[at + 1]?.start ?? Infinity));
    return new Look(
      Array.from(indices, (index) => listed[index] as Surface),
      overlap ? [] : listed,
    );
  }
}
