// Seams, and snapping to features, in the files that first showed each fault.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { init, project, Scene } from "raypick";
import { dataFolder, modelPath, needsData } from "../../scripts/lib/data.mjs";
import { assertNear, failure } from "../support/assertions.mjs";
import { lookAt, orthographic, sheet, subtract } from "../support/meshes.mjs";
import { mix } from "../support/reference.mjs";

await init();
/** 10 pixels to the unit. */
const viewFrom = (eye) => ({
  view: lookAt(eye, [0, 0, 0]),
  projection: orthographic(40, 40, 1, 200),
  viewport: [0, 0, 800, 800],
});

async function open(file, view = viewFrom([0, 0, 60])) {
  const scene = new Scene();
  await scene.load(join(dataFolder, "cases", file));
  const snapNear = (point, options) =>
    scene.pick(...project(point, view).slice(0, 2), view, { snap: 10, snapTo: "features", ...options })?.snap;
  return { scene, snapNear };
}
const apart = (a, b) => Math.hypot(...subtract(a.point, b.point));

test("vertices that differ by rounding leave no seam", needsData, async () => {
  const { scene, snapNear } = await open("crack-1e-16.stl");
  assertNear(scene.measure(scene.grow({ object: 0, triangle: 0 })).area, 200);
  for (const snapTo of ["vertices", "features"]) assert.equal(snapNear([0.2, 3, 0], { snapTo }), undefined);
});

for (const file of ["t-junction.stl", "crack-1e-4.stl"]) {
  test(`the surface of ${file} goes on across its seam, for every query`, needsData, async () => {
    const { scene, snapNear } = await open(file);
    assertNear(scene.measure(scene.grow({ object: 0, triangle: 0 })).area, 200, 0.01);
    assertNear(scene.measure(scene.expand([{ object: 0, triangles: [0] }], Infinity)).area, 200, 0.01);
    assert.equal(snapNear([10.2, 7, 0], { snapTo: undefined }), undefined);
    for (const y of [2, 4, 5, 7]) assert.equal(snapNear([10.2, y, 0]), undefined);
    assert.equal(snapNear([10.2, 0.3, 0]).kind, "midpoint");
  });
}

test("grow stays on one of two cubes that touch", needsData, async () => {
  const { scene } = await open("touching-cubes.stl");
  const areaBy = (angle) => scene.measure(scene.grow({ object: 0, triangle: 9 }, { angle })).area;
  assert.deepEqual([areaBy(20), areaBy(180)], [100, 600]);
});

/** The share of the points of a grid on a model at which there is a snap to a feature. */
async function shareSnapped(file) {
  const scene = new Scene();
  await scene.load(modelPath(file));
  const [min, max] = scene.object(0).bounds;
  const [centre, size] = [mix(min, max, 0.5), Math.hypot(...subtract(max, min))];
  const view = {
    view: lookAt([centre[0] + size * 0.3, centre[1] + size * 0.4, centre[2] + size], centre),
    projection: orthographic(size / 2, size / 2, 0, size * 3),
    viewport: [0, 0, 800, 800],
  };
  const points = Array.from({ length: 1600 }, (_, at) => [(at % 40) * 20, Math.floor(at / 40) * 20]);
  const hits = points.map((point) => scene.pick(...point, view, { snap: 10, snapTo: "features" })).filter(Boolean);
  return hits.filter((hit) => hit.snap).length / hits.length;
}

test("the roughness of a scan is no feature, and the creases of an evenly meshed part are", needsData, async () => {
  const [scan, part] = [await shareSnapped("bench/stanford-bunny.ply"), await shareSnapped("bench/fandisk.obj")];
  assert.ok(scan < 0.02 && part > 0.25, `${scan} of the scan, ${part} of the part`);
});

test("the corners of a dense plate win over nearer vertices", needsData, async () => {
  const { snapNear } = await open("dense-plate.stl");
  const lengthBy = (snapTo) => apart(snapNear([0.5, 0.5, 0], { snapTo }), snapNear([19.5, 0.5, 0], { snapTo }));
  assert.deepEqual([lengthBy("vertices"), lengthBy("features")], [19, 20]);
  assert.equal(snapNear([7, 5, 0]), undefined);
});

