import assert from "node:assert/strict";
import { test } from "node:test";
import { init, Scene } from "raypick";
import { assertNear, failure } from "../support/assertions.mjs";
import { obj } from "../support/files.mjs";
import { down, knot, placement, quad, seeded, sheet, subtract, unwelded } from "../support/meshes.mjs";
import { centroid, mix, worldTriangles } from "../support/reference.mjs";

await init();
const sceneOf = (...meshes) => {
  const scene = new Scene();
  for (const mesh of meshes) scene.add(mesh);
  return scene;
};
const Q = [...unwelded(quad()).positions];
const ON_Q = {
  object: 0,
  triangle: 0,
  polygon: 0,
  vertices: [0, 1, 2],
  barycentric: [0.25, 0.5, 0.25],
  distance: 5,
  point: [0.5, -0.5, 0],
  normal: [0, 0, 1],
  frontFacing: true,
};

test("a hit has every field, whatever the direction's length", () => {
  for (const length of [1, 3, 1e-300, 1e300]) {
    assert.deepEqual(sceneOf(quad()).raycast({ origin: [0.5, -0.5, 5], direction: [0, 0, -length] }), ON_Q);
  }
});

test("a ray from too far away for f32 ends, and misses", () => {
  const scene = sceneOf(knot(2000));
  for (const far of [1e39, 1e308]) {
    assert.equal(scene.raycast({ origin: [far, far, far], direction: [1, 2, 3] }), null);
    assert.deepEqual(scene.raycastAll({ origin: [-far, far, 0], direction: [0, 0, 1] }), []);
  }
});

test("a shared edge is one crossing, of the lowest triangle and then of each object", () => {
  for (const mesh of [quad(), unwelded(quad())]) {
    const scene = sceneOf(mesh, mesh);
    assert.deepEqual(
      scene.raycastAll(down(0, 0)).map((hit) => [hit.object, hit.triangle]),
      [
        [0, 0],
        [1, 0],
      ],
    );
    assert.deepEqual(scene.raycast(down(0, 0)), scene.raycastAll(down(0, 0))[0]);
  }
});

test("raycastAll gives any number of hits, whole and in order", () => {
  for (const layers of [7, 8, 9, 16, 17, 100]) {
    const depths = Array.from({ length: layers }, (_, layer) => (layer * 37) % 101);
    const hits = sceneOf(...depths.map((depth) => quad(-depth))).raycastAll(down(0.5, 0.25));
    assert.deepEqual(
      hits.map(({ object, distance, point }) => [depths[object], distance - 5, 0 - point[2]]),
      depths.toSorted((a, b) => a - b).map((depth) => [depth, depth, depth]),
    );
  }
});

test("answers stay the same while use improves the tree, and after the vertices move", () => {
  const [mesh, random] = [knot(20_000), seeded(9)];
  const [used, fresh] = [sceneOf(mesh), () => sceneOf(mesh)];
  const rays = Array.from({ length: 200 }, () => down(6 * random() - 3, 6 * random() - 3));
  const answers = (scene) => rays.map((ray) => scene.raycastAll(ray));
  const expected = answers(fresh());
  assert.ok(expected.flat().length > 150);
  for (let round = 0; round < 100; round++) assert.deepEqual(answers(used), expected);
  mesh.positions = mesh.positions.map((value) => value + Math.sin(value) / 4);
  used.update(0, { positions: mesh.positions });
  assert.deepEqual(answers(used), answers(fresh()));
});

test("the shipped kernels leak no ray through a vertex or an edge", () => {
  const random = seeded(1);
  for (const scale of [1e-6, 1, 1e6]) {
    const pointAt = (column, row) => {
      const [around, polar] = [((column % 40) / 40) * 2 * Math.PI, (row / 30) * Math.PI];
      const ring = row % 30 === 0 ? 0 : Math.sin(polar);
      return [ring * Math.cos(around), ring * Math.sin(around), Math.cos(polar)].map((value) => value * scale);
    };
    const sphere = sheet(40, 30, pointAt);
    const [scene, triangles] = [sceneOf(sphere), worldTriangles(0, sphere)];
    for (const away of [0, 1e7]) {
      const rays = new Float64Array(6 * 170_000);
      for (let start = 0; start < rays.length; start += 6) {
        const [{ corners }, corner] = [triangles[Math.floor(random() * triangles.length)], Math.floor(random() * 3)];
        const target = mix(corners[corner], corners[(corner + 1) % 3], [0, 0.5, random()][(start / 6) % 3]);
        const origin = mix(
          [random(), random(), random()].map((value) => (value - 0.5) * scale),
          target,
          away,
        );
        rays.set([...origin, ...subtract(target, origin)], start);
      }
      // These triangles face inward, so a ray from outside that leaked would find no back to hit.
      assert.equal(
        scene.raycastMany(rays, { side: away ? "back" : "front" }).triangle.indexOf(-1),
        -1,
        `${scale}, ${away}`,
      );
    }
  }
});

