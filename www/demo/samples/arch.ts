// The sample scan: a lower jaw's fourteen teeth in their gum, as one open surface.

import type { Scene } from "raypick";
import type { Sample } from "./sample.js";
import { range } from "./shapes.js";
import { type Field, surfaceNet } from "./surface-nets.js";

/** From the middle backward: incisors, the canine, premolars and molars. `taper` thins a crown toward its top. */
const CROWNS = [
  { width: 6.6, depth: 6.8, height: 8.6, taper: 0.62, cusps: 0 },
  { width: 6.8, depth: 7, height: 8.4, taper: 0.6, cusps: 0 },
  { width: 7.4, depth: 8, height: 9, taper: 0.45, cusps: 1 },
  { width: 7.4, depth: 8.2, height: 7.6, taper: 0.1, cusps: 2 },
  { width: 7.6, depth: 8.8, height: 7.4, taper: 0.08, cusps: 2 },
  { width: 11, depth: 10.8, height: 7.2, taper: 0.04, cusps: 4 },
  { width: 10.4, depth: 10.4, height: 6.8, taper: 0.04, cusps: 4 },
];
const lengthOf = (crowns: typeof CROWNS) => crowns.reduce((sum, { width }) => sum + width, 0);
const TEETH = CROWNS.map((crown, place) => ({ ...crown, middle: lengthOf(CROWNS.slice(0, place)) + crown.width / 2 }));
const END = lengthOf(CROWNS) - 3;
const CELL = 0.42;

/** One side of the arch, a millimetre a step. It bends most at the front. */
const COURSE = (() => {
  let [x, z] = [0, 0];
  return range(66).map((along) => {
    const heading = 1.38 * Math.tanh(along / 21);
    const point = { along, x, z, dx: Math.cos(heading), dz: -Math.sin(heading) };
    [x, z] = [x + point.dx, z + point.dz];
    return point;
  });
})();

/** How far along the arch a point lies, and how far outside it. Undefined beyond its end. */
function placeOf(x: number, z: number): [along: number, across: number] | undefined {
  let [ahead, across] = [x, z];
  for (const { along, x: fromX, z: fromZ, dx, dz } of COURSE.slice(1)) {
    const [next, nextAcross] = [(x - fromX) * dx + (z - fromZ) * dz, (z - fromZ) * dx - (x - fromX) * dz];
    const share = ahead / (ahead - next);
    if (next < 0) return [along - 1 + share, across + (nextAcross - across) * share];
    [ahead, across] = [next, nextAcross];
  }
  return undefined;
}

const cubed = (value: number) => Math.abs(value * value * value);
const clamped = (value: number) => Math.min(1, Math.max(0, value));

/** About the distance from a tooth, as a function of height. */
function toothAt(
  { width, depth, height, taper, cusps, middle }: (typeof TEETH)[number],
  along: number,
  across: number,
) {
  const [u, v] = [(along - middle) / (0.52 * width), across / (0.5 * depth)];
  const groove = (share: number) => Math.exp(-4 * Math.abs(share));
  const fissures = (cusps > 1 ? 1.5 * groove(v) : 0) + (cusps > 2 ? 0.9 * groove(u) : 0);
  const top = height - (cusps === 1 ? 1.6 * Math.abs(u) : fissures * clamped(3 * (0.85 - Math.abs(u))));
  return (y: number) => {
    const rise = (y - 2) / (y > 2 ? top - 2 : 7);
    return 3 * (Math.cbrt(cubed(u) + cubed(v / (1 - taper * clamped(rise))) + cubed(rise)) - 1);
  };
}

const jaw: Field = (x, z) => {
  const [along, across] = placeOf(Math.abs(x), z) ?? [0, Infinity];
  const aside = Math.hypot(across, Math.max(0, along - END));
  if (aside > 11) return () => 1;
  const teeth = TEETH.filter(({ middle, width }) => Math.abs(along - middle) < 0.65 * width);
  const crowns = teeth.map((tooth) => toothAt(tooth, along, across));
  // The gum swells over each root, and is wider at the back.
  const swell = Math.max(0, ...teeth.map(({ middle, width }) => Math.cos((Math.PI * (along - middle)) / width)));
  const girth = 6 + along / 22 + 0.35 * swell ** 2;
  return (y) => {
    const gum = 7 * (Math.sqrt((aside / girth) ** 2 + ((y + 7) / 9.6) ** 2) - 1);
    // A scanner rounds off every crevice a little.
    let sum = Math.exp(-7 * gum);
    for (const crown of crowns) sum += Math.exp(-7 * crown(y));
    return -Math.log(sum) / 7;
  };
};

export function addArch(scene: Scene): Sample {
  const mesh = surfaceNet(jaw, [-40, -7, -56], [40, 10, 9], CELL);
  return { name: "Dental arch", objects: [scene.add({ ...mesh, color: "#e6d8c3" })], direction: [0.25, 1, 1] };
}
