// Points and lines, against brute force.

import assert from "node:assert/strict";
import { test } from "node:test";
import { init, project, Scene, unproject } from "raypick";
import { assertNear, failure } from "../support/assertions.mjs";
import {
  cube,
  down,
  lookAt,
  orthographic,
  perspective,
  placement,
  quad,
  seeded,
  subtract,
  unit,
} from "../support/meshes.mjs";
import { crossings, keyOf, keysOf, mix, worldTriangles } from "../support/reference.mjs";
import { keepers, regionHolds, regionOverlaps } from "../support/screen-reference.mjs";
import {
  cut,
  heightsOf,
  leastShare,
  nearestOnScreen,
  passing,
  toWindow,
  worldElements,
} from "../support/thin-reference.mjs";

await init();
const SIDE = 48;
const faceOn = {
  view: lookAt([0, 0, 6], [0, 0, 0]),
  projection: orthographic(2, 2, 1, 20),
  viewport: [0, 0, 200, 200],
};
const points = (positions, state) => ({ primitive: "points", positions, ...state });
const lines = (positions, state) => ({ primitive: "lines", positions, ...state });

/** Clouds, lines and a few triangles under uneven transforms, with a view and perhaps a clip plane. */
function stage(seed) {
  const random = seeded(seed);
  const numbers = (count, reach = 1) => Float32Array.from({ length: count }, () => (random() * 2 - 1) * reach);
  const transform = () => {
    const matrix = placement(numbers(3, 0.5), [0.5 + random(), random() < 0.3 ? -1 : 1, 0.5 + random()]);
    return Object.assign(matrix, { 4: random() * 0.4 });
  };
  const indices = Array.from({ length: 30 }, () => Math.floor(random() * 20));
  const meshes = [
    points(numbers(3 * 150), { size: 1 + random() * 5 }),
    { positions: numbers(9 * 4, 1.5) },
    lines(numbers(3 * 20, 2), { indices, size: 0.5 + random() * 4 }),
    points(numbers(3 * 40, 3)),
    lines(numbers(6 * 5, 5)),
  ].map((mesh) => ({ ...mesh, transform: transform() }));
  const scene = new Scene();
  for (const mesh of meshes) scene.add(mesh);
  const eye = unit(Array.from(numbers(3))).map((value) => value * (seed % 3 ? 4 : 1.5));
  const projection = seed % 4 ? perspective(50, 1, 0.5, 7) : orthographic(2, 2, 0.5, 7);
  const view = { view: lookAt(eye, [0, 0, 0]), projection, viewport: [3, 5, SIDE, SIDE] };
  const filter = seed % 2 ? { clip: [[...numbers(3), 0.3]] } : {};
  const elements = meshes.flatMap((mesh, id) => (mesh.primitive ? worldElements(id, mesh) : []));
  const shown = elements.flatMap((element) => {
    const kept = cut(element.ends, keepers(view, filter.clip ?? [], true));
    return kept ? [{ ...element, window: kept.map((end) => toWindow(view, end)) }] : [];
  });
  return { scene, random, numbers, view, filter, elements, shown, triangles: worldTriangles(1, meshes[1]) };
}

/** All that is drawn at a point, nearest first. */
function drawnAt({ view, filter, shown, triangles }, at) {
  const [origin, end] = [0, 1].map((depth) => unproject([...at, depth], view));
  const [direction, far] = [unit(subtract(end, origin)), Math.hypot(...subtract(end, origin))];
  const surfaces = crossings(triangles, { origin, direction }, { ...filter, far }).map((hit) => {
    // What lies in a surface, to a hundredth of a pixel, shows on it.
    const above = unproject([at[0], at[1] + 1, toWindow(view, hit.point)[2]], view);
    const margin = Math.hypot(...subtract(above, hit.point)) / 100;
    const behind = hit.point.map((value, axis) => value + direction[axis] * margin);
    return { ...hit, depth: toWindow(view, behind)[2] };
  });
  const covers = shown.map((element) => ({ ...element, ...nearestOnScreen(element.window, at) }));
  return [...covers.filter(({ pixels, radius }) => pixels <= radius), ...surfaces].sort((a, b) =>
    Math.abs(a.depth - b.depth) < 1e-12 ? 0 : a.depth - b.depth,
  );
}

const pixelCentres = Array.from({ length: SIDE * SIDE }, (_, at) => [3.5 + (at % SIDE), 5.5 + Math.floor(at / SIDE)]);

