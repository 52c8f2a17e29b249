// Solids round the y axis, as the corners of their triangles.

import type { Vec3 } from "raypick";
import { distance } from "../vectors.js";

export const TURN = 2 * Math.PI;
const HOLE_STEPS = 20;

export type Loop = readonly Vec3[];

export const range = (count: number) => Array.from({ length: count }, (_, place) => place);
const at = (loop: Loop, place: number) => loop[place % loop.length] as Vec3;

/** Level, and anticlockwise seen from above. */
export const circle = (radius: number, y: number, steps: number, [x, , z]: Vec3 = [0, 0, 0]): Loop =>
  range(steps).map((step) => {
    const angle = (step / steps) * TURN;
    return [x + radius * Math.cos(angle), y, z - radius * Math.sin(angle)];
  });

/** The triangles between each loop and the next. */
export const skin = (loops: readonly Loop[]): Vec3[] =>
  loops.slice(1).flatMap((to, place) => {
    const from = loops[place] as Loop;
    const isPoint = (loop: Loop) => distance(at(loop, 0), at(loop, 1)) === 0;
    return from.flatMap((a, step) => [
      ...(isPoint(from) ? [] : [a, at(from, step + 1), at(to, step + 1)]),
      ...(isPoint(to) ? [] : [a, at(to, step + 1), at(to, step)]),
    ]);
  });

/** Fills the level area between an outline and a hole, going round both in the order of their angles. */
function pierce(outline: Loop, hole: Loop, centre: Vec3): Vec3[] {
  const angleOf = ([x, , z]: Vec3) => Math.atan2(centre[2] - z, x - centre[0]);
  const corners = [...outline, ...hole].sort((a, b) => angleOf(a) - angleOf(b));
  let outer = corners.findLast((corner) => outline.includes(corner)) as Vec3;
  let inner = corners.findLast((corner) => hole.includes(corner)) as Vec3;
  return corners.flatMap((corner) => {
    const triangle = [inner, outer, corner];
    if (hole.includes(corner)) inner = corner;
    else outer = corner;
    return triangle;
  });
}

/** A flat ring with a circle of bolt holes. */
export interface BoltRing {
  readonly hub: number;
  readonly rim: number;
  readonly bolts: number;
  readonly boltCircle: number;
  readonly boltHole: number;
  /** An even multiple of `bolts`, so that each hole's sector begins on a vertex. */
  readonly steps: number;
}

/** Facing up. */
function boltFace({ hub, rim, bolts, boltCircle, boltHole, steps }: BoltRing, y: number): Vec3[] {
  const [inner, outer, span] = [circle(hub, y, steps), circle(rim, y, steps), steps / bolts];
  return circle(boltCircle, y, bolts).flatMap((centre, bolt) => {
    const sector = range(span + 1).map((step) => steps + (bolt - 0.5) * span + step);
    const outline = sector.flatMap((step) => [at(inner, step), at(outer, step)]);
    const [first, last] = [sector[0] as number, sector[span] as number];
    // Without a point on each side of the sector, a triangle there would reach across the hole.
    const sides = [first, last].map((step) => at(circle(boltCircle, y, steps), step));
    return pierce([...outline, ...sides], circle(boltHole, y, HOLE_STEPS, centre), centre);
  });
}

/** Its top, its underside at y = 0 and its holes, without the walls at hub and rim. */
export function boltPlate(ring: BoltRing, height: number): Vec3[] {
  const holes = circle(ring.boltCircle, 0, ring.bolts).flatMap((centre) =>
    skin([height, 0].map((y) => circle(ring.boltHole, y, HOLE_STEPS, centre))),
  );
  return [...boltFace(ring, height), ...boltFace(ring, 0).reverse(), ...holes];
}
