// Plain f64 versions of the queries, over every triangle. They share no code with the package.

import { cross, dot, subtract } from "./meshes.mjs";

export const transformed = (matrix, [x, y, z]) =>
  [0, 1, 2, 3].map((row) => matrix[row] * x + matrix[4 + row] * y + matrix[8 + row] * z + matrix[12 + row]);
export const determinant = (m) => dot([m[0], m[1], m[2]], cross([m[4], m[5], m[6]], [m[8], m[9], m[10]]));
export const mix = (a, b, share) => a.map((value, axis) => value + (b[axis] - value) * share);
export const centroid = (corners) =>
  [0, 1, 2].map((axis) => (corners[0][axis] + corners[1][axis] + corners[2][axis]) / 3);
export const heightOver = (plane, point) => dot(plane, point) + plane[3];

/** An object's finite triangles in world space. `normal` is on the front side and twice the area long. */
export function worldTriangles(object, { positions, indices, transform, side }) {
  const vertex = (index) => {
    const local = [0, 1, 2].map((axis) => positions[index * 3 + axis]);
    return transform ? transformed(transform, local).slice(0, 3) : local;
  };
  const handedness = transform && determinant(transform) < 0 ? -1 : 1;
  return Array.from({ length: (indices?.length ?? positions.length / 3) / 3 }, (_, triangle) => {
    const corners = [0, 1, 2].map((corner) => vertex(indices?.[triangle * 3 + corner] ?? triangle * 3 + corner));
    const normal = cross(subtract(corners[1], corners[0]), subtract(corners[2], corners[0])).map(
      (value) => value * handedness,
    );
    return { object, triangle, corners, normal, side };
  }).filter(({ corners }) => corners.flat().every(Number.isFinite));
}

/** Möller and Trumbore's test, nearest first. `margin` is the least weight: near zero, the crossing is too close to call. */
export function crossings(
  triangles,
  { origin, direction },
  { near = 0, far = Infinity, side = "both", clip = [], objects } = {},
) {
  const unit = direction.map((value) => value / Math.hypot(...direction));
  const found = [];
  for (const entry of triangles) {
    const [a, b, c] = entry.corners;
    const [ab, ac, offset] = [subtract(b, a), subtract(c, a), subtract(origin, a)];
    const [p, q] = [cross(unit, ac), cross(offset, ab)];
    const scale = 1 / dot(ab, p);
    const [u, v, distance] = [dot(offset, p) * scale, dot(unit, q) * scale, dot(ac, q) * scale];
    const margin = Math.min(u, v, 1 - u - v);
    if (!(margin > -1e-7 && distance >= near && distance <= far)) continue;
    const [point, frontFacing] = [
      origin.map((value, axis) => value + unit[axis] * distance),
      dot(entry.normal, unit) < 0,
    ];
    const admitted =
      ![side, entry.side].includes(frontFacing ? "back" : "front") && (objects?.includes(entry.object) ?? true);
    if (admitted && clip.every((plane) => heightOver(plane, point) >= 0)) {
      found.push({ ...entry, distance, point, frontFacing, margin, barycentric: [1 - u - v, u, v] });
    }
  }
  return found.sort((a, b) => a.distance - b.distance);
}

/** To the triangle's plane if the point is over it, and else to the nearest of its edges. */
export function distanceToTriangle({ corners }, point) {
  const normal = cross(subtract(corners[1], corners[0]), subtract(corners[2], corners[0]));
  const edges = corners.map((from, corner) => [subtract(point, from), subtract(corners[(corner + 1) % 3], from)]);
  if (edges.every(([offset, run]) => dot(cross(run, offset), normal) > 0)) {
    return Math.abs(dot(edges[0][0], normal)) / Math.hypot(...normal);
  }
  const toEdge = ([offset, run]) => {
    const share = Math.min(Math.max(dot(offset, run) / dot(run, run), 0), 1);
    return Math.hypot(...offset.map((value, axis) => value - run[axis] * share));
  };
  return Math.min(...edges.map(toEdge));
}

export const keysOf = (set) =>
  set.flatMap(({ object, triangles }) => triangles.map((triangle) => `${object}:${triangle}`));
export const keyOf = ({ object, triangle }) => `${object}:${triangle}`;
