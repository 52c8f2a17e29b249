import assert from "node:assert/strict";
import { test } from "node:test";
import { init, Scene, unproject } from "raypick";
import { assertNear } from "../support/assertions.mjs";
import {
  cross,
  cube,
  dot,
  lookAt,
  orthographic,
  perspective,
  quad,
  sheet,
  subtract,
  unit,
  unwelded,
} from "../support/meshes.mjs";
import { crossings, keyOf, mix, worldTriangles } from "../support/reference.mjs";
import { distanceToSegment, edgesOf, keepers, outlineOf, toWindow } from "../support/screen-reference.mjs";
import { randomStage } from "../support/stage.mjs";

await init();
const viewport = [0, 0, 400, 400];
/** 100 pixels to the unit, with the origin in the middle. */
const flat = { view: lookAt([0, 0, 6], [0, 0, 0]), projection: orthographic(2, 2, 1, 20), viewport };
const oblique = { view: lookAt([3, 2, 6], [0, 0, 0]), projection: perspective(45, 1, 1, 20), viewport };
const pixelsApart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const randomPoint = (random, [left, bottom, width, height]) => [left + random() * width, bottom + random() * height];

test("a radius finds a sliver, and a direct hit beats a near one", () => {
  const scene = new Scene();
  scene.add({ positions: [0, -1, 1, 0.01, -1, 1, 0, 1, 1] });
  assert.equal(scene.pick(194, 200, flat), null);
  assert.equal(scene.pick(194, 200, flat, { radius: 5.9 }), null);
  assertNear(scene.pick(194, 200, flat, { radius: 10 }).point, [0, 0, 1], 1e-4);
  scene.add(quad());
  assert.equal(scene.pick(194, 200, flat, { radius: 10 }).object, 1);
});

test("a radius finds the nearest outline that brute force finds, and what is seen there", () => {
  let found = 0;
  for (let seed = 0; seed < 60; seed++) {
    const { scene, triangles, view, eye, options, random } = randomStage(seed);
    const edges = triangles.flatMap((triangle) => edgesOf(outlineOf(triangle, view, eye, options)));
    for (let round = 0; round < 20; round++) {
      const point = randomPoint(random, view.viewport);
      if (scene.pick(...point, view, options)) continue;
      const least = Math.min(...edges.map((edge) => distanceToSegment(point, edge)));
      const hit = scene.pick(...point, view, { ...options, radius: 12 });
      assert.equal(hit !== null, least <= 12, `seed ${seed}`);
      if (!hit) continue;
      assertNear(pixelsApart(toWindow(view, hit.point), point), least, 0.01, `seed ${seed}`);
      assert.equal(keyOf(scene.pick(...toWindow(view, hit.point), view, options)), keyOf(hit));
      found++;
    }
  }
  assert.ok(found > 100, String(found));
});

/** Borders, and bends of over some degrees in the mesh's own space, by comparing triangles with an edge in common. */
function featureEdges(scene, triangles, degrees) {
  const [byEdge, own] = [new Map(), new Map()];
  for (const { object, triangle, corners } of triangles) {
    if (!own.has(object)) own.set(object, worldTriangles(object, scene.geometry(object)));
    const local = own.get(object).find((entry) => entry.triangle === triangle).corners;
    for (const [corner, ends] of edgesOf(local).entries()) {
      const [from, to] = ends.toSorted((a, b) => (String(a) < String(b) ? -1 : 1));
      const key = `${object} ${from} ${to}`;
      const normal = unit(cross(subtract(to, from), subtract(local[(corner + 2) % 3], from)));
      byEdge.set(key, { ends: edgesOf(corners)[corner], normals: [...(byEdge.get(key)?.normals ?? []), normal] });
    }
  }
  return [...byEdge.values()]
    .filter(({ normals: [a, b] }) => !b || -dot(a, b) < Math.cos((degrees * Math.PI) / 180))
    .map(({ ends }) => ends);
}

