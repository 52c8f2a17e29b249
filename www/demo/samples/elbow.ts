// The sample part: a pipe elbow between two bolted flanges. Groups are stored for it, so its triangles must not change.

import type { Scene, Vec3 } from "raypick";
import type { Sample } from "./sample.js";
import { boltPlate, circle, type Loop, range, skin, TURN } from "./shapes.js";

const STEPS = 36;
const [BORE, PIPE, HUB, RIM] = [26, 32, 42, 74];
const [PLATE, NECK, BEND] = [12, 34, 78];

const ring = (radius: number, y: number) => circle(radius, y, STEPS);

function flange(): Vec3[] {
  const plate = boltPlate({ hub: HUB, rim: RIM, bolts: 6, boltCircle: 58, boltHole: 7, steps: STEPS }, PLATE);
  const rim = [ring(RIM, 0), ring(RIM + 2, 2), ring(RIM + 2, PLATE - 2), ring(RIM, PLATE)];
  const fillet = range(6).map((step) => {
    const angle = (step / 5) * (TURN / 4);
    return ring(HUB - 6 * Math.sin(angle), PLATE + 10 - 6 * Math.cos(angle));
  });
  const neck = [ring(HUB, PLATE), ...fillet, ring(HUB - 6, NECK), ring(BORE, NECK)];
  const seal = [ring(BORE, -3), ring(HUB, -3), ring(HUB, 0)];
  return [...plate, ...skin(rim), ...skin([...neck, ...seal])];
}

function bend(): Vec3[] {
  const sweep = (radius: number) =>
    range(9).map((step): Loop => {
      const angle = (step / 8) * (TURN / 4);
      return ring(radius, 0).map(([x, , z]) => [
        BEND + (x - BEND) * Math.cos(angle),
        NECK + (BEND - x) * Math.sin(angle),
        z,
      ]);
    });
  return [...skin(sweep(PIPE)), ...skin(sweep(BORE).reverse())];
}

export function addElbow(scene: Scene): Sample {
  const foot = scene.add({ name: "Lower flange", positions: flange().flat(), color: "#dbe1ea" });
  const pipe = scene.add({ name: "Bend", positions: bend().flat(), color: "#8db8e8" });
  const transform = [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, BEND + NECK, BEND + NECK, 0, 1];
  const objects = [foot, pipe, scene.instance(foot, { name: "Upper flange", transform })];
  return { name: "Pipe elbow", objects, direction: [0.7, 0.47, 1] };
}
