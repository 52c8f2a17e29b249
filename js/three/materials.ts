// What a mesh's materials say of how it is drawn.

import type { Material, Mesh } from "three";

export type Side = "both" | "front" | "back";

/** By three.js's `FrontSide`, `BackSide` and `DoubleSide`. */
const SIDES = ["front", "back", "both"] as const;

const sideOfOne = (material: Material | undefined): Side => SIDES[material?.side ?? 2] ?? "both";

/** A hidden material in an array takes away only its own groups. */
export const isMaterialShown = ({ material }: Mesh): boolean => Array.isArray(material) || Boolean(material?.visible);

/** An object has one side, so where the drawn groups differ it is both. */
export function sideOf({ material, geometry }: Mesh): Side {
  if (!Array.isArray(material)) return sideOfOne(material);
  let side: Side | undefined;
  for (const { materialIndex = 0 } of geometry.groups) {
    const own = material[materialIndex];
    if (own?.visible) side = side === undefined || side === sideOfOne(own) ? sideOfOne(own) : "both";
  }
  return side ?? "both";
}
