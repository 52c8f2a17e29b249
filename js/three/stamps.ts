// Short lists that differ whenever a mesh's faces or vertices may have changed, so that a sync need not read them.

import type { Bone, SkinnedMesh } from "three";
import type { Attribute, Outline } from "./geometry.js";

export type Stamp = readonly unknown[];

export function isSame(a: ArrayLike<unknown>, b: ArrayLike<unknown>): boolean {
  if (a.length !== b.length) return false;
  for (let place = 0; place < a.length; place++) if (!Object.is(a[place], b[place])) return false;
  return true;
}

/** `needsUpdate` raises the version. */
function versionOf(attribute: Attribute | null | undefined): number | undefined {
  return attribute && "data" in attribute ? attribute.data.version : attribute?.version;
}

export const faceStamp = ({ mesh: { geometry } }: Outline): Stamp => [geometry.index, versionOf(geometry.index)];

export function vertexStamp({ mesh, isDeformed }: Outline): Stamp {
  const { attributes, morphAttributes, morphTargetsRelative } = mesh.geometry;
  const stamp: unknown[] = [attributes.position, versionOf(attributes.position)];
  if (!isDeformed) return stamp;

  for (const attribute of [attributes.skinIndex, attributes.skinWeight, ...(morphAttributes.position ?? [])]) {
    stamp.push(attribute, versionOf(attribute));
  }
  stamp.push(morphTargetsRelative, ...(mesh.morphTargetInfluences ?? []));
  const { skeleton, bindMatrix, bindMatrixInverse } = mesh as SkinnedMesh;
  if (!skeleton) return stamp;
  // A skeleton need not be under the linked root.
  for (const bone of skeleton.bones) if (bone && !(bone.parent as Bone)?.isBone) bone.updateWorldMatrix(true, true);
  const poses = skeleton.bones.map((bone) => bone?.matrixWorld);
  for (const matrix of [bindMatrix, bindMatrixInverse, ...skeleton.boneInverses, ...poses]) {
    if (matrix) stamp.push(...matrix.elements);
  }
  return stamp;
}
