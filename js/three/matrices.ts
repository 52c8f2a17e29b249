// Updates world matrices as three.js's renderer would before a frame, so those that an app keeps by hand stay.

import type { Object3D } from "three";

/** Of the object, all that is below it, and its ancestors. */
export function updateMatrices(object: Object3D): void {
  let top = object;
  while (top.parent) top = top.parent;
  if (!top.matrixWorldAutoUpdate) return;
  // Unlike `updateWorldMatrix`, this also brings a skin's bind matrix up to date.
  object.updateMatrixWorld(updateAncestor(object.parent));
}

/** Returns whether its children are out of date. Its `matrixWorldNeedsUpdate` stays, for the sake of the others. */
function updateAncestor(object: Object3D | null): boolean {
  if (!object) return false;
  const { parent, matrix, matrixWorld } = object;
  const isForced = updateAncestor(parent);
  if (object.matrixAutoUpdate) object.updateMatrix();
  const isStale = isForced || object.matrixWorldNeedsUpdate;
  if (isStale && object.matrixWorldAutoUpdate) {
    if (parent) matrixWorld.multiplyMatrices(parent.matrixWorld, matrix);
    else matrixWorld.copy(matrix);
  }
  return isStale;
}