test("a pick takes the front disc, line or triangle, and pickAll takes all of them", () => {
  let thin = 0;
  for (let seed = 1; seed <= 12; seed++) {
    const given = stage(seed);
    const { scene, view, filter, random } = given;
    for (let turn = 0; turn < 150; turn++) {
      const at = [3 + random() * SIDE, 5 + random() * SIDE];
      const [drawn, hit] = [drawnAt(given, at), scene.pick(...at, view, filter)];
      assert.equal(hit && keyOf(hit), drawn[0] ? keyOf(drawn[0]) : null, `seed ${seed} at ${at}`);
      assert.deepEqual(scene.pickAll(...at, view, filter).map(keyOf), drawn.map(keyOf));
      if (!drawn[0]?.ends) continue;
      thin++;
      assert.deepEqual(hit.vertices, drawn[0].vertices);
      assertNear(scene.pointAt(hit), hit.point);
      const [x, y, depth] = toWindow(view, hit.point);
      assertNear([Math.hypot(x - at[0], y - at[1]), depth], [drawn[0].pixels, drawn[0].depth], 1e-7);
      assertNear(Math.hypot(...hit.normal), 1);
    }
  }
  assert.ok(thin > 500);
});

test("radius takes the nearest disc or line on a miss", () => {
  let found = 0;
  for (let seed = 1; seed <= 8; seed++) {
    const given = stage(seed);
    const { scene, view, filter, random, shown } = given;
    scene.update(1, { visible: false });
    for (let turn = 0; turn < 100; turn++) {
      const at = [3 + random() * SIDE, 5 + random() * SIDE];
      const gapOf = (element) => nearestOnScreen(element.window, at).pixels - element.radius;
      const [least, hit] = [Math.min(...shown.map(gapOf)), scene.pick(...at, view, { ...filter, radius: 2 })];
      assert.equal(hit !== null, least <= 2);
      if (!hit || least <= 0) continue;
      found++;
      assertNear(gapOf(shown.find((element) => keyOf(element) === keyOf(hit))), least, 0.01);
    }
  }
  assert.ok(found > 100);
});

test("regions take what shows, and with `through` all that they reach", () => {
  for (let seed = 1; seed <= 9; seed++) {
    const given = stage(seed);
    const { scene, view, filter, random, shown } = given;
    const point = () => [random() * 56, random() * 56];
    const fronts = pixelCentres.map((at) => {
      const drawn = drawnAt(given, at);
      return { at, front: drawn.filter(({ depth }) => depth - drawn[0].depth < 1e-12) };
    });
    const regions = [
      { box: [...point(), ...point()] },
      { lasso: Array.from({ length: 6 }, point) },
      { brush: [point(), point()], radius: 7 },
      { box: [0, 0, 60, 60] },
    ];
    for (const region of regions) {
      const isPoint = ({ window }) => window[0][0] === window[1][0] && window[0][1] === window[1][1];
      const reached = shown.filter((element) =>
        isPoint(element) ? regionHolds(region, element.window[0]) : regionOverlaps(region, element.window),
      );
      const taken = (options) => keysOf(scene.select(region, view, { ...filter, ...options }));
      const thinOf = (keys) => keys.filter((key) => !key.startsWith("1:"));
      assert.deepEqual(thinOf(taken({ through: true })), reached.map(keyOf), `seed ${seed}`);

      const [anywhere, inRegion] = [new Set(), new Set()];
      for (const { at, front } of fronts) {
        for (const key of front.map(keyOf)) {
          anywhere.add(key);
          if (regionHolds(region, at)) inRegion.add(key);
        }
      }
      const seen = reached.filter((element) => (isPoint(element) ? anywhere : inRegion).has(keyOf(element)));
      assert.deepEqual(thinOf(taken()), seen.map(keyOf), `seed ${seed}`);
      for (const key of inRegion) assert.ok(!key.startsWith("1:") || taken().includes(key), `seed ${seed}, ${key}`);
    }
  }
});

test("a large point hides a triangle from a region, and a wall hides points", () => {
  const scene = new Scene();
  scene.add({ ...quad(), transform: placement([0, 0, 0], [0.1, 0.1, 1]) });
  scene.add(points([0.05, 0.05, 1, 0.05, 0.05, -1], { size: 40 }));
  const all = { box: [0, 0, 200, 200] };
  assert.deepEqual(scene.select(all, faceOn), [{ object: 1, triangles: [0] }]);
  scene.add({ ...quad(2), transform: placement([-5, -5, 0], [10, 10, 1]) });
  assert.deepEqual(
    scene.select(all, faceOn).map(({ object }) => object),
    [2],
  );
});

