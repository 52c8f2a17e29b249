// `Scene.path`, against surfaces that unfold by hand.

import assert from "node:assert/strict";
import { test } from "node:test";
import { init, Scene } from "raypick";
import { Euler, Matrix4, Vector3 } from "three";
import { assertNear } from "../support/assertions.mjs";
import { knot, placement, seeded, sheet, subtract, unwelded } from "../support/meshes.mjs";
import { mix, transformed } from "../support/reference.mjs";
import { box, turned } from "../support/solids.mjs";

await init();

const TOLERANCE = 0.002;
const distance = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));
const meshOf = (triangles) => ({ positions: new Float32Array(triangles.flat(2)) });
const grid = (columns, rows, pointAt) => sheet(columns, rows, (column, row) => pointAt(column / columns, row / rows));
const flat = (u, v) => [u, v, 0];

function trianglesOf(mesh) {
  const { positions } = unwelded(mesh);
  return Array.from({ length: positions.length / 9 }, (_, triangle) =>
    [0, 3, 6].map((corner) => [...positions.subarray(triangle * 9 + corner, triangle * 9 + corner + 3)]),
  );
}

function sceneOf(mesh) {
  const scene = new Scene();
  scene.add(mesh);
  return scene;
}

const find = (scene, from, to, options) => scene.path(scene.closest(from), scene.closest(to), options);

/** Also checks that it joins its ends, over the surface, and is as long as it says. */
async function assertLength(scene, from, to, expected, size = 1) {
  const label = `from ${from} to ${to}`;
  const path = await find(scene, from, to);
  assert.ok(path, `no path ${label}`);
  const { points, length } = path;
  assertNear(length, expected, expected * TOLERANCE + size * 1e-6, label);
  assertNear(points[0], from, size * 1e-5, label);
  assertNear(points.at(-1), to, size * 1e-5, label);
  let sum = 0;
  for (const [index, point] of points.slice(1).entries()) {
    assert.notDeepEqual(point, points[index], label);
    assertNear(scene.closest(mix(points[index], point, 0.4)).distance, 0, size * 1e-5, label);
    sum += distance(points[index], point);
  }
  assertNear(sum, length, size * 1e-9, label);
}

/** Ends that often lie on the sides and vertices of a grid of eighths. */
const shareFrom = (random) => () => (random() < 0.4 ? Math.round(random() * 8) / 8 : random());

/** Tries seeded pairs of ends on a surface that is given by two shares. */
async function assertPairs(scene, pointAt, lengthOf, { count = 60, size = 1 } = {}) {
  const share = shareFrom(seeded(1));
  for (let pair = 0; pair < count; pair++) {
    const [from, to] = [0, 1].map(() => [share(), share()]);
    await assertLength(scene, pointAt(...from), pointAt(...to), lengthOf(from, to), size);
  }
  scene.dispose();
}

/** The least over every chain of faces, unfolded, in which the straight line crosses each hinge. */
function overBox(half, from, to) {
  const onward = (point, axis, sign, seen, hinges, unfold) => {
    let best = Infinity;
    if (to[axis] === sign * half[axis]) {
      const end = unfold(to);
      const crosses = ([a, b]) => {
        const [run, hinge, offset] = [subtract(end, point), subtract(b, a), subtract(a, point)].map(
          (vector) => new Vector3(...vector),
        );
        const across = run.clone().cross(hinge);
        if (across.lengthSq() < 1e-20) return offset.cross(hinge).lengthSq() < 1e-20;
        const shares = [hinge, run].map((other) => offset.clone().cross(other).dot(across) / across.lengthSq());
        return shares.every((share) => share > -1e-9 && share < 1 + 1e-9);
      };
      if (hinges.every(crosses)) best = distance(point, end);
    }
    for (const next of [0, 1, 2].filter((other) => other !== axis)) {
      for (const side of [-1, 1].filter((own) => seen.length < 5 && !seen.includes(own * (next + 1)))) {
        const at = (height, out, along) => Object.assign([], { [axis]: height, [next]: out, [3 - axis - next]: along });
        const hinge = [-1, 1].map((end) =>
          unfold(at(sign * half[axis], side * half[next], end * half[3 - axis - next])),
        );
        const further = (own) =>
          unfold(at(sign * half[axis], side * (half[next] + half[axis] - sign * own[axis]), own[3 - axis - next]));
        best = Math.min(best, onward(point, next, side, [...seen, side * (next + 1)], [...hinges, hinge], further));
      }
    }
    return best;
  };
  const axis = from.findIndex((value, own) => Math.abs(value) === half[own]);
  return onward(from, axis, Math.sign(from[axis]), [Math.sign(from[axis]) * (axis + 1)], [], (point) => point);
}