test("every inner point of a flat integer grid is hit, also with -0 in the direction", () => {
  const scene = sceneOf(sheet(12, 12, (column, row) => [column - 6, row - 6, 0]));
  for (let cell = 0; cell < 121; cell++) {
    for (const zero of [0, -0]) {
      const ray = { origin: [(cell % 11) - 5, Math.floor(cell / 11) - 5, 5], direction: [zero, zero, -1] };
      assert.deepEqual(
        scene.raycastAll(ray).map((hit) => hit.distance),
        [5],
      );
    }
  }
});

test("scale changes neither the triangle nor the weights", () => {
  for (const scale of [1e-30, 1e-6, 1e6, 1e30]) {
    const hit = sceneOf({ positions: Q.map((value) => value * scale) }).raycast({
      origin: [0.5 * scale, -0.5 * scale, 5 * scale],
      direction: [0, 0, -scale],
    });
    assertNear(
      [hit.triangle, hit.barycentric, hit.distance / scale, hit.normal],
      [0, ON_Q.barycentric, 5, ON_Q.normal],
      1e-6,
    );
  }
});

test("georeferenced doubles keep their precision, as arrays and as an OBJ, also beside a stray", async () => {
  const grid = sheet(50, 50, (column, row) => [500000 + column / 100, 5000000 + row / 100, 100], {
    Type: Float64Array,
  });
  const strayed = {
    positions: [...grid.positions, 0, 0, 0, 1, 0, 0, 0, 1, 0],
    indices: [...grid.indices, 2601, 2602, 2603],
  };
  for (const source of [grid, obj(grid), strayed, obj(strayed)]) {
    const scene = new Scene();
    await scene.load(source);
    for (const { triangle, corners } of worldTriangles(0, grid)) {
      const [x, y, z] = centroid(corners);
      const hit = scene.raycast({ origin: [x, y, 1e4], direction: [0, 0, -1] });
      assertNear([hit.triangle, hit.point], [triangle, [x, y, z]], 1e-6);
    }
    assertNear(scene.geometry(0).positions.subarray(0, grid.positions.length), grid.positions, 1e-7);
  }
});

test("a triangle that is not finite keeps its number and spoils nothing", () => {
  for (const bad of [NaN, Infinity, -Infinity]) {
    const scene = sceneOf({ positions: new Float32Array([-9, -9, 1, 9, -9, 1, 0, bad, 1, ...Q]) });
    assert.deepEqual(
      [down(0.5, -0.5), down(-0.5, 0.5)].map((ray) => scene.raycastAll(ray).map((hit) => hit.triangle)),
      [[1], [2]],
    );
    assert.deepEqual(scene.objects()[0].bounds, [
      [-1, -1, 0],
      [1, 1, 0],
    ]);
    assert.deepEqual([scene.measure().triangles, scene.measure().area], [3, 4]);
  }
});

test("degenerate and repeated triangles are all kept", () => {
  const points = new Float32Array(900_000 + Q.length);
  points.set(Q, 900_000);
  assert.equal(sceneOf({ positions: points }).raycast(down(0, 0)).triangle, 100_000);
  const copies = sceneOf({ ...quad(), indices: Uint32Array.from({ length: 3e6 }, (_, place) => place % 3) });
  assert.equal(copies.raycast(down(0.5, -0.5)).triangle, 0);
  assert.equal(
    copies.select(
      { box: [0, 0, 9, 9] },
      { projection: placement([0, 0, 0]), viewport: [0, 0, 9, 9] },
      { through: true },
    )[0].triangles.length,
    1e6,
  );
});

test("shuffled triangles keep the caller's numbers, and the caller's arrays stay as they were", () => {
  const random = seeded(2);
  const grid = sheet(25, 20, (column, row) => [column, row, 0]);
  const order = Array.from({ length: 1000 }, (_, triangle) => [random(), triangle]).sort(([a], [b]) => a - b);
  const shuffled = {
    ...grid,
    indices: Uint16Array.from(
      order.flatMap(([, triangle]) => [...grid.indices.subarray(triangle * 3, triangle * 3 + 3)]),
    ),
  };
  for (const mesh of [shuffled, unwelded(shuffled)]) {
    const before = structuredClone(mesh);
    const scene = sceneOf(mesh);
    for (const { triangle, corners } of worldTriangles(0, mesh))
      assert.equal(scene.raycast(down(...centroid(corners))).triangle, triangle);
    assert.deepEqual(mesh, before);
    assert.deepEqual([...scene.geometry(0).positions], [...mesh.positions]);
    assert.deepEqual([...scene.geometry(0).indices], [...(mesh.indices ?? Array(3000).keys())]);
  }
});

