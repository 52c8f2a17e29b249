import assert from "node:assert/strict";
import { test } from "node:test";
import { init, Scene } from "raypick";
import { modelPath, needsData } from "../../scripts/lib/data.mjs";
import { assertNear, failure } from "../support/assertions.mjs";
import { cube, dot, placement, quad, seeded, sheet, unit, unwelded } from "../support/meshes.mjs";
import { heightOver, worldTriangles } from "../support/reference.mjs";

await init();
const grown = (mesh, triangle, options) => {
  const scene = new Scene();
  return scene.grow({ object: scene.add(mesh), triangle }, options)[0]?.triangles ?? [];
};

/** For consistent winding: compares the normals of triangles that have two positions in common. */
function flood(triangles, seed, degrees, clip = []) {
  const atVertex = new Map();
  for (const entry of triangles)
    for (const corner of entry.corners) atVertex.set(String(corner), [...(atVertex.get(String(corner)) ?? []), entry]);
  const isKept = ({ corners }) => clip.every((plane) => corners.some((corner) => heightOver(plane, corner) >= 0));
  const reached = new Set([triangles[seed]].filter(isKept));
  for (const from of reached) {
    const around = from.corners.flatMap((corner) => atVertex.get(String(corner)));
    for (const to of around.filter((entry, place) => around.indexOf(entry) !== place)) {
      if (isKept(to) && dot(unit(from.normal), unit(to.normal)) >= Math.cos((degrees * Math.PI) / 180)) reached.add(to);
    }
  }
  return [...reached].map(({ triangle }) => triangle).sort((a, b) => a - b);
}

test("grow agrees with a plain flood, whatever the winding, welding, transform and clipping", () => {
  const sizes = new Set();
  for (let seed = 0; seed < 80; seed++) {
    const random = seeded(seed);
    const transform = placement([5, 0, 0], [seed % 3 ? 1 : -2, 1, 0.5 + random()]);
    const mesh = { ...sheet(12, 12, (column, row) => [column, row, random() * 0.6]), transform };
    const [start, angle, clip] = [Math.floor(random() * 288), 10 + random() * 25, seed % 4 ? [] : [[0.1, -1, 0, 7.3]]];
    const expected = flood(worldTriangles(0, mesh), start, angle, clip);
    for (let first = 0; first < mesh.indices.length; first += 3)
      if (random() < 0.5) mesh.indices.subarray(first, first + 3).reverse();
    assert.deepEqual(
      grown(seed % 2 ? mesh : { ...unwelded(mesh), transform }, start, { angle, clip }),
      expected,
      `seed ${seed}`,
    );
    sizes.add(expected.length);
  }
  assert.ok(sizes.size > 30);
});

test("grow takes one face of a cube, or all of it at 90 degrees", () => {
  assert.deepEqual(grown(cube(), 4, { angle: 0 }), [4, 5]);
  assert.deepEqual(grown(cube(), 4, { angle: 89.9 }), [4, 5]);
  assert.equal(grown(cube(), 4, { angle: 90 }).length, 12);
});

test("grow goes straight on past a fin, and through triangles without area, but not round a corner by them", () => {
  const fin = { positions: [0, 0, 0, 0, 1, 0, -1, 0, 0, 0, 0, 1, 1, 0, 0], indices: [0, 1, 2, 0, 1, 3, 0, 1, 4] };
  assert.deepEqual([grown(fin, 0), grown(fin, 1)], [[0, 2], [1]]);
  // Triangle 1 closes a T-junction, and triangle 4 has collapsed onto the same edge.
  const junction = (far) => ({
    positions: [0, 0, 0, 0, 2, 0, -1, 1, 0, 0, 1, 0, ...far],
    indices: [0, 1, 2, 0, 3, 1, 0, 4, 3, 3, 4, 1, 0, 1, 1],
  });
  for (const seed of [0, 1, 3]) assert.deepEqual(grown(junction([1, 1, 0]), seed), [0, 1, 2, 3, 4]);
  assert.deepEqual(grown(junction([0, 1, 1]), 0), [0, 1, 4]);
});

test("grow ends promptly on many copies of a quad, and follows new positions", () => {
  const indices = Uint32Array.from({ length: 600_000 }, (_, place) => quad().indices[place % 6]);
  assert.equal(grown({ ...quad(), indices }, 7).length, 200_000);

  const [scene, { positions }] = [new Scene(), unwelded(quad())];
  const seed = { object: scene.add({ positions }), triangle: 0 };
  assert.deepEqual(scene.grow(seed)[0].triangles, [0, 1]);
  scene.update(0, { positions: positions.map((value, place) => (place < 9 ? value : value + 5)) });
  assert.deepEqual(scene.grow(seed)[0].triangles, [0]);
});

test("on CAD parts, grow agrees with a plain flood from the largest triangles", needsData, async () => {
  for (const file of ["bench/fandisk.obj", "bench/rear_case.stl"]) {
    const scene = new Scene();
    await scene.load(modelPath(file));
    const triangles = worldTriangles(0, scene.geometry(0));
    const area = (numbers) => scene.measure([{ object: 0, triangles: numbers }]).area;
    for (const { triangle } of triangles
      .toSorted((a, b) => Math.hypot(...b.normal) - Math.hypot(...a.normal))
      .slice(0, 3)) {
      // By area, since the plain flood does not know what to make of triangles that have none.
      const expected = area(flood(triangles, triangle, 20));
      assertNear(area(scene.grow({ object: 0, triangle })[0].triangles), expected, expected * 1e-6, file);
    }
  }
});

test("measure is in world units, also mirrored, hidden and far from the origin", () => {
  for (const [centre, mirror] of [
    [[0, 0, 0], 1],
    [[5e8, 5e9, 100], -1],
  ]) {
    const scene = new Scene();
    scene.add({ ...cube(), transform: placement(centre, [0.01 * mirror, 0.02, 0.03]), visible: false });
    const { triangles, area, volume, centroid, normal } = scene.measure();
    assertNear([triangles, area / 0.0088, volume / 48e-6, normal], [12, 1, 1, [0, 0, 0]], 1e-9);
    assertNear(centroid, centre, 1e-6);
    const face = scene.measure([
      { object: 0, triangles: [1] },
      { object: 0, triangles: [0, 1] },
    ]);
    assertNear(
      [face.triangles, face.area, face.normal, face.centroid[2]],
      [2, 0.0008, [0, 0, 1], centre[2] + 0.03],
      1e-12,
    );
  }
  assert.deepEqual(new Scene().measure(), {
    triangles: 0,
    length: 0,
    area: 0,
    volume: 0,
    centroid: [0, 0, 0],
    normal: [0, 0, 0],
  });
});

test("a set or seed that names what is not there is refused", () => {
  const scene = new Scene();
  scene.add(quad());
  assert.throws(() => scene.measure([{ object: 1, triangles: [] }]), failure("invalid-argument", /no object 1/));
  assert.throws(() => scene.measure([{ object: 0, triangles: [2, 0] }]), failure("invalid-argument", /no triangle 2/));
  assert.throws(() => scene.grow({ object: 0, triangle: 2 }), failure("invalid-argument", /no triangle 2/));
});
