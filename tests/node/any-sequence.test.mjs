// Random calls, valid and not, against a brute-force model of the scene. RAYPICK_CALLS sets how many.

import assert from "node:assert/strict";
import { test } from "node:test";
import { init, RaypickError, Scene, unproject } from "raypick";
import { assertNear } from "../support/assertions.mjs";
import { dot, lookAt, orthographic, perspective, seeded, subtract } from "../support/meshes.mjs";
import {
  crossings,
  determinant,
  distanceToTriangle,
  keyOf,
  keysOf,
  mix,
  worldTriangles,
} from "../support/reference.mjs";
import { outlineOf, regionOverlaps } from "../support/screen-reference.mjs";
import { spoil } from "../support/spoil.mjs";

await init();
const CALLS_PER_SCENE = 250;
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** Each call gives the arguments to pass, and `check`, which takes the result and brings the model up to date. */
function callsOn(model, random) {
  const below = (count) => Math.floor(random() * count);
  const oneOf = (...values) => values[below(values.length)];
  const vector = (size) => [0, 1, 2].map(() => (random() * 2 - 1) * size);
  const some = (fields) => Object.fromEntries(Object.entries(fields).filter(() => random() < 0.4));
  const anyId = () => oneOf(...model.objects.keys());
  const coordinates = (count) =>
    oneOf(Float32Array, Float64Array, Array).from({ length: count }, () =>
      random() < 0.005 ? NaN : Math.fround(random() * 4 - 2),
    );
  const transform = () => [...[0, 1, 2].flatMap(() => [...vector(random() < 0.03 ? 0 : 1), 0]), ...vector(1), 1];
  const state = () =>
    some({
      name: oneOf("a", "<b>"),
      transform: transform(),
      visible: random() < 0.8,
      pickable: random() < 0.8,
      color: oneOf("red", "#123456"),
      opacity: oneOf(0, 0.4, 1),
      side: oneOf("both", "both", "front", "back"),
    });
  const filter = () =>
    some({
      side: oneOf("both", "front", "back"),
      clip: [[...vector(1), 0.5]],
      // Meshes this small and this random are never closed, so it must change no answer.
      cap: random() < 0.8,
      // Nor do they have holes.
      cutouts: random() < 0.8,
      objects: [...model.objects.keys()].filter(() => random() < 0.7),
    });
  const attributes = ({ positions, indices }, ...others) => {
    const bytes = (length) =>
      oneOf(
        Uint8Array.from({ length }, () => below(256)),
        ...others,
      );
    const floats = (length) => oneOf(Float32Array.from({ length }, random), ...others);
    return some({
      colors: bytes(positions.length),
      triangleColors: bytes(indices?.length ?? positions.length / 3),
      normals: floats(positions.length),
      uvs: floats((positions.length / 3) * 2),
    });
  };
  const ray = () => ({ origin: vector(2), direction: vector(3) });
  const rayOptions = () => ({ ...filter(), ...some({ near: random(), far: 1 + random() * 3 }) });
  const camera = () => {
    const [eye, isParallel] = [vector(4), random() < 0.5];
    const view = {
      view: lookAt(eye, [0, 0, 0]),
      projection: isParallel ? orthographic(3, 3, 1, 6) : perspective(60, 1, 1, 6),
      viewport: [0, 0, 16, 16],
    };
    return [view, [...eye, isParallel ? 0 : 1]];
  };
  const pickable = () =>
    [...model.objects].flatMap(([id, { mesh, transform, visible, pickable, side }]) =>
      visible && pickable && determinant(transform) !== 0 ? worldTriangles(id, { ...mesh, transform, side }) : [],
    );
  const create = (mesh, fields) => (id) => {
    assert.equal(id, model.nextId++);
    model.objects.set(id, {
      mesh,
      name: "",
      transform: IDENTITY,
      visible: true,
      pickable: true,
      opacity: 1,
      side: "both",
      ...fields,
    });
  };
  const assertHits = (hits, expected, count = Infinity) => {
    if (expected.some(({ margin }) => margin < 1e-7)) return;
    assertNear(
      hits.map((hit) => hit.distance),
      expected.slice(0, count).map((hit) => hit.distance),
      1e-6,
    );
    for (const hit of hits)
      assertNear(hit.distance, expected.find((crossing) => keyOf(crossing) === keyOf(hit)).distance, 1e-6);
    model.hits += hits.length;
  };

  const trianglesOf = (id) =>
    worldTriangles(id, { ...model.objects.get(id).mesh, transform: model.objects.get(id).transform });
  const setOf = (id, entries) => [
    { object: id, triangles: oneOf(Array, Uint32Array).from(entries, ({ triangle }) => triangle) },
  ];

  const always = {
    add() {
      const triangles = below(14);
      // Distinct corners, since the reference cannot tell which side of a triangle without area a ray is on.
      const indices = Array.from({ length: triangles }, () => [below(3), 3 + below(3), 6 + below(3)]).flat();
      const [mesh, fields] = [
        random() < 0.5
          ? { positions: coordinates(27), indices: oneOf(Array, Uint16Array, Uint32Array).from(indices) }
          : { positions: coordinates(9 * triangles) },
        state(),
      ];
      return [[{ ...mesh, ...attributes(mesh), ...fields }], create(structuredClone(mesh), fields)];
    },
    raycast(args = [ray(), rayOptions()]) {
      return [args, (hit) => assertHits(hit ? [hit] : [], crossings(pickable(), ...args), 1)];
    },
    raycastAll(args = [ray(), rayOptions()]) {
      return [args, (hits) => assertHits(hits, crossings(pickable(), ...args))];
    },
    raycastMany(rays = [ray(), ray()], options = rayOptions()) {
      const check = ({ object, triangle, distance }) => {
        for (const [place, one] of rays.entries()) {
          assertHits(
            object[place] < 0 ? [] : [{ object: object[place], triangle: triangle[place], distance: distance[place] }],
            crossings(pickable(), one, options),
            1,
          );
        }
      };
      return [[new Float64Array(rays.flatMap(({ origin, direction }) => [...origin, ...direction])), options], check];
    },
    pick([view] = camera(), [x, y] = [random() * 16, random() * 16], options = filter()) {
      const [origin, end] = [0, 1].map((depth) => unproject([x, y, depth], view));
      const [direction, far] = [subtract(end, origin), Math.hypot(...subtract(end, origin))];
      const check = (hit) => {
        const expected = crossings(pickable(), { origin, direction }, { ...options, far });
        if (expected.length > 0 || !options.snap) assertHits(hit ? [hit] : [], expected, 1);
      };
      return [[x, y, view, Object.assign(options, some({ snap: 2, snapTo: oneOf("vertices", "features") }))], check];
    },
    pickAll([view] = camera(), [x, y] = [random() * 16, random() * 16], options = filter()) {
      const [origin, end] = [0, 1].map((depth) => unproject([x, y, depth], view));
      const [direction, far] = [subtract(end, origin), Math.hypot(...subtract(end, origin))];
      const check = (hits) => assertHits(hits, crossings(pickable(), { origin, direction }, { ...options, far }));
      return [[x, y, view, options], check];
    },
    closest(point = vector(2), options = some({ far: random() * 2 })) {
      const check = (hit) => {
        const least = Math.min(...pickable().map((entry) => distanceToTriangle(entry, point)));
        assertNear(hit?.distance ?? -1, least < (options.far ?? Infinity) ? least : -1);
      };
      return [[point, options], check];
    },
    select([view, eye] = camera(), options = { ...filter(), through: random() < 0.5 }) {
      const points = Array.from({ length: 4 }, () =>
        [random() * 20 - 2, random() * 20 - 2].map((value) => Math.min(Math.max(value, 0.01), 15.99) + random() / 200),
      );
      const region = oneOf({ box: points.flat().slice(4) }, { lasso: points }, { brush: points, radius: random() * 3 });
      const check = (set) => {
        const overlapping = pickable()
          .filter(
            (entry) =>
              (options.objects?.includes(entry.object) ?? true) &&
              regionOverlaps(region, outlineOf(entry, view, eye, options)),
          )
          .map(keyOf);
        assert.deepEqual(
          keysOf(set),
          options.through ? overlapping : overlapping.filter((key) => keysOf(set).includes(key)),
        );
      };
      return [[region, view, options], check];
    },
  };
  const withObjects = {
    instance(id = anyId(), fields = state()) {
      return [[id, fields], create(model.objects.get(id).mesh, fields)];
    },
    update(id = anyId(), fields = state()) {
      const object = model.objects.get(id);
      const moved = some({ positions: coordinates(object.mesh.positions.length) });
      return [
        [id, { ...fields, ...moved, ...attributes(object.mesh, null) }],
        () => Object.assign(Object.assign(object, fields).mesh, structuredClone(moved)),
      ];
    },
    remove: (id = anyId()) => [[id], () => model.objects.delete(id)],
    geometry: (id = anyId()) => [
      [id],
      ({ positions }) => assert.deepEqual([...positions], [...model.objects.get(id).mesh.positions]),
    ],
    measure(id = anyId()) {
      const { mesh, transform } = model.objects.get(id);
      const chosen = worldTriangles(id, { ...mesh, transform }).filter(() => random() < 0.5);
      const area = chosen.reduce((sum, { normal }) => sum + Math.hypot(...normal) / 2, 0);
      return [
        [[{ object: id, triangles: chosen.map(({ triangle }) => triangle).reverse() }]],
        (found) => assertNear([found.triangles, found.area], [chosen.length, area]),
      ];
    },
    object: (id = anyId()) => [[id], (found) => assert.deepEqual(stateOf(found), stateOf(model.objects.get(id)))],
    combine(id = anyId(), mode = oneOf("add", "remove", "intersect")) {
      const all = trianglesOf(id);
      const [a, b] = [0, 1].map(() => all.filter(() => random() < 0.5));
      const isIn = (entry) =>
        mode === "add"
          ? a.includes(entry) || b.includes(entry)
          : a.includes(entry) && b.includes(entry) === (mode === "intersect");
      return [[setOf(id, a), setOf(id, b), mode], (set) => assert.deepEqual(keysOf(set), all.filter(isIn).map(keyOf))];
    },
    expand(id = anyId(), rings = oneOf(-1, 1)) {
      const all = worldTriangles(id, model.objects.get(id).mesh);
      const chosen = all.filter(() => random() < 0.5 - rings * 0.35);
      const around = ({ corners }) =>
        all.filter((other) => other.corners.some((corner) => corners.map(String).includes(String(corner))));
      const expected = all.filter((entry) =>
        around(entry)[rings > 0 ? "some" : "every"]((other) => chosen.includes(other)),
      );
      return [[setOf(id, chosen), rings], (set) => assert.deepEqual(keysOf(set), expected.map(keyOf))];
    },
    corners(id = anyId()) {
      const [all, isMirrored] = [trianglesOf(id), determinant(model.objects.get(id).transform) < 0];
      const expected = all.map(({ corners: [a, b, c] }) => (isMirrored ? [a, c, b] : [a, b, c]));
      return [[setOf(id, all)], (found) => assertNear(found, expected)];
    },
    pointAt(id = anyId(), entry = oneOf(...trianglesOf(id))) {
      if (!entry) return undefined;
      const [anchor, [a, b, c]] = [
        { object: id, triangle: entry.triangle, barycentric: [0.5, 0.125, 0.375] },
        entry.corners,
      ];
      return [[anchor], (found) => assertNear(found, mix(a, mix(b, c, 0.75), 0.5))];
    },
    face(id = anyId(), entry = oneOf(...trianglesOf(id))) {
      if (!entry) return undefined;
      const check = ({ set, kind, point, axis }) => {
        assert.ok(keysOf(set).includes(keyOf(entry)));
        if (kind !== "plane" || !entry.corners.flat().every(Number.isFinite)) return;
        for (const corner of entry.corners) assertNear(dot(subtract(corner, point), axis), 0, 1e-4);
      };
      return [[{ object: id, triangle: entry.triangle }], check];
    },
    topology(id = anyId()) {
      const check = ({ faces, edges, bodies }) => {
        for (const list of [faces, bodies]) {
          const keys = list.flatMap(({ set }) => keysOf(set));
          assert.equal(new Set(keys).size, keys.length);
          for (const entry of trianglesOf(id)) assert.ok(keys.includes(keyOf(entry)));
        }
        for (const edge of edges) assert.ok(edge.points.flat().every(Number.isFinite) && edge.length >= 0);
      };
      return [[id], check];
    },
    edge(id = anyId(), entry = oneOf(...trianglesOf(id)), corner = below(3)) {
      if (!entry) return undefined;
      const side = entry.triangle * 3 + corner;
      return [[id, side], (edge) => assert.ok(edge === null || (edge.object === id && edge.id <= side))];
    },
    between(id = anyId(), point = vector(2)) {
      const all = trianglesOf(id);
      if (all.length === 0 || determinant(model.objects.get(id).transform) === 0) return undefined;
      const least = Math.min(...all.map((entry) => distanceToTriangle(entry, point)));
      return [[point, setOf(id, all)], ({ distance }) => assertNear(distance, least)];
    },
    grow(id = anyId()) {
      const { mesh } = model.objects.get(id);
      if ((mesh.indices ?? mesh.positions).length === 0) return undefined;
      return [
        [{ object: id, triangle: 0 }, { angle: random() * 180 }],
        (set) => assert.equal(keysOf(set)[0], `${id}:0`),
      ];
    },
  };
  return () => {
    const calls = { ...always, ...(model.objects.size > 0 && withObjects) };
    const name = model.objects.size > 10 ? "remove" : oneOf(...Object.keys(calls));
    return [name, ...(calls[name]() ?? [])];
  };
}

