// `Scene.topology` and `Scene.edge`, on generated solids whose edges and holes are known, and on real parts.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { init, Scene } from "raypick";
import { Euler, Matrix4, Quaternion, Vector3 } from "three";
import { dataFolder, needsData } from "../../scripts/lib/data.mjs";
import { assertNear } from "../support/assertions.mjs";
import { PARTS_WITH_EDGES, verdicts } from "../support/edge-score.mjs";
import { lookAt, orthographic, placement, seeded } from "../support/meshes.mjs";
import { arc, box, flipped, turned } from "../support/solids.mjs";

await init();

function topologyOf(triangles, state) {
  const scene = new Scene();
  const object = scene.add({ positions: triangles.flat(2), ...state });
  return { scene, ...scene.topology(object) };
}

const rounded = (value) => Number(value.toPrecision(4));
const sorted = (rows) => rows.map(String).sort();

/** A bush with a counterbore, a chamfer and a fillet. */
const BUSH = [[2, 6], [2, 0], [9, 0], [10, 1], ...arc([8, 8], 2, 0, 90, 6), [4, 10], [4, 6], [2, 6]];
const BUSH_EDGES = [
  [2, 90],
  [2, 90],
  [9, 135],
  [10, 135],
  [10, 180],
  [8, 180],
  [4, 90],
  [4, 270],
];

test("a box has twelve lines, and a sheet four borders", () => {
  const { faces, edges, holes, bodies } = topologyOf(box([0, 0, 0], [1, 2, 3]));
  assert.deepEqual(
    [faces.length, holes.length, bodies.map(({ closed, volume }) => [closed, volume])],
    [6, 0, [[true, 6]]],
  );
  const rows = edges.map(({ kind, length, angle, points, faces }) => [
    kind,
    length,
    angle,
    points.length,
    faces.length,
  ]);
  assert.deepEqual(sorted(rows), sorted([1, 2, 3].flatMap((length) => Array(4).fill(["line", length, 90, 2, 2]))));

  const sheet = topologyOf(box([0, 0, 0], [1, 1, 1]).slice(0, 2));
  assert.deepEqual(
    sheet.edges.map(({ kind, faces, angle }) => [kind, faces, angle]),
    Array(4).fill(["line", [0], undefined]),
  );
  assert.deepEqual(sheet.bodies, [{ set: [{ object: 0, triangles: [0, 1] }], closed: false }]);
});

test("circles and holes hold at any scale, far away, mirrored and inside out", () => {
  const random = seeded(20);
  for (let round = 0; round < 24; round++) {
    const [steps, scale] = [12 + Math.floor(random() * 50), 10 ** (random() * 10 - 5)];
    const turn = new Quaternion().setFromEuler(new Euler(random() * 6, random() * 6, random() * 6));
    const shift = new Vector3(random(), random(), random()).multiplyScalar(scale * 1e6);
    const matrix = new Matrix4().compose(shift, turn, new Vector3(round % 3 ? scale : -scale, scale, scale));
    const place = (point) => new Vector3(...point).applyMatrix4(matrix).toArray();
    const own = turned(BUSH, steps)
      .map((triangle) => [random(), triangle])
      .sort(([a], [b]) => a - b)
      .map(([, it]) => it);
    const wound = round % 4 === 3 ? flipped(own) : own;
    const { edges, holes, bodies } =
      round % 2
        ? topologyOf(wound, { transform: matrix.elements })
        : topologyOf(wound.map((triangle) => triangle.map(place)));

    assert.deepEqual(
      sorted(edges.map(({ radius, angle }) => [rounded(radius / scale), rounded(angle)])),
      sorted(BUSH_EDGES),
      `round ${round}`,
    );
    for (const { length, radius, points } of edges) {
      assertNear([length / radius, points.length], [2 * Math.PI, steps + 1], 1e-5);
      assert.deepEqual(points[0], points.at(-1));
    }
    const rows = holes.map(({ diameter, depth, through }) => [
      rounded(diameter / scale),
      rounded(depth / scale),
      through,
    ]);
    assert.deepEqual(sorted(rows), ["4,6,true", "8,4,false"]);
    assertNear(holes.find(({ through }) => through).point, place([0, 0, 3]), scale * 1e-4);
    assert.ok(bodies.length === 1 && bodies[0].volume > 2500 * scale ** 3 && bodies[0].volume < 2830 * scale ** 3);
  }
});