test("bad arrays are refused with the place and the value", () => {
  const scene = new Scene();
  for (const [change, named] of [
    [{ indices: new Uint32Array([0, 1, 2, 0, 4, 3]) }, /indices\[4\] is 4/],
    [{ indices: [0, -1, 2] }, /indices\[1\].* -1/],
    [{ indices: new Int8Array([0, 1, -2]) }, /indices\[2\].* -2/],
    [{ indices: [0, 1, 1.5] }, /indices\[2\].* 1\.5/],
    [{ indices: [0, 1, 2, 3] }, /indices has 4 numbers/],
    [{ positions: [0, 1, 2, 3] }, /positions has 4 numbers/],
    [{ positions: [0, "1", 2] }, /positions\[1\].*"1"/],
    [{ positions: [1e300, 0, 0, -1e300, 0, 0, 0, 0, 0, 0, 1, 0] }, /vertex 0/],
    [{ indices: undefined }, /4 vertices/],
    [{ colors: new Uint8Array(11) }, /colors has 11/],
    [{ transform: placement([0, 0, 0]).with(3, 2) }, /affine/],
  ]) {
    assert.throws(() => scene.add({ ...quad(), ...change }), failure("invalid-argument", named));
  }
  assert.equal(scene.add(quad()), 0);
});

test("an index out of range is found at every place, whatever its bits", () => {
  const { positions } = quad();
  for (const value of [4, 0x7f80_0000, 0x7fc0_0000, 0x8000_0000, 0x8000_0001, 0xffff_ffff]) {
    for (let place = 0; place < 21; place++) {
      const indices = new Uint32Array(21).fill(3).with(place, value);
      const message = `indices[${place}] is ${value}, but there are 4 vertices`;
      assert.throws(() => new Scene().add({ positions, indices }), { code: "invalid-argument", message });
    }
  }
});

test("a mirror keeps the front side", () => {
  const scene = sceneOf({ ...quad(), transform: placement([0, 0, 0], [-1, 1, 1]) });
  assert.deepEqual(scene.raycast(down(-0.5, -0.5), { side: "front" }), { ...ON_Q, point: [-0.5, -0.5, 0] });
  assert.equal(scene.raycast(down(-0.5, -0.5), { side: "back" }), null);
});

test("distances are in world units, and their limits are inclusive", () => {
  const scene = sceneOf(
    { ...quad(), transform: placement([0, 0, 0], [100, 100, 100]) },
    { ...quad(), transform: placement([0, 0, 1], [0.01, 0.01, 0.01]) },
  );
  const objectsWithin = (options) => scene.raycastAll(down(0.005, -0.005), options).map((hit) => hit.object);
  assertNear(scene.raycast(down(0.005, -0.005)).distance, 4);
  assert.deepEqual([{ near: 4, far: 5 }, { far: 4 }, { near: 5 }, { near: 4.1, far: 4.9 }].map(objectsWithin), [
    [1, 0],
    [1],
    [0],
    [],
  ]);
  assert.deepEqual(
    [{ clip: [[0, 0, -1, 0.5]] }, { clip: [[0, 0, -1, 1]] }, { clip: [[1, 0, 0, -1]] }].map(objectsWithin),
    [[0], [1, 0], []],
  );
});

test("singular, hidden and unpickable objects are passed through", () => {
  const scene = sceneOf(
    { ...quad(3), transform: placement([0, 0, 3], [0, 0, 0]) },
    { ...quad(2), visible: false },
    { ...quad(1), pickable: false },
    quad(),
  );
  assert.deepEqual(
    scene.raycastAll(down(0, 0)).map((hit) => hit.object),
    [3],
  );
});

test("a move takes effect at once, and new positions move every instance", () => {
  for (const change of [
    { transform: placement([10, 0, 0]) },
    { positions: quad().positions.map((value, place) => (place % 3 ? value : value + 10)) },
  ]) {
    const scene = sceneOf(quad());
    const twin = scene.instance(0, { transform: placement([0, 20, 0]) });
    scene.update(0, change);
    assert.deepEqual(
      [down(10.5, -0.5), down(0.5, -0.5)].map((ray) => scene.raycast(ray)?.object),
      [0, undefined],
    );
    scene.remove(0);
    assert.equal(scene.raycast(down(change.positions ? 10.5 : 0.5, 19.5)).object, twin);
  }
});

test("results are copies, which growing memory leaves alone", () => {
  const scene = sceneOf(quad());
  const results = [
    scene.raycast(down(0.5, -0.5)),
    scene.raycastMany(new Float64Array([0, 0, 5, 0, 0, -1])),
    scene.geometry(0),
    scene.objects(),
  ];
  const before = structuredClone(results);
  scene.add(unwelded(knot(2e6)));
  assert.deepEqual(results, before);
});