const stateOf = ({ name, transform, visible, pickable, opacity, side }) => [
  name,
  transform.map((value) => value + 0),
  visible,
  pickable,
  opacity,
  side,
];
const snapshot = (scene) => scene.objects().map((object) => [object, scene.geometry(object.id)]);

test("no method of Scene is left out", () => {
  const model = { objects: new Map([[0, { mesh: { positions: Array(9).fill(0) }, transform: IDENTITY }]]) };
  const called = new Set(Array.from({ length: 500 }, callsOn(model, seeded(1))).map(([name]) => name));
  // The sequence itself calls `objects` and `dispose`. parts.test.mjs has a random one of `load` and `nodes`,
  // and `segment`, `path`, `property`, `colors` and `prepare` have files of their own.
  const others = [
    "constructor",
    "objects",
    "dispose",
    "load",
    "nodes",
    "segment",
    "path",
    "property",
    "colors",
    "prepare",
  ];
  assert.deepEqual([...called, ...others].sort(), Object.getOwnPropertyNames(Scene.prototype).sort());
});

test("every call gives the right answer, or a RaypickError that changes nothing", (context) => {
  const counts = { checked: 0, refused: 0, tolerated: 0, hits: 0 };
  for (let seed = 0; seed * CALLS_PER_SCENE < Number(process.env.RAYPICK_CALLS ?? 15_000); seed++) {
    const [scene, random, model] = [new Scene(), seeded(seed), { objects: new Map(), nextId: 0, hits: 0 }];
    const nextCall = callsOn(model, random);
    for (let step = 0; step < CALLS_PER_SCENE; ) {
      const [name, args, check] = nextCall();
      if (!args) continue;
      const label = `seed ${seed}, step ${step++}, ${name}`;
      if (random() < 0.7) {
        assert.doesNotThrow(() => check(scene[name](...args)), label);
        counts.checked++;
      } else {
        const changesScene = ["add", "instance", "update", "remove"].includes(name);
        const staleIds = [...Array(model.nextId + 2).keys()].filter((id) => !model.objects.has(id));
        const { spoilt, mustFail } = spoil(name, args, random, staleIds, changesScene);
        const before = snapshot(scene);
        try {
          scene[name](...spoilt);
          assert.ok(
            !mustFail,
            `${label} took ${JSON.stringify(spoilt, (_, value) => (typeof value === "bigint" ? "bigint" : value))}`,
          );
          counts.tolerated++;
        } catch (error) {
          if (!(error instanceof RaypickError)) throw new Error(label, { cause: error });
          assert.match(error.code, /invalid-argument|too-large/, label);
          counts.refused++;
        }
        assert.deepEqual(snapshot(scene), before, label);
      }
      assert.deepEqual(
        scene.objects().map((object) => [object.id, stateOf(object)]),
        [...model.objects].map(([id, object]) => [id, stateOf(object)]),
        label,
      );
    }
    scene.dispose();
    const [name, args] = nextCall();
    assert.throws(() => scene[name](...(args ?? [])), { name: "RaypickError", code: "disposed" });
    counts.hits += model.hits;
  }
  context.diagnostic(JSON.stringify(counts));
  assert.ok(Object.values(counts).every((count) => count > 100));
});
