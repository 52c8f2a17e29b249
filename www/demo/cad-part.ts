// Tells a CAD part from a scan, without working out its faces.

import type { Scene } from "raypick";
import { cornersOf } from "./fingerprint.js";

/** Above this many triangles, faces are worked out only on request. */
const MOST_TRIANGLES = 300_000;
/** A part has this share of its area in so many directions: its flats, or the facets of a shaft. A scan's face every way. */
const [SHARE, DIRECTIONS] = [0.25, 24];
const STEPS = 500;

export function isCadPart(scene: Scene, objects: readonly number[], triangles: number): boolean {
  if (triangles > MOST_TRIANGLES) return false;
  const areas = new Map<number, number>();
  let total = 0;
  for (const corners of cornersOf(scene, objects)) {
    for (let at = 0; at < corners.length; at += 9) {
      const side = (corner: number, axis: number) =>
        (corners[at + 3 * corner + axis] as number) - (corners[at + axis] as number);
      const cross = (a: number, b: number) => side(1, a) * side(2, b) - side(1, b) * side(2, a);
      const normal = [cross(1, 2), cross(2, 0), cross(0, 1)];
      const area = Math.hypot(...normal);
      if (!(area > 0)) continue;
      const direction = normal.reduce((key, part) => key * 1024 + Math.round((part / area + 1) * STEPS), 0);
      areas.set(direction, (areas.get(direction) ?? 0) + area);
      total += area;
    }
  }
  const largest = Float64Array.from(areas.values()).sort().slice(-DIRECTIONS);
  return largest.reduce((sum, area) => sum + area, 0) > SHARE * total;
}