test("`contained` takes the segments that lie wholly in a region", () => {
  const scene = new Scene();
  scene.add(lines([0, 0, 0, 0.5, 0, 0, 0, 0.2, 0, 1.9, 0.2, 0]));
  scene.add(points([0.1, -0.2, 0, 1.9, -0.2, 0]));
  const square = [
    [80, 80],
    [150, 80],
    [150, 150],
    [80, 150],
  ];
  for (const region of [{ box: [80, 80, 150, 150] }, { lasso: square }, { brush: [[110, 100]], radius: 30 }]) {
    for (const through of [false, true]) {
      assert.deepEqual(keysOf(scene.select(region, faceOn, { through, contained: true })), ["0:0", "1:0"]);
    }
  }
});

test("rays meet what lies within their threshold, and without one only triangles", () => {
  let met = 0;
  for (let seed = 1; seed <= 10; seed++) {
    const { scene, numbers, random, filter, elements, triangles } = stage(seed);
    for (let turn = 0; turn < 12; turn++) {
      const origin = Array.from(numbers(3, 2));
      const ray = { origin, direction: unit(subtract(numbers(3, 0.7), origin)) };
      const options = { ...filter, threshold: random() * 0.4, near: turn % 2 ? 0.5 : 0, far: turn % 3 ? Infinity : 2 };
      const surfaces = crossings(triangles, ray, options);
      const near = elements.flatMap((element) => {
        const kept = cut(element.ends, heightsOf(filter.clip));
        const { gap, distance } = kept ? passing(kept, ray) : {};
        const counts = gap <= options.threshold && distance >= options.near && distance <= options.far;
        return counts ? [{ ...element, distance }] : [];
      });
      const expected = [...near, ...surfaces].sort((a, b) => a.distance - b.distance);
      const hits = scene.raycastAll(ray, options);
      assert.deepEqual(hits.map(keyOf).sort(), expected.map(keyOf).sort(), `seed ${seed}`);
      assertNear(
        hits.map((hit) => hit.distance),
        expected.map((hit) => hit.distance),
        1e-5,
      );
      assert.deepEqual(scene.raycast(ray, options), hits[0] ?? null);
      const many = scene.raycastMany(Float64Array.of(...ray.origin, ...ray.direction), options);
      assert.deepEqual([many.object[0], many.triangle[0]], hits[0] ? [hits[0].object, hits[0].triangle] : [-1, -1]);
      assert.deepEqual(scene.raycastAll(ray, { ...options, threshold: 0 }).map(keyOf), surfaces.map(keyOf));
      met += near.length;
    }
  }
  assert.ok(met > 300);
});

test("`closest` finds the nearest of the points and lines that the planes keep", () => {
  for (let seed = 1; seed <= 8; seed++) {
    const { scene, numbers, filter, elements } = stage(seed);
    for (let turn = 0; turn < 15; turn++) {
      const point = Array.from(numbers(3, 2));
      const distanceOf = ([from, to]) => {
        const at = (share) => Math.hypot(...subtract(mix(from, to, share), point));
        return at(leastShare(at));
      };
      const kept = elements.map(({ ends }) => cut(ends, heightsOf(filter.clip))).filter(Boolean);
      const hit = scene.closest(point, { ...filter, objects: [0, 2, 3, 4] });
      assertNear(
        [hit.distance, Math.hypot(...subtract(hit.point, point))],
        Array(2).fill(Math.min(...kept.map(distanceOf))),
        1e-9,
      );
    }
  }
});

test("snaps take points, and the ends, midpoints and length of lines, where those show", () => {
  const scene = new Scene();
  const line = scene.add(lines([-1, 0, 0, 1, 0, 0]));
  const cloud = scene.add(points([0, 1, 0, 0.0625, 1, 1, 1.5, 1.5, -1], { size: 8 }));
  const wall = scene.add({ ...quad(), transform: placement([1, 1, 0], [5, 5, 1]) });
  const snapAt = (x, y, snapTo) => {
    const { kind, object, point, vertices } = scene.pick(x, y, faceOn, { snap: 10, snapTo })?.snap ?? {};
    return [kind, object, point, vertices];
  };
  assert.deepEqual(snapAt(54, 104), ["vertex", line, [-1, 0, 0], [0]]);
  assert.deepEqual(snapAt(125, 104), ["edge", line, [0.5, 0, 0], [0, 1]]);
  assert.deepEqual(snapAt(104, 104, "features"), ["midpoint", line, [0, 0, 0], [0, 1]]);
  // Nearer to the centre of the first point, but on the disc of the second, which is before it.
  assert.deepEqual(snapAt(101, 150, "features").slice(1, 4), [cloud, [0.0625, 1, 1], [1]]);
  assert.notEqual(snapAt(175, 175)[1], cloud);
  scene.remove(wall);
  assert.deepEqual(snapAt(180, 180), ["vertex", cloud, [1.5, 1.5, -1], [2]]);
});

