// A dental arch in millimetres: an open sheet of gum with 14 teeth that touch. The back ones have cusps and fissures.

import { seeded, sheet } from "./meshes.mjs";

const HALF = [10.5, 11, 7.5, 7.5, 7.5, 6.5, 7];
const WIDTHS = [...HALF, ...HALF.toReversed()];
const sum = (values) => values.reduce((total, value) => total + value, 0);
const TEETH = WIDTHS.map((width, at) => ({ width, middle: sum(WIDTHS.slice(0, at)) + width / 2 - sum(HALF) }));
const [LENGTH, RADIUS] = [132, 38];

const clamp = (value) => Math.min(1, Math.max(0, value));
const cubed = (value) => Math.abs(value * value * value);

// Both are about the distance from the surface, and negative inside.
const fromGum = (y, z) => (Math.sqrt((y / 7.5) ** 2 + ((z + 5) / 7.5) ** 2) - 1) * 7;
function fromTooth({ width, middle }, along, y, z) {
  const [x, isMolar, hasCusps] = [along - middle, width > 9, Math.abs(middle) > 20];
  const fissures = hasCusps ? 1.5 * Math.exp(-Math.abs(y) / 1.2) + (isMolar ? Math.exp(-Math.abs(x)) : 0) : 0;
  const height = z - 0.5 + fissures * clamp(z / 4) * clamp((0.46 - Math.abs(x) / width) / 0.16);
  const depth = isMolar ? 5.3 : hasCusps ? 4.3 : 3.4;
  return (Math.cbrt(cubed(x / width / 0.53) + cubed(y / depth) + cubed(height / 7)) - 1) * 4;
}

/** With about this many triangles. `teeth` has a Set of triangles for each tooth. */
export function arch(triangles, { noise = 0.02 } = {}) {
  const rows = Math.round(Math.sqrt(triangles / 10));
  const [columns, random, toothAt] = [rows * 5, seeded(1), []];
  // Rays fan out from a line under the gum, so that they reach the walls of the teeth too.
  const mesh = sheet(columns, rows, (column, row) => {
    const [along, angle] = [(column / columns - 0.5) * LENGTH, (row / rows - 0.5) * 3.5];
    const near = TEETH.filter(({ width, middle }) => Math.abs(along - middle) < width * 0.6);
    let [reach, y, z, tooth] = [8, 0, 0, -1];
    for (let step = 4; step > 0.002; step /= 2) {
      [y, z] = [reach * Math.sin(angle), reach * Math.cos(angle) - 3];
      const distances = near.map((own) => fromTooth(own, along, y, z));
      const [gum, nearest] = [fromGum(y, z), Math.min(...distances)];
      tooth = nearest < gum ? TEETH.indexOf(near[distances.indexOf(nearest)]) : -1;
      reach += Math.exp(-6 * gum) + Math.exp(-6 * nearest) > 1 ? step : -step;
    }
    toothAt.push(tooth);
    const point = [(RADIUS + y) * Math.sin(along / RADIUS), (RADIUS + y) * Math.cos(along / RADIUS), z];
    return point.map((value) => value + (random() + random() + random() - 1.5) * 2 * noise);
  });
  const teeth = TEETH.map(() => new Set());
  for (let triangle = 0; triangle < mesh.indices.length / 3; triangle++)
    teeth[toothAt[mesh.indices[triangle * 3]]]?.add(triangle);
  return { mesh, teeth };
}
