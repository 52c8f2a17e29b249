// `Scene.face` through the public API, and on real parts.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { init, Scene } from "raypick";
import { dataFolder, modelPath, needsData } from "../../scripts/lib/data.mjs";
import { assertNear } from "../support/assertions.mjs";
import { allFaces, CLASSES, PARTS, trials } from "../support/face-score.mjs";
import { HOSES } from "../support/hoses.mjs";
import { placement, seeded } from "../support/meshes.mjs";

await init();

/** The wall of a hole along z, from 0 to 8. */
function bore(radius) {
  const at = (step, z) => [radius * Math.cos((step * Math.PI) / 12), radius * Math.sin((step * Math.PI) / 12), z];
  const facet = (_, step) => [at(step, 0), at(step, 8), at(step + 1, 8), at(step, 0), at(step + 1, 8), at(step + 1, 0)];
  return Array.from({ length: 24 }, facet).flat(2);
}

test("a hole has its axis and radius, also after its vertices have moved", () => {
  const scene = new Scene();
  const object = scene.add({ positions: bore(2.5) });
  for (const radius of [2.5, 4]) {
    scene.update(object, { positions: bore(radius) });
    const { set, kind, concave, ...figures } = scene.face({ object, triangle: 7 });
    assert.deepEqual([set, kind, concave], [[{ object, triangles: [...Array(48).keys()] }], "cylinder", true]);
    assertNear(
      [...figures.point, ...figures.axis, figures.radius, figures.sweep],
      [0, 0, 4, 0, 0, 1, radius, 360],
      1e-5,
    );
  }
});

test("a plane has no radius, and a bad seed is refused", () => {
  const scene = new Scene();
  const object = scene.add({ positions: [0, 0, 1, 3, 0, 1, 0, 3, 1] });
  const set = [{ object, triangles: [0] }];
  assert.deepEqual(scene.face({ object, triangle: 0 }), {
    object,
    id: 0,
    set,
    kind: "plane",
    area: 4.5,
    point: [1, 1, 1],
    axis: [0, 0, 1],
  });
  for (const seed of [
    undefined,
    { object },
    { object, triangle: 1 },
    { object: 5, triangle: 0 },
    { object, triangle: 0.5 },
  ])
    assert.throws(() => scene.face(seed), { code: "invalid-argument" });
});

async function open(file) {
  const scene = new Scene();
  await scene.load(join(dataFolder, file));
  return scene;
}

const faceOf = (scene, triangle) => scene.face({ object: 0, triangle });
const sizeOf = (face) => face.set[0].triangles.length;
const outline = (face) => `${face.kind}${face.radius ? ` ${face.radius.toPrecision(3)}` : ""}`;

test("the faces of real parts are the CAD file's, in any order of questions", needsData, async () => {
  const [results, random] = [{ Planes: [], Cylinders: [], Others: [] }, seeded(4)];
  for (const part of [...PARTS, "cad/onshape-upper-arm"]) {
    const [scene, other] = [await open(`${part}.stl`), await open(`${part}.stl`)];
    const [faces, count] = [allFaces(scene, 0), scene.object(0).triangles];
    const keys = Array.from({ length: count }, random);
    const order = [...keys.keys()].sort((a, b) => keys[a] - keys[b]);
    assert.deepEqual(
      allFaces(other, 0, order).sort((a, b) => a.id - b.id),
      faces,
      part,
    );
    assert.deepEqual(
      faces.flatMap(({ set }) => set[0].triangles).sort((a, b) => a - b),
      [...keys.keys()],
      part,
    );
    for (const { id, set, area } of faces)
      assertNear([id, area / scene.measure(set).area || 1], [set[0].triangles[0], 1], 1e-6);

    if (PARTS.includes(part)) {
      const truth = JSON.parse(readFileSync(join(dataFolder, `${part}.faces.json`)));
      for (const { kind, triangle, isRight } of trials(scene.geometry(0), truth))
        results[CLASSES[kind]].push(isRight(faceOf(scene, triangle)));
    }
    for (const own of [scene, other]) own.dispose();
  }
  for (const [name, least] of Object.entries({ Planes: 0.995, Cylinders: 0.98, Others: 0.95 })) {
    const share = results[name].filter(Boolean).length / results[name].length;
    assert.ok(share >= least, `${name}: ${share}`);
  }
});

test("a hose is one free form", () => {
  for (const [name, hose] of Object.entries(HOSES)) {
    const scene = new Scene();
    scene.add(hose());
    const face = faceOf(scene, 47379);
    assert.deepEqual([face.kind, sizeOf(face)], ["other", 100352], name);
    scene.dispose();
  }
});

