// Walks a three.js tree and tells where each mesh, and each instance of one, now stands.

import type { BatchedMesh, InstancedMesh, Matrix4, Mesh, Object3D, SkinnedMesh } from "three";
import { makeError } from "../errors.js";
import { type DrawnGeometry, drawnRanges } from "./geometry.js";

/** Each geometry of a batch keeps a place for the faces before it. This many indices in all are about 400 MB. */
const MAX_BATCH_PADDING = 60_000_000;

/** `local` comes before the mesh's own world matrix, and is valid only during the call. */
export type OnInstance = (drawn: DrawnGeometry, visible: boolean, instanceId?: number, local?: Matrix4) => void;

/** `onMesh` returns what to call for each of that mesh's instances. A plain mesh has one. */
export function forEachMesh(root: Object3D, onMesh: (mesh: Mesh) => OnInstance): void {
  root.parent?.updateWorldMatrix(true, false);
  // Unlike `updateWorldMatrix`, this also brings a skin's bind matrix up to date.
  root.updateMatrixWorld(true);
  let isShown = true;
  for (let above = root.parent; above; above = above.parent) isShown &&= above.visible;

  const scratch = root.matrixWorld.clone();
  const visit = (object: Object3D, isParentShown: boolean) => {
    const visible = isParentShown && object.visible;
    if (hasTriangles(object)) visitMesh(object, visible, scratch, onMesh(object));
    for (const child of object.children) visit(child, visible);
  };
  visit(root, isShown);
}

/** Fat lines and other instanced geometry are mirrored by a shader, and a GLBufferAttribute is only on the GPU. */
function hasTriangles(object: Object3D): object is Mesh {
  const { isMesh, geometry } = object as Mesh;
  const position = isMesh && geometry?.attributes?.position;
  return Boolean(position && !("isInstancedBufferGeometry" in geometry) && !("isGLBufferAttribute" in position));
}

function visitMesh(mesh: Mesh, visible: boolean, scratch: Matrix4, onInstance: OnInstance): void {
  if ((mesh as BatchedMesh).isBatchedMesh) {
    visitBatch(mesh as BatchedMesh, visible, scratch, onInstance);
    return;
  }
  const { geometry, isInstancedMesh, count, instanceMatrix } = mesh as InstancedMesh;
  const ranges = drawnRanges(mesh);
  if (ranges.length === 0) return;
  // A morphed mesh has vertices of its own even at rest, so that its id outlasts an animation.
  const isMorphed = Boolean(geometry.morphAttributes.position && mesh.morphTargetInfluences);
  const isDeformed = !isInstancedMesh && (isMorphed || (mesh as SkinnedMesh).isSkinnedMesh === true);
  const drawn = { mesh, ranges, vertexCount: geometry.getAttribute("position").count, isDeformed };
  if (!isInstancedMesh) onInstance(drawn, visible);
  else {
    for (let id = 0; id < Math.min(count, instanceMatrix.count); id++) {
      onInstance(drawn, visible, id, scratch.fromArray(instanceMatrix.array, id * 16));
    }
  }
}

function visitBatch(mesh: BatchedMesh, visible: boolean, scratch: Matrix4, onInstance: OnInstance): void {
  const geometries = new Map<number, DrawnGeometry>();
  let padding = 0;
  for (let id = 0, left = mesh.instanceCount; left > 0 && id < mesh.maxInstanceCount; id++) {
    const geometryId = geometryIdAt(mesh, id);
    if (geometryId < 0) continue;
    left--;
    let drawn = geometries.get(geometryId);
    if (!drawn) {
      const range = mesh.getGeometryRangeAt(geometryId);
      if (!range || range.count < 3) continue;
      const { start, count, vertexStart, vertexCount } = range;
      drawn = { mesh, ranges: [start, start + count], vertexCount: vertexStart + vertexCount, isDeformed: false };
      geometries.set(geometryId, drawn);
      padding += start;
      if (padding > MAX_BATCH_PADDING) {
        throw makeError("too-large", "a BatchedMesh has too many geometries for its size; split it into smaller ones");
      }
    }
    onInstance(drawn, visible && mesh.getVisibleAt(id), id, mesh.getMatrixAt(id, scratch));
  }
}

/** Negative for a deleted instance, of which three.js tells only by throwing. */
function geometryIdAt(mesh: BatchedMesh, instanceId: number): number {
  try {
    return mesh.getGeometryIdAt(instanceId);
  } catch {
    return -1;
  }
}