test("an edge in several pieces has the ends and the midpoint of the whole", needsData, async () => {
  const { scene, snapNear } = await open("split-edge.obj");
  const { edge, ...middle } = snapNear([10.4, 0.3, 0]);
  assert.deepEqual(middle, { kind: "midpoint", object: 0, point: [10, 0, 0], vertices: [0, 3] });
  assert.deepEqual([scene.edge(0, edge).length, snapNear([2, 0.3, 0]).edge], [20, edge]);
  for (const x of [2, 6, 18.5]) {
    const { kind, point, vertices } = snapNear([x, 0.3, 0]);
    assert.deepEqual([kind, vertices], ["edge", [0, 3]]);
    assertNear(point, [x, 0, 0]);
  }
});

test("a section has corners and an outline, with no vertices", needsData, async () => {
  const { snapNear } = await open("cube.stl", viewFrom([30, 25, 50]));
  const cut = (point) => snapNear(point, { clip: [[-1, 0, 0, 6]] });
  const [corner, cutCorner] = [cut([0.3, 9.8, 10]), cut([5.65, 9.8, 10])];
  assert.deepEqual(cutCorner, { kind: "vertex", object: 0, point: [6, 10, 10], vertices: [] });
  assert.deepEqual([apart(corner, cutCorner), corner.vertices.length], [6, 1]);
  assert.deepEqual(cut([5.8, 5.2, 10]), { kind: "midpoint", object: 0, point: [6, 5, 10], vertices: [] });
  const [outline, shortened] = [cut([5.8, 2.5, 10]), cut([1.5, 9.9, 10])];
  assert.deepEqual([outline.kind, outline.point[0], outline.vertices], ["edge", 6, []]);
  assert.deepEqual([shortened.kind, shortened.vertices.length], ["edge", 2]);
});

test("an unknown snapTo is refused", () => {
  const pick = () => new Scene().pick(1, 1, viewFrom([0, 0, 60]), { snapTo: "edges" });
  assert.throws(pick, failure("invalid-argument", /snapTo/));
});

test("over an open bore the snap is its near centre, and the hit a triangle at that rim", needsData, async () => {
  const { scene } = await open("two-holes.stl");
  const view = viewFrom([0, 0, 60]);
  const pickAt = (point, options) =>
    scene.pick(...project(point, view).slice(0, 2), view, { snap: 10, snapTo: "features", ...options });
  const { point, snap } = pickAt([10.3, 10.2, 4]);
  assert.deepEqual([snap.kind, snap.vertices], ["center", []]);
  assertNear([...snap.point, ...scene.edge(0, snap.edge).center], [10, 10, 4, 10, 10, 4], 1e-5);
  assertNear([Math.hypot(point[0] - 10, point[1] - 10), point[2]], [3, 4], 0.05);
  assert.equal(pickAt([13.2, 10, 4]).snap.edge, snap.edge);
  assert.equal(pickAt([10, 10, 4], { snapTo: "vertices" }), null);
  assertNear(pickAt([10, 10, 4], { clip: [[0, 0, -1, 2]] }).snap.point, [10, 10, 0], 1e-5);
  scene.add({ positions: [0, 0, 9, 40, 0, 9, 0, 40, 9] });
  assert.equal(pickAt([10, 10, 4]).snap, undefined);
});

test("a large mesh's faces are worked out for a snap only where it has a round rim", () => {
  const view = viewFrom([0, 0, 60]);
  const snapOn = (wobble, point) => {
    const scene = new Scene();
    const pointAt = (column, row) => {
      const [angle, radius] = [(column / 400) * Math.PI, (10 + row / 4) * (1 + wobble * Math.sin(column * column))];
      return [radius * Math.cos(angle), radius * Math.sin(angle), 0];
    };
    scene.add(sheet(400, 70, pointAt));
    const snap = () => scene.pick(...project(point, view).slice(0, 2), view, { snap: 10, snapTo: "features" })?.snap;
    const first = snap();
    scene.topology(0);
    assert.deepEqual(snap(), first);
    return [first.kind, "edge" in first];
  };
  assert.deepEqual(snapOn(0, [14, 0.2, 0]), ["edge", true]);
  assert.deepEqual(snapOn(0.002, [14, 0.2, 0]), ["edge", false]);
});

test("on a part of 78,000 triangles, the ends of a slot have centres 1 1/8 inch apart", needsData, async () => {
  const scene = new Scene();
  await scene.load(join(dataFolder, "cad/nist-ftc-09-even.stl"));
  const view = { ...viewFrom([0, 0, 1]), view: lookAt([50, 60, -40], [48, 3, -51]) };
  const [from, to] = [33, 62].map(
    (x) => scene.pick(...project([x, 3, -51], view).slice(0, 2), view, { snap: 10, snapTo: "features" }).snap,
  );
  assert.deepEqual([from.kind, to.kind, apart(from, to).toFixed(3)], ["center", "center", "28.575"]);
});
