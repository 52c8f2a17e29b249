import assert from "node:assert/strict";
import { test } from "node:test";
import { init, Scene, unproject } from "raypick";
import { failure } from "../support/assertions.mjs";
import { cube, knot, lookAt, orthographic, perspective, placement, quad, sheet, subtract } from "../support/meshes.mjs";
import { centroid, crossings, keyOf, keysOf, worldTriangles } from "../support/reference.mjs";
import {
  keepers,
  outlineOf,
  regionEncloses,
  regionHolds,
  regionOverlaps,
  toWindow,
} from "../support/screen-reference.mjs";
import { randomStage } from "../support/stage.mjs";

await init();
const viewport = [0, 0, 200, 200];
const faceOn = { view: lookAt([0, 0, 6], [0, 0, 0]), projection: perspective(45, 1, 1, 20), viewport };
const everything = { box: [0, 0, 200, 200] };

function randomRegion(random, [left, bottom, width, height]) {
  const [spread, centre] = [
    [0.02, 0.4, 1.4][Math.floor(random() * 3)],
    [left + random() * width, bottom + random() * height],
  ];
  const point = () => [centre[0] + (random() - 0.5) * width * spread, centre[1] + (random() - 0.5) * height * spread];
  const points = (least) => Array.from({ length: least + Math.floor(random() * 9) }, point);
  return [{ box: [...point(), ...point()] }, { lasso: points(3) }, { brush: points(1), radius: random() * 14 }][
    Math.floor(random() * 3)
  ];
}

test("with `through`, overlap and containment are exact", () => {
  let [overlapping, enclosed] = [0, 0];
  for (let seed = 0; seed < 200; seed++) {
    const { scene, triangles, view, eye, options, random } = randomStage(seed);
    const region = randomRegion(random, view.viewport);
    const expected = triangles.filter((triangle) => regionOverlaps(region, outlineOf(triangle, view, eye, options)));
    assert.deepEqual(
      keysOf(scene.select(region, view, { ...options, through: true })),
      expected.map(keyOf),
      `seed ${seed}`,
    );

    const contained = new Set(keysOf(scene.select(region, view, { ...options, through: true, contained: true })));
    for (const triangle of expected) {
      const [encloses, taken] = [
        regionEncloses(region, outlineOf(triangle, view, eye, options, false)),
        contained.delete(keyOf(triangle)),
      ];
      assert.equal(taken, encloses ?? taken, `seed ${seed}, ${keyOf(triangle)}`);
      enclosed += taken;
    }
    assert.equal(contained.size, 0);
    overlapping += expected.length;
    scene.dispose();
  }
  assert.ok(overlapping > 2000 && enclosed > 500, `${overlapping}, ${enclosed}`);
});

/** What `pick` gives at the pixel centres, and what a ray reaches at its centroid. */
function seenIn(region, { scene, triangles, view, options }, isReached) {
  const [seen, [left, bottom, width, height]] = [new Set(), view.viewport];
  for (let pixel = 0; pixel < width * height; pixel++) {
    const centre = [left + (pixel % width) + 0.5, bottom + Math.floor(pixel / width) + 0.5];
    const hit = regionHolds(region, centre) && scene.pick(...centre, view, options);
    if (hit) seen.add(keyOf(hit));
  }
  for (const triangle of triangles) {
    const middle = centroid(triangle.corners);
    const window = toWindow(view, middle);
    const isInView = keepers(view, options.clip ?? [], true).every((height) => height(middle) >= 0);
    if (isInView && regionHolds(region, window) && isReached(triangle, middle, window)) seen.add(keyOf(triangle));
  }
  return [...seen].sort();
}

test("without it, the result is what is seen at pixel centres and at centroids", () => {
  let total = 0;
  for (let seed = 200; seed < 320; seed++) {
    const stage = randomStage(seed);
    const { scene, triangles, view, options, random } = stage;
    const region = randomRegion(random, view.viewport);
    const expected = seenIn(region, stage, (triangle, middle, window) => {
      const origin = unproject([...window, 0], view);
      const [first] = crossings(triangles, { origin, direction: subtract(middle, origin) }, options);
      return first && keyOf(first) === keyOf(triangle);
    });
    const selected = keysOf(scene.select(region, view, options));
    assert.deepEqual(selected.toSorted(), expected, `seed ${seed}`);
    const enclosed = new Set(keysOf(scene.select(region, view, { ...options, through: true, contained: true })));
    assert.deepEqual(
      keysOf(scene.select(region, view, { ...options, contained: true })),
      selected.filter((key) => enclosed.has(key)),
    );
    total += expected.length;
    scene.dispose();
  }
  assert.ok(total > 1000, String(total));
});