test("a blind hole is blind whatever its floor", () => {
  const outside = [
    [2, 0],
    [6, 0],
    [6, 10],
    [0, 10],
  ];
  const floors = {
    flat: [
      [0, 5],
      [2, 5],
    ],
    drilled: [
      [0, 6.2],
      [2, 5],
    ],
    round: arc([0, 5], 2, 90, 0, 6),
  };
  for (const [name, floor] of Object.entries(floors)) {
    const { holes } = topologyOf(turned([...floor, ...outside], 32));
    assert.deepEqual(
      holes.map(({ depth, through }) => [rounded(depth), through]),
      [[5, false]],
      name,
    );
  }
});

test("a triangle with one coordinate that is not finite touches nothing", () => {
  for (const bad of [Number.NaN, Infinity]) {
    const scene = new Scene();
    scene.add({ positions: [0, 0, 0, 1, 0, 1, 0, 1, 1, bad, 2, 3], indices: [0, 1, 2, 2, 1, 3] });
    const first = [{ object: 0, triangles: [0] }];
    const sets = [
      scene.expand(first, 1),
      scene.grow({ object: 0, triangle: 0 }, { angle: 180 }),
      scene.topology(0).bodies[0].set,
    ];
    assert.deepEqual(sets, [first, first, first]);
  }
});

test("under an uneven scale a circle is no circle", () => {
  const { edges, holes, bodies } = topologyOf(turned(BUSH, 48), { transform: placement([0, 0, 0], [2, 1, 1]) });
  assert.ok(edges.length > 0 && edges.every(({ kind, radius }) => kind === "other" && radius === undefined));
  assert.equal(holes.length, 0);
  assertNear([bodies[0].volume / topologyOf(turned(BUSH, 48)).bodies[0].volume], [2], 1e-9);
});

test("a body has its cavities, and solids that touch are apart", () => {
  const hollow = [...box([0, 0, 0], [10, 10, 10]), ...flipped(box([1, 1, 1], [5, 5, 5]))];
  const solids = [...hollow, ...box([2, 2, 2], [3, 3, 3]), ...box([10, 0, 0], [12, 10, 10])];
  const mixed = box([20, 0, 0], [23, 1, 1]).map((triangle, index) => (index % 3 ? triangle : triangle.toReversed()));
  for (const triangles of [
    [...solids, ...mixed],
    flipped([...hollow, ...box([2, 2, 2], [3, 3, 3]), ...box([11, 0, 0], [13, 10, 10]), ...mixed]),
  ]) {
    const rows = topologyOf(triangles).bodies.map(({ set, volume }) => [set[0].triangles.length, rounded(volume)]);
    assert.deepEqual(rows, [
      [24, 936],
      [12, 1],
      [12, 200],
      [12, 3],
    ]);
  }
});

test("any side on an edge names it, in a call and in a set", () => {
  const { scene, edges } = topologyOf(turned(BUSH, 16));
  const found = Array.from({ length: scene.object(0).triangles * 3 }, (_, side) => scene.edge(0, side));
  assert.equal(found.filter(Boolean).length, edges.length * 32);
  for (const edge of edges)
    assert.deepEqual([found.findIndex((own) => own?.id === edge.id), found[edge.id]], [edge.id, edge]);

  const [a, b] = edges;
  const named = [{ object: 0, edges: [b.id, found.findLastIndex((own) => own?.id === a.id)] }];
  const both = scene.combine(named, [{ object: 0, triangles: [5] }], "add");
  assert.deepEqual(both, [{ object: 0, triangles: [5], edges: [a.id, b.id] }]);
  assert.deepEqual(scene.combine(both, a.set, "intersect"), a.set);
  assert.deepEqual(scene.combine(both, named, "remove"), [{ object: 0, triangles: [5] }]);
  assert.deepEqual(scene.expand(a.set, 1), a.set);
  const { length, triangles } = scene.measure(JSON.parse(JSON.stringify(both)));
  assertNear([length, triangles], [a.length + b.length, 1], 1e-9);

  for (const bad of [found.indexOf(null), found.length, -1, 0.5])
    assert.throws(() => scene.measure([{ object: 0, edges: [bad] }]), { code: "invalid-argument" });
  for (const call of [
    () => scene.edge(0, found.length),
    () => scene.edge(1, 0),
    () => scene.topology(1),
    () => scene.topology(),
  ])
    assert.throws(call, { code: "invalid-argument" });
});