test("a snap is the nearest visible vertex, or else lies on the nearest visible feature edge", () => {
  const counts = { vertex: 0, edge: 0, none: 0 };
  for (let seed = 0; seed < 40; seed++) {
    const { scene, triangles, view, options, random } = randomStage(seed);
    // A bend between these may be one of the facets of a curve.
    const [edges, sharpEdges] = [20, 40].map((degrees) => featureEdges(scene, triangles, degrees));
    const filter = { clip: options.clip };
    const isSeen = (point) => {
      if (!keepers(view, filter.clip, true).every((height) => height(point) >= -1e-9)) return false;
      const origin = unproject([...toWindow(view, point), 0], view);
      const direction = subtract(point, origin);
      return (
        crossings(triangles, { origin, direction }, { ...filter, far: Math.hypot(...direction) - 1e-5 }).length === 0
      );
    };
    const located = (points) => points.map((point) => ({ point, window: toWindow(view, point) }));
    const vertices = located(triangles.flatMap(({ corners }) => corners));
    const onEdges = located(
      sharpEdges.flatMap(([from, to]) => Array.from({ length: 40 }, (_, step) => mix(from, to, (step + 0.5) / 40))),
    );
    for (let round = 0; round < 25; round++) {
      const pointer = randomPoint(random, view.viewport);
      const nearest = (candidates) =>
        candidates
          .filter(({ window }) => pixelsApart(window, pointer) <= 4)
          .sort((a, b) => pixelsApart(a.window, pointer) - pixelsApart(b.window, pointer))
          .find(({ point }) => isSeen(point));
      const [snap, vertex] = [scene.pick(...pointer, view, { ...filter, snap: 4 })?.snap, nearest(vertices)];
      counts[snap?.kind ?? "none"]++;
      assert.equal(snap?.kind === "vertex", vertex !== undefined, `seed ${seed}`);
      if (vertex) assertNear(snap.point, vertex.point, 1e-9, `seed ${seed}`);
      else if (snap) {
        const isOn = ([from, to]) => Math.hypot(...cross(unit(subtract(to, from)), subtract(snap.point, from))) < 1e-9;
        assert.ok(
          edges.some(isOn) && isSeen(snap.point) && pixelsApart(toWindow(view, snap.point), pointer) <= 4 + 1e-9,
          `seed ${seed}`,
        );
      }
      // Where an edge's nearest point is hidden, others are tried about a pixel apart.
      const edge = !vertex && nearest(onEdges);
      if (edge && pixelsApart(edge.window, pointer) < 3)
        assert.ok(
          snap && pixelsApart(toWindow(view, snap.point), pointer) < pixelsApart(edge.window, pointer) + 1,
          `seed ${seed}`,
        );
    }
  }
  assert.ok(
    Object.values(counts).every((count) => count > 50),
    JSON.stringify(counts),
  );
});

test("on a cube, corners and creases snap; flat diagonals, hidden and clipped corners do not", () => {
  for (const mesh of [cube(), unwelded(cube())]) {
    const scene = new Scene();
    scene.add(mesh);
    const snapNear = (point, options) =>
      scene.pick(...toWindow(oblique, point).map((value) => value + 2), oblique, { snap: 8, ...options })?.snap;
    const positionsOf = ({ vertices }) =>
      vertices.map((vertex) => [...mesh.positions.subarray(vertex * 3, vertex * 3 + 3)]).sort();
    const [corner, crease] = [snapNear([1, 1, 1]), snapNear([1, 0, 1])];
    assert.deepEqual([corner.kind, corner.point, positionsOf(corner)], ["vertex", [1, 1, 1], [[1, 1, 1]]]);
    assert.deepEqual(
      [crease.kind, crease.point[0], crease.point[2], positionsOf(crease)],
      [
        "edge",
        1,
        1,
        [
          [1, -1, 1],
          [1, 1, 1],
        ],
      ],
    );
    assert.equal(snapNear([0, 0, 1]), undefined);
    assert.equal(snapNear([-1, -1, -1]), undefined);
    assert.equal(snapNear([1, 1, 1], { clip: [[0, 0, -1, 0.5]] }), undefined);
    assert.deepEqual(snapNear([-1, -1, -1], { side: "back" }).point, [-1, -1, -1]);
  }
});

test("a border snaps from outside the mesh, and a gentle fold does not snap", () => {
  for (const [degrees, kind] of [
    [19, undefined],
    [21, "edge"],
  ]) {
    const scene = new Scene();
    scene.add(
      sheet(2, 1, (column, row) => [column - 1, 2 * row - 1, column === 2 ? -Math.tan((degrees * Math.PI) / 180) : 0]),
    );
    assert.equal(scene.pick(203, 200, flat, { snap: 5 }).snap?.kind, kind);
    assertNear(scene.pick(97, 200, flat, { snap: 5 }).snap.point, [-1, 0, 0]);
  }
});
