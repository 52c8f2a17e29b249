// Numbers the points and segments of `Points` and of lines by the `index` that three.js's Raycaster gives them.

import type { Line, LineLoop, LineSegments, Mesh, Object3D, Points, Vector3 } from "three";
import type { Primitive } from "../types.js";

/** Undefined for what draws none. Points and lines go by the type `Mesh` in this folder, which has all that is read of them. */
export function primitiveOf(object: Object3D): Primitive | undefined {
  if ((object as Mesh).isMesh) return "triangles";
  if ((object as Points).isPoints) return "points";
  return (object as Line).isLine ? "lines" : undefined;
}

export function modeOf(object: Object3D): Primitive | "loop" | "strip" | undefined {
  if (!(object as Line).isLine || (object as LineSegments).isLineSegments) return primitiveOf(object);
  return (object as LineLoop).isLineLoop ? "loop" : "strip";
}

/** Stands for the index at which WebGL ends one strip or loop and starts another. */
export const RESTART = -1;

/** A segment's number is the place of its first vertex in the index. So `LineSegments` use only every other number. */
export function forEachSegment(
  line: Object3D,
  [start, end]: readonly [number, number],
  vertexAt: (place: number) => number,
  onSegment: (number: number, from: number, to: number) => void,
): void {
  const mode = modeOf(line);
  let first = start;
  for (let place = start; place < end; place += mode === "lines" ? 2 : 1) {
    const [from, to] = [vertexAt(place), place + 1 < end ? vertexAt(place + 1) : RESTART];
    if (from === RESTART) first = place + 1;
    else if (to !== RESTART) onSegment(place, from, to);
    else if (mode === "loop" && place > first) onSegment(place, from, vertexAt(first));
  }
}

/** What `Mesh.getVertexPosition` does with morphs, for the objects that lack it. */
export function morphedPosition({ geometry, morphTargetInfluences }: Mesh, vertex: number, point: Vector3): void {
  const { x, y, z } = point.fromBufferAttribute(geometry.getAttribute("position"), vertex);
  const base = geometry.morphTargetsRelative ? 0 : 1;
  geometry.morphAttributes.position?.forEach((target, at) => {
    const weight = morphTargetInfluences?.[at];
    if (!weight) return;
    point.x += weight * (target.getX(vertex) - base * x);
    point.y += weight * (target.getY(vertex) - base * y);
    point.z += weight * (target.getZ(vertex) - base * z);
  });
}
