// A model's objects as one mesh in world space, with their vertices and triangles in order.

import type { Scene, Vec3 } from "raypick";
import type { PlyMesh } from "./ply-writer.js";
import { cross, dot } from "./vectors.js";

export function worldMeshOf(scene: Scene, objects: readonly number[]): PlyMesh {
  const meshes = objects.map((object) => placed(scene.geometry(object), Array.from(scene.object(object).transform)));
  if (meshes.length === 1) return meshes[0] as PlyMesh;
  const total = (key: keyof PlyMesh) => meshes.reduce((sum, mesh) => sum + mesh[key].length, 0);
  const [positions, indices] = [new Float64Array(total("positions")), new Uint32Array(total("indices"))];
  let [vertices, corners] = [0, 0];
  for (const mesh of meshes) {
    positions.set(mesh.positions, 3 * vertices);
    for (const index of mesh.indices) indices[corners++] = vertices + index;
    vertices += mesh.positions.length / 3;
  }
  return { positions, indices };
}

/** Moves the mesh in place. */
function placed(mesh: PlyMesh, transform: readonly number[]): PlyMesh {
  if (transform.every((value, at) => value === Number(at % 5 === 0))) return mesh;
  const { positions, indices } = mesh;
  const vectorAt = (all: ArrayLike<number>, at: number) => [all[at], all[at + 1], all[at + 2]] as Vec3;
  const [x, y, z, origin] = [0, 4, 8, 12].map((at) => vectorAt(transform, at)) as [Vec3, Vec3, Vec3, Vec3];
  for (let at = 0; at < positions.length; at += 3) {
    const [u, v, w] = vectorAt(positions, at);
    for (const axis of [0, 1, 2] as const)
      positions[at + axis] = x[axis] * u + y[axis] * v + z[axis] * w + origin[axis];
  }
  // A mirror image would be inside out.
  if (dot(cross(x, y), z) < 0)
    for (let at = 0; at < indices.length; at += 3) indices.subarray(at + 1, at + 3).reverse();
  return mesh;
}
