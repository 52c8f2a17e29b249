// Points and lines by brute force in f64.

import { dot, subtract } from "./meshes.mjs";
import { heightOver, mix, transformed } from "./reference.mjs";

/** Each point or segment with its ends in the world. */
export function worldElements(object, { primitive, positions, indices, transform, size = 3 }) {
  const at = (vertex) => transformed(transform, positions.slice(vertex * 3, vertex * 3 + 3)).slice(0, 3);
  const ends = indices ?? Array.from({ length: positions.length / 3 }, (_, vertex) => vertex);
  const each = primitive === "points" ? 1 : 2;
  return Array.from({ length: ends.length / each }, (_, triangle) => {
    const [first, last] = [ends[triangle * each], ends[triangle * each + each - 1]];
    const radius = Math.max(size / 2, 0.71);
    return { object, triangle, vertices: [first, last, last], ends: [at(first), at(last)], radius };
  });
}

/** With its depth, from 0 to 1. */
export function toWindow({ view, projection, viewport: [left, bottom, width, height] }, point) {
  const [x, y, z, w] = transformed(projection, transformed(view, point));
  return [left + ((x / w + 1) * width) / 2, bottom + ((y / w + 1) * height) / 2, (z / w + 1) / 2];
}

/** What is left of a segment where each function is at least zero. */
export function cut(ends, heights) {
  let [from, to] = ends;
  for (const height of heights) {
    const [first, last] = [height(from), height(to)];
    if (!(first >= 0 || last >= 0)) return undefined;
    if (first < 0) from = mix(from, to, first / (first - last));
    else if (last < 0) to = mix(from, to, first / (first - last));
  }
  return [from, to];
}

export const heightsOf = (clip = []) => clip.map((plane) => (point) => heightOver(plane, point));

/** Where a convex function of a share from 0 to 1 is least, by thirds. */
export function leastShare(cost) {
  let [low, high] = [0, 1];
  for (let step = 0; step < 70; step++) {
    const third = (high - low) / 3;
    if (cost(low + third) <= cost(high - third)) high -= third;
    else low += third;
  }
  return low;
}

/** How far a segment passes from a ray of unit direction, and how far along the ray that is. */
export function passing([from, to], { origin, direction }) {
  const at = (share) => {
    const offset = subtract(mix(from, to, share), origin);
    const distance = Math.max(0, dot(offset, direction));
    return { distance, gap: Math.hypot(...offset.map((value, axis) => value - direction[axis] * distance)) };
  };
  return at(from.every((value, axis) => value === to[axis]) ? 0 : leastShare((share) => at(share).gap));
}

/** Of a segment in window coordinates: its nearest point on screen, and the pixels to that. */
export function nearestOnScreen([from, to], [x, y]) {
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  const share = Math.min(1, Math.max(0, ((x - from[0]) * dx + (y - from[1]) * dy) / (dx * dx + dy * dy) || 0));
  const nearest = mix(from, to, share);
  return { depth: nearest[2], pixels: Math.hypot(nearest[0] - x, nearest[1] - y) };
}