test("what lies in a surface shows on it", () => {
  const scene = new Scene();
  scene.add(quad());
  scene.add(lines([0.1, 0.25, 0, 0.9, 0.25, 0]));
  scene.add(points([0.5, 0.75, 0]));
  const at = (point) => scene.pick(...project(point, faceOn).slice(0, 2), faceOn).object;
  assert.deepEqual([at([0.5, 0.25, 0]), at([0.5, 0.75, 0]), at([0.2, 0.5, 0])], [1, 2, 0]);
});

test("labels hide points, and instances have their own", () => {
  const scene = new Scene();
  const cloud = scene.add(points([0, 0, 1, 0, 0, 0, Number.NaN, 0, 2], { size: 9 }));
  const copy = scene.instance(cloud, { transform: placement([1, 0, 0]) });
  assert.equal(scene.object(copy).size, 9);
  scene.labels.assign([{ object: cloud, triangles: [0] }], 1);
  scene.labels.define(1, { visible: false });
  assert.deepEqual(
    [100, 150].map((x) => keyOf(scene.pick(x, 100, faceOn))),
    ["0:1", "1:0"],
  );
  assert.equal(scene.raycast(down(0, 0), { threshold: 0.1 }).triangle, 1);
  assert.equal(scene.closest([0, 0, 1], { objects: [cloud] }).triangle, 1);
  assert.deepEqual(keysOf(scene.select({ box: [0, 0, 200, 200] }, faceOn, { through: true })), ["0:1", "1:0", "1:1"]);
});

test("far coordinates keep their millimetres, and moved vertices are followed", () => {
  const [scene, far] = [new Scene(), [665187.522, 5648349.895, 241.767]];
  const id = scene.add(points([...far, far[0] + 0.002, far[1], far[2], far[0] + 900, far[1] - 700, 0]));
  const ray = { origin: [far[0] + 0.002, far[1], 1000], direction: [0, 0, -1] };
  assert.equal(scene.raycast(ray, { threshold: 0.0005 }).triangle, 1);
  assertNear(scene.closest(far).point, far, 1e-4);
  scene.update(id, { positions: [...far.with(0, far[0] + 5), ...far.with(1, far[1] + 5), ...far] });
  assert.equal(scene.raycast(ray, { threshold: 0.1 }).triangle, 2);
});

test("they are measured, and given back as they came", () => {
  const scene = new Scene();
  const colors = Uint8Array.of(1, 2, 3, 4, 5, 6, 7, 8, 9);
  const path = scene.add(lines([0, 0, 0, 3, 0, 0, 3, 1, 0], { indices: [0, 1, 2, 1], colors }));
  const cloud = scene.add(points([0, 0, 4, 2, 0, 4]));
  assert.deepEqual([scene.geometry(path).indices, scene.colors(path)], [Uint32Array.of(0, 1, 2, 1), colors]);
  assert.deepEqual([scene.geometry(cloud).indices.length, scene.colors(cloud)], [0, undefined]);
  scene.remove(scene.add({ ...scene.geometry(cloud), primitive: "points" }));
  assert.deepEqual(
    scene.objects().map(({ primitive, triangles, size }) => [primitive, triangles, size]),
    [
      ["lines", 2, 3],
      ["points", 2, 3],
    ],
  );
  const { length, area, centroid } = scene.measure([{ object: path }]);
  assertNear([length, area, ...centroid], [4, 0, 1.875, 0.125, 0]);
  assertNear(scene.measure([{ object: cloud }]).centroid, [1, 0, 4]);
  assertNear(scene.between([{ object: cloud }], [{ object: path }]).distance, 4);
  assertNear(scene.between([{ object: path, triangles: [0] }], [{ object: path, triangles: [1] }]).angle, 90);
});