test("the same holds over many tiles, and where a pixel has hundreds of triangles", () => {
  const [mesh, scene] = [knot(120_000), new Scene()];
  scene.add(mesh);
  for (const [distance, side] of [
    [10, 300],
    [10, 40],
    [400, 100],
  ]) {
    const view = {
      view: lookAt(
        [0.3, 0.4, 1].map((value) => value * distance),
        [0, 0, 0],
      ),
      projection: perspective(45, 1, 1, 900),
      viewport: [0, 0, side, side],
    };
    const region = {
      lasso: [
        [0, 0],
        [side, side * 0.2],
        [side * 0.4, side],
      ],
    };
    const stage = { scene, triangles: worldTriangles(0, mesh), view, options: {} };
    const expected = seenIn(
      region,
      stage,
      (triangle, _, window) => scene.pick(...window, view)?.triangle === triangle.triangle,
    );
    const selected = new Set(keysOf(scene.select(region, view)));
    assert.ok(expected.length > 20_000 && expected.every((key) => selected.has(key)));
    // A centroid a ten-thousandth of a pixel behind a silhouette counts as seen.
    assert.ok(selected.size <= expected.length * 1.001, `${selected.size} for ${expected.length}`);
  }
});

test("a box around a cube seen face on takes 2 triangles, and 12 with `through`", () => {
  const scene = new Scene();
  scene.add(cube());
  for (const view of [faceOn, { ...faceOn, projection: orthographic(2, 2, 1, 20) }]) {
    assert.deepEqual(scene.select(everything, view), [{ object: 0, triangles: [0, 1] }]);
    assert.equal(scene.select(everything, view, { through: true })[0].triangles.length, 12);
  }
  scene.add({ ...quad(), transform: placement([1 / 3, -1 / 3, 1.1], [0.2, 0.2, 1]) });
  assert.deepEqual(keysOf(scene.select(everything, faceOn)), ["0:0", "0:1", "1:0", "1:1"]);
});

test("a region inside one triangle, even between pixel centres, takes it with `through`", () => {
  const scene = new Scene();
  scene.add(quad());
  for (const region of [
    { box: [120.1, 80.1, 120.1, 80.1] },
    {
      lasso: [
        [120, 80],
        [120.2, 80],
        [120, 80.2],
      ],
    },
    { brush: [[120, 80]], radius: 0 },
  ]) {
    assert.deepEqual(keysOf(scene.select(region, faceOn, { through: true })), ["0:0"]);
  }
});

test("triangles smaller than a pixel leave no holes, and what is clipped or unpickable hides nothing", () => {
  const scene = new Scene();
  scene.add(sheet(200, 200, (column, row) => [column / 400, row / 400, 0]));
  scene.add(quad(1));
  scene.add({ ...quad(0.2), pickable: false });
  assert.deepEqual(keysOf(scene.select(everything, faceOn)), ["1:0", "1:1"]);
  assert.deepEqual(scene.select(everything, faceOn, { clip: [[0, 0, -1, 0.5]] }), [
    { object: 0, triangles: [...Array(80_000).keys()] },
  ]);
});

test("a region that is no region is refused", () => {
  const scene = new Scene();
  for (const region of [
    {},
    {
      lasso: [
        [0, 0],
        [1, 1],
      ],
    },
    { brush: [], radius: 1 },
    { brush: [[0, 0]] },
    { box: [0, 0, NaN, 1] },
    {
      lasso: [
        [0, 0],
        [1, 1],
        [NaN, 2],
      ],
    },
  ]) {
    assert.throws(() => scene.select(region, faceOn), failure("invalid-argument", /region|lasso|brush/));
  }
});
