// Updates world matrices as three.js's renderer would before a frame, so those that an app keeps by hand stay.

import type { Object3D } from "three";

/** What an object's world matrix needs: nothing at all, an update if it asks for one, or an update in any case. */
export const Need = { none: 0, ifAsked: 1, update: 2 } as const;
export type Need = (typeof Need)[keyof typeof Need];

/** Of the object, all that is below it, and its ancestors. */
export function updateMatrices(object: Object3D): void {
  updateBranch(object, updateAncestors(object));
}

/** Returns what the object itself needs. Their `matrixWorldNeedsUpdate` stays, for the sake of their other children. */
export function updateAncestors(object: Object3D): Need {
  const { parent } = object;
  if (!parent && !object.matrixWorldAutoUpdate) return Need.none;
  // Anything else without a parent is taken to be in a usual scene, which updates all.
  if (!parent) return "isScene" in object || "isCamera" in object ? Need.ifAsked : Need.update;
  const need = updateAncestors(parent);
  return need === Need.none ? need : updateOne(parent, need);
}

/**
 * One step of a walk from the top. Returns what the children need. A walk that reads each object as it is updated finds
 * it in the cache, and takes far less time than two walks.
 */
export function updateStep(object: Object3D, need: Need, usual: unknown): Need {
  if (need === Need.none || object.children.length === 0 || object.updateMatrixWorld !== usual) {
    return updateBranch(object, need);
  }
  const below = updateOne(object, need);
  object.matrixWorldNeedsUpdate = false;
  return below;
}

/** `Object3D`'s own `updateMatrixWorld`. Skins, cameras and gizmos have others, which must run. */
export function usualUpdate(object: Object3D): unknown {
  const prototype = Object.getPrototypeOf(object);
  return prototype?.updateMatrixWorld ? usualUpdate(prototype) : object.updateMatrixWorld;
}

export function updateBranch(object: Object3D, need: Need): Need {
  if (need !== Need.none) object.updateMatrixWorld(need === Need.update);
  return Need.none;
}

function updateOne(object: Object3D, need: Need): Need {
  if (object.matrixAutoUpdate) object.updateMatrix();
  if (need !== Need.update && !object.matrixWorldNeedsUpdate) return need;
  const { parent, matrix, matrixWorld } = object;
  if (object.matrixWorldAutoUpdate) {
    if (parent) matrixWorld.multiplyMatrices(parent.matrixWorld, matrix);
    else matrixWorld.copy(matrix);
  }
  return Need.update;
}