test("what needs a surface says so, and bad arguments change nothing", async () => {
  const scene = new Scene();
  for (const mesh of [points([0, 0, 0, 1, 0, 0]), lines([0, 0, 0, 1, 0, 0])]) {
    const object = scene.add(mesh);
    const [seed, refusal] = [
      { object, triangle: 0, barycentric: [1, 0, 0] },
      failure("invalid-argument", /needs a surface/),
    ];
    const calls = [
      () => scene.face(seed),
      () => scene.grow(seed),
      () => scene.topology(object),
      () => scene.edge(object, 0),
      () => scene.expand([{ object }], 1),
      () => scene.measure([{ object, edges: [0] }]),
    ];
    for (const call of calls) assert.throws(call, refusal);
    await assert.rejects(scene.segment([seed]), refusal);
    await assert.rejects(scene.path(seed, seed), refusal);
  }
  const refused = (mesh, message) => assert.throws(() => scene.add(mesh), failure("invalid-argument", message));
  refused(points([0, 0, 0], { indices: [0] }), /no indices/);
  refused(lines([0, 0, 0]), /multiple of 2/);
  refused(lines([0, 0, 0], { indices: [0, 0, 0, 7] }), /indices\[3\] is 7/);
  refused({ ...quad(), primitive: "point" }, /primitive/);
  for (const size of [0, 65, Number.NaN, "3"]) refused(points([0, 0, 0], { size }), /size/);
  for (const threshold of [-1, Infinity]) {
    assert.throws(() => scene.raycast(down(0, 0), { threshold }), failure("invalid-argument", /threshold/));
  }
  assert.equal(scene.objects().length, 2);
  // A mesh of triangles may have a size of its own.
  assert.equal(scene.object(scene.add({ ...cube(), size: [1, 1, 1] })).size, undefined);
});

test("caps and wholes pass over them", () => {
  const scene = new Scene();
  scene.add(points([0.5, 0.5, 0.25, 1.5, 1.5, 0.25, 0.5, 0.5, 0.9]));
  scene.add(cube());
  const options = { clip: [[0, 0, -1, 0.5]], cap: true };
  const hit = scene.pick(125, 125, faceOn, options);
  assert.deepEqual([hit.object, hit.cap?.point[2]], [1, 0.5]);
  assert.deepEqual(scene.select({ box: [0, 0, 200, 200] }, faceOn, { ...options, whole: "face" })[0], {
    object: 0,
    triangles: [1],
  });
});

test("arrays of points load in a worker", async () => {
  const scene = new Scene();
  const [id] = await scene.load(points(Float32Array.of(0, 0, 0, 1, 1, 0), { size: 12 }));
  assert.deepEqual(
    [scene.object(id).primitive, scene.object(id).size, scene.pick(154, 150, faceOn).triangle],
    ["points", 12, 1],
  );
});

test("odd coordinates and sizes give finite answers", () => {
  const random = seeded(4);
  const oneOf = (...values) => values[Math.floor(random() * values.length)];
  const odd = () => (random() < 0.8 ? oneOf(0, 1, random() * 2 - 1) : oneOf(Number.NaN, Infinity, 1e30, -3e38, 1e-40));
  for (let turn = 0; turn < 300; turn++) {
    const scene = new Scene();
    for (const make of [points, lines, lines]) {
      const positions = Float32Array.from({ length: 6 * oneOf(0, 1, 20) }, odd);
      scene.add(
        make(positions, { size: oneOf(0.01, 3, 64), transform: placement([0, 0, 0], [oneOf(1, 1e-20, 1e20), 1, 1]) }),
      );
    }
    const view = { ...faceOn, projection: oneOf(faceOn.projection, perspective(60, 1, 0.1, 100)) };
    const [at, filter] = [
      [oneOf(100, 150, random() * 200), oneOf(100, 200)],
      oneOf({}, { clip: [[1, 0, 0, 0]], cap: true }),
    ];
    const hits = [
      scene.pick(...at, view, { ...filter, snap: 10, snapTo: oneOf("vertices", "features") }),
      ...scene.pickAll(...at, view, filter),
      ...scene.raycastAll(down(0, 0), { ...filter, threshold: oneOf(1e-9, 1, 1e300) }),
      scene.closest([0, 0, 0], filter),
    ];
    for (const hit of hits.filter(Boolean)) {
      assert.ok(
        [hit.distance, hit.point, hit.normal, hit.barycentric, hit.snap?.point ?? 0].flat().every(Number.isFinite),
        `turn ${turn}`,
      );
    }
    const [seen, all] = [false, true].map((through) =>
      keysOf(scene.select({ box: [90, 90, 160, 160] }, view, { ...filter, through })),
    );
    assert.ok(
      seen.every((key) => all.includes(key)),
      `turn ${turn}`,
    );
    scene.dispose();
  }
});
