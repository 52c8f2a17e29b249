// A model's objects as one mesh in world space, with their vertices and their triangles, segments or points in order.

import type { Scene, Vec3 } from "raypick";
import type { Model } from "../model/model.js";
import { bytesOf } from "../palette.js";
import { cross, dot } from "../vectors.js";
import type { PlyMesh } from "./ply-writer.js";

export function worldMeshOf(scene: Scene, { objects, primitive }: Model): PlyMesh {
  const meshes = objects.map((object) => {
    const info = scene.object(object);
    const mesh = { ...scene.geometry(object), colors: scene.colors(object), primitive };
    // Among lines, a point is a segment without length, and so keeps its number.
    if (info.primitive !== primitive) mesh.indices = new Uint32Array(2 * info.triangles).map((_, at) => at >> 1);
    return placed(mesh, Array.from(info.transform));
  });
  if (meshes.length === 1) return meshes[0] as PlyMesh;
  const total = (key: "positions" | "indices") => meshes.reduce((sum, mesh) => sum + mesh[key].length, 0);
  const [positions, indices] = [new Float64Array(total("positions")), new Uint32Array(total("indices"))];
  const hasColors = primitive !== "triangles" || meshes.some((mesh) => mesh.colors);
  const colors = hasColors ? new Uint8Array(positions.length) : undefined;
  let [start, corners] = [0, 0];
  for (const [place, mesh] of meshes.entries()) {
    positions.set(mesh.positions, start);
    for (const index of mesh.indices) indices[corners++] = start / 3 + index;
    if (colors) {
      const tint = bytesOf(scene.object(objects[place] as number).color);
      for (let at = 0; at < mesh.positions.length; at++) {
        colors[start + at] = Math.round(((mesh.colors?.[at] ?? 255) * (tint[at % 3] as number)) / 255);
      }
    }
    start += mesh.positions.length;
  }
  return { primitive, positions, indices, colors };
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
  if (mesh.primitive === "triangles" && dot(cross(x, y), z) < 0)
    for (let at = 0; at < indices.length; at += 3) indices.subarray(at + 1, at + 3).reverse();
  return mesh;
}
