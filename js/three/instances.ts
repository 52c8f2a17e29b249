// Tells what a mesh shows: which part of its geometry, how many times, and where.

import type { BatchedMesh, InstancedMesh, Matrix4, Mesh, Object3D, SkinnedMesh } from "three";
import { makeError } from "../errors.js";
import { type DrawnGeometry, drawnRanges } from "./geometry.js";
import { primitiveOf } from "./primitives.js";

/** Each geometry of a batch keeps a place for the faces before it. This many indices in all are about 400 MB. */
const MAX_BATCH_PADDING = 60_000_000;

/** `local` comes before the mesh's own world matrix, and is valid only during the call. */
export type OnInstance = (drawn: DrawnGeometry, visible: boolean, instanceId?: number, local?: Matrix4) => void;

/** Fat lines and other instanced geometry are mirrored by a shader, and a GLBufferAttribute is only on the GPU. */
export function canLink(object: Object3D, allPrimitives: boolean): object is Mesh {
  const { isMesh, geometry } = object as Mesh;
  const position = (isMesh || (allPrimitives && primitiveOf(object))) && geometry?.attributes?.position;
  return Boolean(position && !("isInstancedBufferGeometry" in geometry) && !("isGLBufferAttribute" in position));
}

/** A plain mesh has one. With `materials`, the groups whose material is hidden are left out. */
export function forEachInstance(mesh: Mesh, materials: boolean, onInstance: OnInstance): void {
  if ((mesh as BatchedMesh).isBatchedMesh) {
    visitBatch(mesh as BatchedMesh, onInstance);
    return;
  }
  const { geometry, isInstancedMesh, count, instanceMatrix } = mesh as InstancedMesh;
  const ranges = drawnRanges(mesh, materials);
  if (ranges.length === 0) return;
  // A morphed mesh has vertices of its own even at rest, so that its id outlasts an animation.
  const isMorphed = Boolean(geometry.morphAttributes.position && mesh.morphTargetInfluences);
  const isDeformed = isMorphed || (mesh as SkinnedMesh).isSkinnedMesh === true;
  const drawn = { mesh, ranges, vertexCount: geometry.getAttribute("position").count, isDeformed };
  if (!isInstancedMesh) onInstance(drawn, true);
  else {
    const scratch = mesh.matrixWorld.clone();
    const hasOwnMorphs = Boolean((mesh as InstancedMesh).morphTexture && geometry.morphAttributes.position);
    for (let id = 0; id < Math.min(count, instanceMatrix.count); id++) {
      const own = hasOwnMorphs
        ? { ...drawn, mesh: morphedInstance(mesh as InstancedMesh, id), isDeformed: true }
        : drawn;
      onInstance(own, true, id, scratch.fromArray(instanceMatrix.array, id * 16));
    }
  }
}

/** They last, since a deformed shape is known by its mesh. */
const morphedInstances = new WeakMap<Mesh, Mesh[]>();

/** The mesh with one instance's morph weights. */
function morphedInstance(mesh: InstancedMesh, id: number): Mesh {
  const all = morphedInstances.get(mesh) ?? [];
  morphedInstances.set(mesh, all);
  const instance: Mesh = all[id] ?? Object.create(mesh);
  all[id] = instance;
  instance.morphTargetInfluences = mesh.geometry.morphAttributes.position?.map(() => 0);
  mesh.getMorphAt(id, instance);
  // The texture has rows only for the `count` of the time when it was made.
  instance.morphTargetInfluences = instance.morphTargetInfluences?.map((weight) => weight ?? 0);
  return instance;
}

function visitBatch(mesh: BatchedMesh, onInstance: OnInstance): void {
  const scratch = mesh.matrixWorld.clone();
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
    onInstance(drawn, mesh.getVisibleAt(id), id, mesh.getMatrixAt(id, scratch));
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