test("instances that are scaled unevenly have their own faces", () => {
  const scene = new Scene();
  const object = scene.add({ positions: bore(2.5) });
  const [long, oval] = [
    [1, 1, 2],
    [1, 2, 1],
  ].map((scale) => scene.instance(object, { transform: placement([0, 0, 0], scale) }));
  for (let round = 0; round < 2; round++) {
    const faces = [object, long, oval].map((own) => scene.face({ object: own, triangle: 3 }));
    assert.deepEqual(faces.map(outline), ["cylinder 2.50", "cylinder 2.50", "other"]);
    assertNear([faces[1].area / faces[0].area], [2], 1e-6);
  }
});

test("a blend is not taken for a piece of a wider cylinder", needsData, async () => {
  const face = faceOf(await open("faces/arm.stl"), 3);
  assert.deepEqual([sizeOf(face), face.radius.toPrecision(3)], [610, "5.00"]);
});

test("the cuts of a mesh boolean do not break faces", needsData, async () => {
  const faces = allFaces(await open("cases/cross-drilled-rod.stl"), 0);
  const round = faces.filter(({ radius }) => radius).map((face) => `${outline(face)} ${sizeOf(face)} ${face.sweep}`);
  assert.deepEqual([faces.length, round.sort()], [4, ["cylinder 3.00 80 360", "cylinder 8.00 180 360"]]);
});

test("holes of 7 and 10 sides are round", needsData, async () => {
  const scene = await open("cases/coarse-holes.stl");
  const faces = [10, 49].map((triangle) => faceOf(scene, triangle));
  assert.deepEqual(
    faces.map((face) => [outline(face), face.concave]),
    [
      ["cylinder 2.00", true],
      ["cylinder 3.00", true],
    ],
  );
});

test("inches with three decimals keep their faces", needsData, async () => {
  const faces = allFaces(await open("cases/inch-plate-3-decimals.stl"), 0);
  assert.deepEqual(faces.map(({ kind }) => kind).sort(), ["cylinder", ...Array(6).fill("plane")]);
  assertNear([faces.find(({ radius }) => radius).radius], [0.0984], 2e-4);
});

test("a pin that is inside out is no hole", needsData, async () => {
  assert.equal(faceOf(await open("cases/inside-out-pin.stl"), 100).concave, false);
});

test("a face crosses a T-junction, and stays out of a solid that it touches", needsData, async () => {
  assertNear([faceOf(await open("cases/t-junction.stl"), 0).area], [200], 1e-6);
  assertNear([faceOf(await open("cases/touching-cubes.stl"), 9).area], [100], 1e-6);
});

test("a flat face ends at its fillets, and a scan is free form", needsData, async () => {
  const scene = new Scene();
  const [object] = await scene.load(modelPath("bench/rear_case.stl"));
  const sizes = [];
  for (let triangle = 0; triangle < scene.object(object).triangles; triangle += 50) {
    const { kind, set } = scene.face({ object, triangle });
    if (kind === "plane") sizes.push(`${set[0].triangles.length} ${scene.measure(set).area.toFixed(2)}`);
  }
  assert.equal(scene.face({ object, triangle: 3400 }).set[0].triangles.length, 527);
  for (const size of ["527 1320.46", "727 3514.85"]) assert.ok(sizes.includes(size), size);
  const flat = faceOf(scene, 7301);
  assert.deepEqual([flat.kind, sizeOf(flat), flat.area.toFixed(1)], ["plane", 69, "105.5"]);
  const [flats, isTaken] = [[], new Uint8Array(scene.object(object).triangles)];
  for (const triangle of isTaken.keys()) {
    const set = isTaken[triangle] ? [] : scene.grow({ object, triangle }, { angle: 0.02 });
    for (const member of set[0]?.triangles ?? []) isTaken[member] = 1;
    if (set[0]?.triangles.length >= 8) flats.push({ triangle, area: scene.measure(set).area });
  }
  const largest = flats.sort((a, b) => b.area - a.area).slice(0, 24);
  assert.deepEqual(
    largest.map(({ triangle }) => faceOf(scene, triangle).kind),
    Array(24).fill("plane"),
  );

  const [bunny] = await scene.load(modelPath("bench/stanford-bunny.ply"));
  for (let triangle = 0; triangle < 69_000; triangle += 345)
    assert.equal(scene.face({ object: bunny, triangle }).kind, "other");
});