test("on a box it takes the shortest of all unfoldings, measured after the transform", async () => {
  const random = seeded(2);
  const faces = [0, 1, 2].flatMap((axis) =>
    [-1, 1].flatMap((side) =>
      trianglesOf(grid(7, 5, (u, v) => [0, 1, 2].map((own) => [side, 2 * u - 1, 2 * v - 1][(own + axis) % 3]))),
    ),
  );
  // The second has T-junctions along its edges, and half of its faces wound inwards.
  for (const triangles of [box([-1, -1, -1], [1, 1, 1]), faces]) {
    for (const scale of [
      [1, 1, 1],
      [0.5, -2, 3],
    ]) {
      const [scene, half] = [
        sceneOf({ ...meshOf(triangles), transform: placement([0, 0, 0], scale) }),
        scale.map(Math.abs),
      ];
      const pointOn = () => {
        const axis = Math.floor(random() * 3);
        return half.map((size, own) => size * (own === axis ? Math.sign(random() - 0.5) : 2 * random() - 1));
      };
      for (let pair = 0; pair < 80; pair++) {
        const from = pointOn();
        // Opposite points have several ways of nearly one length.
        const to = pair % 2 ? pointOn() : from.map((value, own) => -value * (Math.abs(value) < half[own] ? 0.99 : 1));
        await assertLength(scene, from, to, overBox(half, from, to));
      }
      const [a, b, c] = half.toSorted();
      const corner = half.map((value) => -value);
      await assertLength(scene, corner, half, 2 * Math.hypot(a + b, c));
      scene.dispose();
    }
  }
});

test("on a grid it is straight in every direction, at any scale and place", async () => {
  for (const size of [1e-12, 1, 1e12]) {
    const turn = new Matrix4().makeRotationFromEuler(new Euler(0.3, 0.5, 0.7)).setPosition(size, 0, 2 * size);
    for (const matrix of [new Matrix4(), turn]) {
      const pointAt = (u, v) => transformed(matrix.elements, [u * size, v * size, 0]).slice(0, 3);
      const scene = sceneOf(grid(32, 16, pointAt));
      await assertPairs(scene, pointAt, (from, to) => distance(from, to) * size, { size, count: 30 });
    }
  }
});

test("on a folded sheet it is as long as on the flat one, however the triangles are stored", async () => {
  const folded = (u, v) => [0.6 * u, v, 0.8 * Math.abs((u % 0.25) - 0.125)];
  const [mesh, random] = [grid(16, 8, folded), seeded(3)];
  const triangles = trianglesOf(mesh);
  const strips = [3, 7, 4, 11].flatMap((rows, strip) =>
    trianglesOf(grid(2, rows, (u, v) => folded((strip + u) / 4, v))).map((corners) =>
      corners.map(([x, y, z]) => [x + strip * 1e-6, y, z]),
    ),
  );
  const withoutArea = triangles.flatMap(([a, b, c]) => [
    [a, mix(a, b, 0.5), c],
    [mix(a, b, 0.5), b, c],
    [a, b, mix(a, b, 0.5)],
    [a, a, c],
  ]);
  const wound = triangles.map((corners) => (random() < 0.5 ? corners.toReversed() : corners));
  for (const stored of [mesh, ...[wound, strips, withoutArea, [...triangles, ...wound]].map(meshOf)]) {
    await assertPairs(sceneOf(stored), folded, distance, { size: 3 });
  }
});

test("on a cylinder of slivers it goes the shorter way round", async () => {
  const [steps, height] = [200, 30];
  const corner = (step) => [Math.cos((step / steps) * 2 * Math.PI), Math.sin((step / steps) * 2 * Math.PI)];
  const pointAt = (u, v) => [
    ...mix(corner(Math.floor(u * steps)), corner(Math.floor(u * steps) + 1), (u * steps) % 1),
    v * height,
  ];
  const lengthOf = ([u, v], [s, t]) =>
    Math.hypot(
      Math.min(Math.abs(u - s), 1 - Math.abs(u - s)) * steps * distance(corner(0), corner(1)),
      (v - t) * height,
    );
  const wall = [
    [1, 0],
    [1, height],
  ];
  await assertPairs(sceneOf(meshOf(turned(wall, steps))), pointAt, lengthOf);
  const capped = sceneOf(meshOf(turned([[0, 0], ...wall, [0, height]], steps)));
  await assertLength(capped, [0, 0, 0], [0, 0, height], height + 2);
  await assertLength(capped, [0.9, 0.1, 0], [-0.5, -0.3, 0], Math.hypot(1.4, 0.4));
  capped.dispose();
});

test("it bends round the corners of a hole or of hidden triangles, on the nearer side", async () => {
  const isInHole = (corners) => corners.every(([x, y]) => Math.abs(x - 0.5) <= 0.25 && Math.abs(y - 0.5) <= 0.25);
  const [triangles, random] = [trianglesOf(grid(16, 16, flat)), seeded(4)];
  const labelled = sceneOf(meshOf(triangles));
  labelled.labels.setArray(labelled.objects()[0].id, triangles.map(isInHole).map(Number));
  labelled.labels.define(1, { visible: false });
  for (const scene of [sceneOf(meshOf(triangles.filter((own) => !isInHole(own)))), labelled]) {
    for (let pair = 0; pair < 40; pair++) {
      const [from, to] = [0, 0.75].map((left) => [left + random() / 4, 0.25 + random() / 2, 0]);
      const ways = [0.25, 0.75].map((y) => distance(from, [0.25, y, 0]) + 0.5 + distance([0.75, y, 0], to));
      await assertLength(scene, from, to, Math.min(...ways));
    }
    scene.dispose();
  }
});

