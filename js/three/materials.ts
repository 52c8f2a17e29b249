// What one three.js material leaves of the triangles that it draws.

import type { Material, MeshBasicMaterial, Object3D, Plane, ShaderMaterial, VideoTexture } from "three";
import type { AlphaMap, Side, Surface } from "../host-materials.js";
import { alphaMapOf, Channel, hasLoaded } from "./alpha-maps.js";

export type Clipping = Pick<Surface, "clip" | "clipIntersection">;
type Alpha = Pick<Surface, "cutoff" | "opacity" | "maps" | "hasVertexAlpha">;

export const UNCLIPPED: Clipping = { clip: [], clipIntersection: [] };
const OPAQUE: Alpha = { cutoff: 0, opacity: 1, maps: [], hasVertexAlpha: false };
const UNSEEN: Alpha = { ...OPAQUE, cutoff: 1, opacity: 0 };

/** By three.js's `FrontSide`, `BackSide` and `DoubleSide`. Most materials have one of these, and cost no allocation. */
export const PLAIN = (["front", "back", "both"] satisfies Side[]).map((side) => ({
  side,
  ...UNCLIPPED,
  ...OPAQUE,
})) as [Surface, Surface, Surface];

/** Blended, less alpha than this rounds to none. */
const LEAST_ALPHA = 1 / 510;
const [NORMAL_BLENDING, ADDITIVE_BLENDING] = [1, 2];

/** `around` is what the mesh's ancestors clip. */
export function surfaceOf(material: Material | undefined, around: Clipping): Surface {
  if (!material) return PLAIN[2];
  const plain = PLAIN[material.side] ?? PLAIN[2];
  // A shader of the app's own clips only where it says so, and what it makes of alpha is not known.
  const { isShaderMaterial, clipping: clips } = material as ShaderMaterial;
  const clipping = isShaderMaterial && !clips ? around : withPlanes(around, material);
  // One that writes only depth still hides what is behind it.
  const leavesNoTrace = material.colorWrite === false && !material.depthWrite;
  const alpha = leavesNoTrace ? UNSEEN : isShaderMaterial ? OPAQUE : alphaOf(material as MeshBasicMaterial);
  return clipping === UNCLIPPED && alpha === OPAQUE ? plain : { ...plain, ...clipping, ...alpha };
}

interface Clipper {
  readonly clippingPlanes?: readonly Plane[] | null;
  readonly clipIntersection?: boolean;
}

function withPlanes(clipping: Clipping, { clippingPlanes, clipIntersection }: Clipper): Clipping {
  if (!clippingPlanes?.length) return clipping;
  const list = clipIntersection ? "clipIntersection" : "clip";
  const numbers = [...clipping[list]];
  for (const { normal, constant } of clippingPlanes) {
    const { x, y, z } = normal;
    // One that is no plane, such as one at infinity, has all of space on one side.
    if (Number.isFinite(x + y + z + constant) && (x || y || z)) numbers.push(x, y, z, constant);
    else numbers.push(1, 0, 0, constant < 0 ? -FAR : FAR);
  }
  return { ...clipping, [list]: numbers };
}

const FAR = 1e30;

export const isClippingGroup = (object: Object3D): boolean => "isClippingGroup" in object;

/** By the `ClippingGroup`s at and above an object. */
export function clippingAt(object: Object3D | null): Clipping {
  if (!object) return UNCLIPPED;
  const [above, group] = [clippingAt(object.parent), object as Clipper & { enabled?: boolean }];
  return isClippingGroup(object) && group.enabled ? withPlanes(above, group) : above;
}

function alphaOf(material: MeshBasicMaterial): Alpha {
  const { alphaTest, blending } = material;
  const isBlended = material.transparent && (blending === NORMAL_BLENDING || blending === ADDITIVE_BLENDING);
  const cutoff = alphaTest > 0 ? alphaTest : isBlended || material.alphaHash ? LEAST_ALPHA : 0;
  if (cutoff === 0) return OPAQUE;

  const { opacity, map, alphaMap, vertexColors } = material;
  if (opacity < cutoff || (map && !hasLoaded(map)) || (alphaMap && !hasLoaded(alphaMap))) return UNSEEN;
  const maps: AlphaMap[] = [];
  // Few videos have alpha, and to find that out would take a copy of each frame.
  if (map && (alphaTest > 0 || !(map as VideoTexture).isVideoTexture)) maps.push(alphaMapOf(map, Channel.alpha));
  if (alphaMap) maps.push(alphaMapOf(alphaMap, Channel.green));
  return maps.length > 0 || vertexColors ? { cutoff, opacity, maps, hasVertexAlpha: Boolean(vertexColors) } : OPAQUE;
}
