// Short lists that differ whenever a mesh's faces or vertices may have changed, so that a sync need not read them.

import type { Bone, InterleavedBufferAttribute, SkinnedMesh } from "three";
import type { Attribute, DrawnGeometry } from "./geometry.js";
import { updateMatrices } from "./matrices.js";

export type Fingerprint = readonly unknown[];

export function isSame(a: ArrayLike<unknown>, b: ArrayLike<unknown>): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (!Object.is(a[at], b[at])) return false;
  return true;
}

/** `needsUpdate` raises the version. */
export function versionOf(attribute: Attribute | null | undefined): number | undefined {
  return ((attribute as InterleavedBufferAttribute)?.data ?? attribute)?.version;
}

export const faceFingerprint = ({ mesh: { geometry } }: DrawnGeometry): Fingerprint => [
  geometry.index,
  versionOf(geometry.index),
];

export const uvFingerprint = ({ mesh: { geometry } }: DrawnGeometry): Fingerprint => [
  geometry.attributes.uv,
  versionOf(geometry.attributes.uv),
];

export function vertexFingerprint({ mesh, isDeformed }: DrawnGeometry): Fingerprint {
  const { attributes, morphAttributes, morphTargetsRelative } = mesh.geometry;
  const fingerprint: unknown[] = [attributes.position, versionOf(attributes.position)];
  if (!isDeformed) return fingerprint;

  for (const attribute of [attributes.skinIndex, attributes.skinWeight, ...(morphAttributes.position ?? [])]) {
    fingerprint.push(attribute, versionOf(attribute));
  }
  fingerprint.push(morphTargetsRelative, ...(mesh.morphTargetInfluences ?? []));
  const { skeleton, bindMatrix, bindMatrixInverse } = mesh as SkinnedMesh;
  if (!skeleton) return fingerprint;
  // A skeleton need not be under the linked root.
  for (const bone of skeleton.bones) if (bone && !(bone.parent as Bone)?.isBone) updateMatrices(bone);
  const poses = skeleton.bones.map((bone) => bone?.matrixWorld);
  for (const matrix of [bindMatrix, bindMatrixInverse, ...skeleton.boneInverses, ...poses]) {
    if (matrix) fingerprint.push(...matrix.elements);
  }
  return fingerprint;
}