test("it may start or end in a triangle without area", async () => {
  const [a, b, c, d, middle] = [flat(0, 0), flat(1, 0), flat(1, 1), flat(0, 1), flat(0.5, 0.5)];
  const scene = sceneOf(
    meshOf([
      [a, middle, c],
      [a, b, c],
      [a, middle, d],
      [middle, c, d],
    ]),
  );
  const sliver = { object: scene.objects()[0].id, triangle: 0, barycentric: [0.5, 0.5, 0] };
  for (const point of [flat(0.9, 0.2), flat(0.1, 0.4), flat(0.7, 0.9)]) {
    const ends = [sliver, scene.closest(point)];
    for (const pair of [ends, ends.toReversed()]) {
      assertNear((await scene.path(...pair)).length, distance(point, flat(0.25, 0.25)), 1e-6);
    }
  }
  scene.dispose();
});

test("past a saddle it goes through the vertex where no straight line does", async () => {
  // Twelve triangles that go up and down round one vertex make far more than a full turn.
  const height = 0.45;
  const rim = (step) => {
    const [angle, radius] = [((step % 12) * Math.PI) / 6, Math.sqrt(1 - height ** 2)];
    return [radius * Math.cos(angle), radius * Math.sin(angle), step % 2 ? height : -height];
  };
  const wedge = 2 * Math.asin(distance(rim(0), rim(1)) / 2);
  assert.ok(12 * wedge > 2.5 * Math.PI);
  const scene = sceneOf(meshOf(Array.from({ length: 12 }, (_, step) => [[0, 0, 0], rim(step), rim(step + 1)])));
  for (let step = 1; step < 12; step++) {
    const angle = Math.min(Math.PI, Math.min(step, 12 - step) * wedge);
    const expected = Math.sqrt(0.5 ** 2 + 0.3 ** 2 - 2 * 0.5 * 0.3 * Math.cos(angle));
    await assertLength(scene, mix([0, 0, 0], rim(0), 0.5), mix([0, 0, 0], rim(step), 0.3), expected);
  }
  scene.dispose();
});

test("on a sphere it follows a great circle", async () => {
  const pointAt = (u, v) => new Vector3().setFromSphericalCoords(1, v * Math.PI, u * 2 * Math.PI).toArray();
  const [scene, random] = [sceneOf(grid(160, 80, pointAt)), seeded(5)];
  for (let pair = 0; pair < 8; pair++) {
    const [from, to] = [0, 1].map(() => scene.closest(pointAt(random(), random())).point);
    await assertLength(scene, from, to, new Vector3(...from).angleTo(new Vector3(...to)));
  }
  scene.dispose();
});

test("it passes from any fin of an edge to any other", async () => {
  const fin = (index) => (u, v) => [u * Math.cos(2 * index), u * Math.sin(2 * index), v];
  const scene = sceneOf(meshOf([0, 1, 2].flatMap((index) => trianglesOf(grid(3, 4, fin(index))))));
  for (const index of [0, 1, 2]) {
    await assertLength(scene, fin(index)(0.4, 0.1), fin((index + 1) % 3)(0.8, 0.6), 1.3);
  }
  scene.dispose();
});

test("equal ends give one point, and ends in one triangle two", async () => {
  const scene = sceneOf(grid(1, 1, flat));
  assert.deepEqual(await find(scene, [0.5, 0.25, 0], [0.5, 0.25, 0]), { points: [[0.5, 0.25, 0]], length: 0 });
  assert.equal((await find(scene, [0.5, 0.25, 0], [0.9, 0.1, 0])).points.length, 2);
  scene.dispose();
});

test("separate bodies have no path", async () => {
  const scene = sceneOf(meshOf([...box([0, 0, 0], [1, 1, 1]), ...box([2, 0, 0], [3, 1, 1])]));
  assert.equal(await find(scene, [0, 0.5, 0.5], [3, 0.5, 0.5]), null);
  scene.dispose();
});

test("a signal ends the search, and the next gives the same path as before", async () => {
  const [scene, controller] = [sceneOf(knot(60_000)), new AbortController()];
  const ends = [
    [3, 0, 0],
    [-3, 0, 0],
  ];
  const before = await find(scene, ...ends);
  const aborted = find(scene, ...ends, { signal: controller.signal });
  controller.abort();
  await assert.rejects(aborted, { name: "AbortError" });
  assert.deepEqual(await find(scene, ...ends), before);
  scene.dispose();
});
