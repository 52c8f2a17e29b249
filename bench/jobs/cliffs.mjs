// Geometry that a careless query takes quadratic time on, at two sizes ten times apart. A cost that is no worse than
// linear grows by 10× at most. The baseline is left out, since one call can take it minutes.

import { lookAt, perspective, placement, seeded, sheet } from "../../tests/support/meshes.mjs";
import { HEIGHT, WIDTH } from "../inputs.mjs";
import { figure, race, table, times, withScenes } from "../measure.mjs";

const VIEW = {
  view: lookAt([0, 0, 3], [0, 0, 0]),
  projection: perspective(45, WIDTH / HEIGHT, 0.1, 100),
  viewport: [0, 0, WIDTH, HEIGHT],
};
const [X, Y] = [WIDTH / 2 + 3, HEIGHT / 2 + 2];
const TURN = 2 * Math.PI;

/** A sheet whose `pointAt` takes two numbers from 0 to 1. */
const surface = (columns, rows, pointAt) =>
  sheet(columns, rows, (column, row) => pointAt(column / columns, row / rows));

/** It fills the view. */
const wall = (z) => sheet(1, 1, (u, v) => [12 * u - 6, 12 * v - 6, z]);

function ball(triangles, radius, z = 0) {
  const side = Math.round(Math.sqrt(triangles / 2));
  return surface(side, side, (u, v) => {
    const ring = radius * Math.sin(Math.PI * v);
    return [ring * Math.cos(TURN * u), radius * Math.cos(Math.PI * v), z + ring * Math.sin(TURN * u)];
  });
}

/** A cylinder that lies diagonally across the view, each of its triangles as long as itself. */
const slivers = (triangles) =>
  surface(triangles / 2, 1, (u, v) => {
    const [along, across] = [2 * v - 1, 0.3 * Math.cos(TURN * u)];
    return [(along - across) * Math.SQRT1_2, (along + across) * Math.SQRT1_2, 0.3 * Math.sin(TURN * u)];
  });

/** Triangles between the shared vertices and points on a circle. */
function around(shared, triangles, cornersOf) {
  const circle = Array.from({ length: triangles }, (_, step) => (TURN * step) / triangles);
  return {
    positions: new Float32Array([shared, ...circle.map((angle) => [Math.cos(angle), Math.sin(angle), 0])].flat()),
    indices: new Uint32Array(circle.flatMap((_, step) => cornersOf(step))),
  };
}
const fan = (count) => around([0, 0, 0], count, (step) => [0, 1 + step, 1 + ((step + 1) % count)]);
const book = (count) => around([0, 0, -1, 0, 0, 1], count, (step) => [0, 1, 2 + step]);

const one = (mesh) => (scene, size) => scene.add(mesh(size));

function overlapping(scene, count) {
  const [random, first] = [seeded(5), scene.add(ball(200, 0.5))];
  for (let copy = 1; copy < count; copy++) {
    scene.instance(first, { transform: placement([0, 0, 0].map(() => 0.2 * random() - 0.1)) });
  }
}

function behindWall(scene, triangles) {
  scene.add(wall(0));
  if (triangles > 0) scene.add(ball(triangles, 0.03, -1));
}

const layers = (gap) => (scene, count) => {
  for (let layer = count - 1; layer >= 0; layer--) scene.add(wall(-layer * gap));
};

const dab = (scene) => scene.select({ brush: [[X, Y]], radius: 16 }, VIEW);
const snap = (scene) => scene.pick(X, Y, VIEW, { snap: 10 });
const feature = (scene) => scene.pick(X, Y, VIEW, { snap: 10, snapTo: "features" });
const box = (scene) => scene.select({ box: [0, 0, WIDTH, HEIGHT] }, VIEW);
const grow = (scene) => scene.grow({ object: 0, triangle: 0 }, { angle: 180 });

/** To and fro over the whole of a square, in rows that just touch. */
function mow(scene, rows) {
  const radius = 400 / rows;
  const brush = Array.from({ length: 2 * rows + 2 }, (_, end) => [
    (end + 1) & 2 ? 1400 : 500,
    140 + 2 * radius * (end >> 1),
  ]);
  return scene.select({ brush, radius }, VIEW, { contained: true });
}

/** The name, the smaller size, what fills the scene, and the call. */
const CASES = [
  ["A brush dab on slivers at 45°", 10_000, one(slivers), dab],
  ["A brush dab on the hub of a fan", 10_000, one(fan), dab],
  ["A brush dab on overlapping instances", 1000, overlapping, dab],
  ["A snap on slivers at 45°", 10_000, one(slivers), snap],
  ["A snap on the hub of a fan", 10_000, one(fan), snap],
  ["A snap on overlapping instances", 10_000, overlapping, snap],
  ["A snap on a bare wall", 0, behindWall, snap],
  ["A snap on a wall before a dense ball", 100_000, behindWall, snap],
  ["A feature snap on slivers at 45°", 10_000, one(slivers), feature],
  ["A feature snap on the hub of a fan", 10_000, one(fan), feature],
  ["A feature snap on overlapping instances", 10_000, overlapping, feature],
  ["A feature snap on a wall before a dense ball", 100_000, behindWall, feature],
  ["A feature snap on a dense ball", 100_000, one((count) => ball(count, 1)), feature],
  ["A visible-only box over layers", 10, layers(0.01), box],
  ["A visible-only box over coincident layers", 2, layers(0), box],
  ["`grow` on triangles that share one edge", 1000, one(book), grow],
  ["A `contained` brush in touching rows", 2, one(() => sheet(1, 1, (u, v) => [u - 0.5, v - 0.5, 0])), mow],
];

export async function cliffs({ builds }) {
  const rows = [];
  for (const [name, size, fill, call] of CASES) {
    const timeAt = (count) =>
      withScenes(
        builds.slice(0, 1),
        (scene) => fill(scene, count),
        async ([scene]) => (await race([() => call(scene, count)], 3))[0],
      );
    const [small, large] = [await timeAt(size), await timeAt(10 * size)];
    rows.push([name, size.toLocaleString("en"), figure(small), figure(large), times(large / small)]);
  }
  return table("Awkward geometry, at 1920×1080", ["Job", "Size", "ms", "At 10× the size, ms", "Growth"], rows);
}