test("a kernel's own faces are kept, and only fitted", async () => {
  const triangles = turned(
    [
      [0, 0],
      [3, 0],
      [3, 5],
      [0, 5],
    ],
    24,
  );
  // The wall in two halves, and both ends as one face.
  const faces = triangles.map((corners) =>
    corners.every((corner) => corner[2] === corners[0][2])
      ? 70
      : corners.reduce((sum, corner) => sum + corner[1], 0) > 0
        ? 9
        : 4,
  );
  const scene = new Scene();
  const mesh = { positions: triangles.flat(2), faces };
  for (const object of [scene.add(mesh), ...(await scene.load(mesh))]) {
    const found = scene.topology(object);
    const rows = found.faces.map(({ id, kind, sweep = 0, set }) => [
      id,
      kind,
      Math.round(sweep),
      set[0].triangles.every((own) => faces[own] === id),
    ]);
    assert.deepEqual(rows, [
      [4, "cylinder", 180, true],
      [9, "cylinder", 180, true],
      [70, "other", 0, true],
    ]);
    assert.deepEqual(
      found.edges.filter(({ kind }) => kind === "line").map(({ faces, angle }) => [faces, angle]),
      Array(2).fill([[4, 9], 180]),
    );
    assert.deepEqual(scene.face({ object, triangle: 0 }), found.faces[2]);
  }
  for (const bad of [faces.slice(1), faces.map(() => -1), faces.map(() => 0.5)])
    assert.throws(() => scene.add({ ...mesh, faces: bad }), { code: "invalid-argument", message: /faces/ });
  assert.equal(scene.objects().length, 2);
});

test("a region takes whole faces, bodies and objects", () => {
  const scene = new Scene();
  scene.add({ positions: [...box([-8, -2, 0], [-4, 2, 1]), ...box([4, -2, 0], [8, 2, 1])].flat(2) });
  const view = {
    view: lookAt([0, 0, 10], [0, 0, 0]),
    projection: orthographic(10, 10, 1, 20),
    viewport: [0, 0, 200, 200],
  };
  const count = (right, options) => scene.measure(scene.select({ box: [10, 70, right, 130] }, view, options)).triangles;
  assert.deepEqual(
    ["face", "body", "object", "part"].map((whole) => count(22, { whole })),
    [2, 12, 24, 24],
  );
  assert.deepEqual(
    ["face", "body", "object"].map((whole) => count(150, { whole, contained: true })),
    [2, 12, 0],
  );
  assert.equal(count(190, { whole: "object", contained: true }), 24);
  assert.throws(() => count(22, { whole: "edge" }), { code: "invalid-argument" });

  assert.deepEqual(
    scene.pickAll(41, 103, view).map(({ point }) => point[2]),
    [1, 0],
  );
  assert.deepEqual(scene.pickAll(41, 103, view)[0], scene.pick(41, 103, view));
  assert.deepEqual([scene.pickAll(41, 103, view, { side: "back" }).length, scene.pickAll(-1, 103, view)], [1, []]);
});

test("the edges and holes of real parts are the CAD file's", needsData, async () => {
  const all = { edges: [], holes: [], reported: [] };
  for (const part of PARTS_WITH_EDGES) {
    const scene = new Scene();
    const [object] = await scene.load(join(dataFolder, `${part}.stl`));
    const truth = JSON.parse(readFileSync(join(dataFolder, `${part}.faces.json`)));
    const found = verdicts(scene.topology(object), scene.geometry(object), truth);
    for (const name in all) all[name].push(...found[name]);
    scene.dispose();
  }
  for (const [name, least] of Object.entries({ edges: 0.95, holes: 0.99, reported: 0.99 })) {
    const share = all[name].filter(Boolean).length / all[name].length;
    assert.ok(share >= least, `${name}: ${share}`);
  }
});
