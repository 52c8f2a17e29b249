// The built-in model: a pipe elbow between two bolted flanges.

import type { Scene, Vec3 } from "raypick";

const TURN = 2 * Math.PI;
const BOLTS = 6;
/** A multiple of BOLTS, so that each hole's sector begins on a vertex. */
const STEPS = 36;
const HOLE_STEPS = 20;
const [BORE, PIPE, HUB, RIM] = [26, 32, 42, 74];
const [BOLT_CIRCLE, BOLT_HOLE] = [58, 7];
const [PLATE, NECK, BEND] = [12, 34, 78];

type Loop = readonly Vec3[];

const range = (count: number) => Array.from({ length: count }, (_, place) => place);
const at = (loop: Loop, place: number) => loop[place % loop.length] as Vec3;

/** Level, and anticlockwise seen from above. */
const circle = (radius: number, y: number, steps = STEPS, [x, , z]: Vec3 = [0, 0, 0]): Loop =>
  range(steps).map((step) => {
    const angle = (step / steps) * TURN;
    return [x + radius * Math.cos(angle), y, z - radius * Math.sin(angle)];
  });

/** The triangles between each loop and the next. */
const skin = (loops: readonly Loop[]): Vec3[] =>
  loops.slice(1).flatMap((to, place) => {
    const from = loops[place] as Loop;
    return from.flatMap((a, step) => [a, at(from, step + 1), at(to, step + 1), a, at(to, step + 1), at(to, step)]);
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

/** The flat ring that the bolt holes go through, facing up. */
function boltFace(y: number): Vec3[] {
  const [hub, rim, span] = [circle(HUB, y), circle(RIM, y), STEPS / BOLTS];
  return circle(BOLT_CIRCLE, y, BOLTS).flatMap((centre, bolt) => {
    const steps = range(span + 1).map((step) => STEPS + (bolt - 0.5) * span + step);
    const outline = steps.flatMap((step) => [at(hub, step), at(rim, step)]);
    const [first, last] = [steps[0] as number, steps[span] as number];
    // Without a point on each side of the sector, a triangle there would reach across the hole.
    const sides = [first, last].map((step) => at(circle(BOLT_CIRCLE, y), step));
    return pierce([...outline, ...sides], circle(BOLT_HOLE, y, HOLE_STEPS, centre), centre);
  });
}

function flange(): Vec3[] {
  const holes = circle(BOLT_CIRCLE, 0, BOLTS).flatMap((centre) =>
    skin([PLATE, 0].map((y) => circle(BOLT_HOLE, y, HOLE_STEPS, centre))),
  );
  const rim = [circle(RIM, 0), circle(RIM + 2, 2), circle(RIM + 2, PLATE - 2), circle(RIM, PLATE)];
  const fillet = range(6).map((step) => {
    const angle = (step / 5) * (TURN / 4);
    return circle(HUB - 6 * Math.sin(angle), PLATE + 10 - 6 * Math.cos(angle));
  });
  const neck = [circle(HUB, PLATE), ...fillet, circle(HUB - 6, NECK), circle(BORE, NECK)];
  const seal = [circle(BORE, -3), circle(HUB, -3), circle(HUB, 0)];
  return [...boltFace(PLATE), ...boltFace(0).reverse(), ...holes, ...skin(rim), ...skin([...neck, ...seal])];
}

function bend(): Vec3[] {
  const sweep = (radius: number) =>
    range(9).map((step): Loop => {
      const angle = (step / 8) * (TURN / 4);
      return circle(radius, 0).map(([x, , z]) => [
        BEND + (x - BEND) * Math.cos(angle),
        NECK + (BEND - x) * Math.sin(angle),
        z,
      ]);
    });
  return [...skin(sweep(PIPE)), ...skin(sweep(BORE).reverse())];
}

/** Closer than `fit` would go, since the elbow leaves its box's corners empty. */
export const ELBOW_VIEW = { position: [337, 276, 425], target: [32, 72, -5] } as const;

/** Returns the ids of its parts. */
export function addElbow(scene: Scene): number[] {
  const foot = scene.add({ name: "Lower flange", positions: flange().flat(), color: "#dbe1ea" });
  const pipe = scene.add({ name: "Bend", positions: bend().flat(), color: "#8db8e8" });
  const transform = [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, BEND + NECK, BEND + NECK, 0, 1];
  return [foot, pipe, scene.instance(foot, { name: "Upper flange", transform })];
}
