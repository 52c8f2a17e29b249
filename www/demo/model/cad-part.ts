// Tells a CAD part from a scan, without working out its faces.

import type { ObjectInfo, Scene, Vec3 } from "raypick";
import { cross, distance, dot, minus, scaled } from "../vectors.js";
import { cornersOf } from "./fingerprint.js";

/** Above this many triangles, faces are worked out only on request. */
export const MOST_TRIANGLES = 300_000;
/** Of a larger model, about so many are looked at. */
const SAMPLED_TRIANGLES = 100_000;
/** A part has this share of its area in so many directions: its flats, or the facets of a shaft. A scan's face every way. */
const [SHARE, DIRECTIONS] = [0.25, 24];
const STEPS = 500;
/** A CAD program makes at least this share of its triangles so many times as long as they are high. */
const [SLIVER_SHARE, SLIVER_ASPECT] = [0.1, 5];
/** An evenly meshed part has this share of its bending in edges of over so many radians. A scan's edges are rounded. */
const [SHARP_SHARE, SHARP_ANGLE] = [1 / 3, 1];

interface Triangle {
  readonly sides: readonly (readonly [Vec3, Vec3])[];
  readonly normal: Vec3;
  readonly area: number;
}

export function isCadPart(scene: Scene, objects: readonly ObjectInfo[], count: number): boolean {
  const stride = count > MOST_TRIANGLES ? Math.ceil(count / SAMPLED_TRIANGLES) : 1;
  const all = () => trianglesOf(cornersOf(scene, objects, stride));
  // A scan of furniture has flats too.
  return hasFlats(all()) && (hasSlivers(all()) || hasSharpEdges(all()));
}

function* trianglesOf(batches: Iterable<Float64Array>): Generator<Triangle> {
  for (const corners of batches) {
    const corner = (at: number) => [corners[at], corners[at + 1], corners[at + 2]] as Vec3;
    for (let at = 0; at < corners.length; at += 9) {
      const [a, b, c] = [corner(at), corner(at + 3), corner(at + 6)];
      const across = cross(minus(b, a), minus(c, a));
      const area = Math.sqrt(dot(across, across)) / 2;
      if (area > 0)
        yield {
          sides: [
            [a, b],
            [b, c],
            [c, a],
          ],
          normal: scaled(across, 0.5 / area),
          area,
        };
    }
  }
}

function hasFlats(triangles: Iterable<Triangle>): boolean {
  const areas = new Map<number, number>();
  let total = 0;
  for (const { normal, area } of triangles) {
    const direction = normal.reduce((key, part) => key * 1024 + Math.round((part + 1) * STEPS), 0);
    areas.set(direction, (areas.get(direction) ?? 0) + area);
    total += area;
  }
  const largest = Float64Array.from(areas.values()).sort().slice(-DIRECTIONS);
  return largest.reduce((sum, area) => sum + area, 0) > SHARE * total;
}

function hasSlivers(triangles: Iterable<Triangle>): boolean {
  let [slivers, total] = [0, 0];
  for (const { sides, area } of triangles) {
    if (sides.some(([from, to]) => distance(from, to) ** 2 > 2 * area * SLIVER_ASPECT)) slivers++;
    total++;
  }
  return slivers > SLIVER_SHARE * total;
}

function hasSharpEdges(triangles: Iterable<Triangle>): boolean {
  // By a number that both of an edge's triangles work out alike, and other edges hardly ever.
  const normals = new Map<number, Vec3>();
  const keyOf = (point: Vec3) => dot(point, [1, Math.E, Math.PI]);
  let [sharp, total] = [0, 0];
  for (const { sides, normal } of triangles) {
    for (const [from, to] of sides) {
      const key = keyOf(from) + keyOf(to);
      const other = normals.get(key);
      if (!normals.delete(key)) normals.set(key, normal);
      const angle = other ? Math.acos(Math.max(-1, Math.min(dot(normal, other), 1))) : 0;
      total += angle * distance(from, to);
      if (angle > SHARP_ANGLE) sharp += angle * distance(from, to);
    }
  }
  return sharp >= SHARP_SHARE * total;
}
