// The geometry of `Scene.segment`: on shapes that people marked, and on generated ones whose parts are known.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { init, Scene } from "raypick";
import { dataFolder, needsData } from "../../scripts/lib/data.mjs";
import { arch } from "../support/arch.mjs";
import { cube, quad, seeded, sheet, unwelded } from "../support/meshes.mjs";
import { innermost, meanScores, overlap, partOf, SHAPES, shapeScores, surfaceOf } from "../support/part-score.mjs";

await init();

async function withMesh(mesh, work) {
  const scene = new Scene();
  try {
    const object = scene.add(mesh);
    return await work((include, exclude) => partOf(scene, object, include, exclude), scene, object);
  } finally {
    scene.dispose();
  }
}

const partIn = (mesh, include, exclude) => withMesh(mesh, (part) => part(include, exclude));
const range = (count) => Array.from({ length: count }, (_, at) => at);

/** An open sheet with two domes on it. `dome` has the triangles of the first. */
function domes(cells, noise = 0) {
  const random = seeded(2);
  const mesh = sheet(cells, cells, (column, row) => {
    const [x, y] = [column / cells, row / cells];
    const height = (middle) => Math.sqrt(Math.max(0, 0.17 ** 2 - (x - middle) ** 2 - (y - 0.5) ** 2));
    return [x, y, Math.max(0.07, height(0.28), height(0.72))].map(
      (value) => value + ((random() - 0.5) * noise) / cells,
    );
  });
  const fromMiddle = (triangle) => {
    const cell = triangle >> 1;
    return Math.hypot(((cell % cells) + 0.5) / cells - 0.28, (Math.floor(cell / cells) + 0.5) / cells - 0.5);
  };
  const dome = new Set(range(cells * cells * 2).filter((triangle) => fromMiddle(triangle) < 0.155));
  const surface = surfaceOf(mesh);
  return { mesh, dome, surface, top: innermost(surface, dome), fromMiddle };
}

const { mesh, dome, surface, top, fromMiddle } = domes(90);
const count = surface.areas.length;

function assertOverlaps(found, expected, least, on = surface) {
  const share = overlap(on, new Set([...found].filter((triangle) => triangle < on.areas.length)), expected);
  assert.ok(share >= least, `the overlap is ${share}`);
}

function rewound(isFlipped) {
  const indices = mesh.indices.slice();
  for (const triangle of range(count).filter(isFlipped)) indices.subarray(triangle * 3, triangle * 3 + 3).reverse();
  return { ...mesh, indices };
}

const moved = (place, Type = Float32Array) => ({ ...mesh, positions: Type.from(mesh.positions, place) });
const withMore = (...corners) => ({ positions: Float32Array.from([...unwelded(mesh).positions, ...corners]) });

function piecesOf(triangles) {
  const left = new Set(triangles);
  let pieces = 0;
  for (const first of left) {
    pieces++;
    const piece = new Set([first]);
    for (const own of piece) {
      left.delete(own);
      for (const other of surface.neighbours[own]) if (left.has(other)) piece.add(other);
    }
  }
  return pieces;
}

test("clicks give the parts that people marked", needsData, async () => {
  const scores = [];
  for (const name of SHAPES) {
    const path = join(dataFolder, "scans", name);
    scores.push(...(await shapeScores(Scene, `${path}.ply`, JSON.parse(readFileSync(`${path}.parts.json`, "utf8")))));
  }
  const means = meanScores(scores);
  for (const [click, least] of [0.75, 0.85, 0.9].entries()) assert.ok(means[click] >= least, `${means}`);
});

test("a click on a tooth gives that tooth", async () => {
  const { mesh, teeth } = arch(1e5);
  const surface = surfaceOf(mesh);
  await withMesh(mesh, async (part) => {
    for (const tooth of teeth) assertOverlaps(await part([innermost(surface, tooth)]), tooth, 0.85, surface);
  });
});

const random = seeded(3);
const corner = [...mesh.positions.subarray(mesh.indices[top * 3] * 3).subarray(0, 3)];
const FORMS = {
  "as it is": mesh,
  unwelded: unwelded(mesh),
  "inside out": rewound(() => true),
  "wound at random": rewound(() => random() < 0.5),
  tiny: moved((value) => value * 1e-12),
  huge: moved((value) => value * 1e15),
  "far away": moved((value) => value + 5e6, Float64Array),
  "with specks": withMore(...range(900).map((at) => Math.floor(at / 9) / 50 + random() / 100)),
  "with broken triangles": withMore(...corner, ...corner, 0, 0, 0, ...corner, NaN, 0, 0, 1, Infinity, 0),
};
for (const [name, form] of Object.entries(FORMS))
  test(`a dome is found on a sheet that is ${name}`, async () => assertOverlaps(await partIn(form, [top]), dome, 0.9));

test("a dome is found through noise, at any fineness", async () => {
  for (const cells of [50, 120, 250]) {
    const { mesh, dome, surface, top } = domes(cells, 0.5);
    assertOverlaps(await partIn(mesh, [top]), dome, 0.85, surface);
  }
});

test("a dome is found on a sheet with holes", async () => {
  const kept = range(count).filter((triangle) => triangle % 37 !== (top + 9) % 37);
  const indices = Uint32Array.from(kept.flatMap((own) => [...mesh.indices.subarray(own * 3, own * 3 + 3)]));
  const found = await partIn({ ...mesh, indices }, [kept.indexOf(top)]);
  assertOverlaps(new Set([...found].map((at) => kept[at])), dome, 0.87);
});

test("the border has no teeth and no islands", async () => {
  const found = await partIn(domes(90, 0.5).mesh, [top]);
  const strangers = (own) => surface.neighbours[own].filter((other) => found.has(other) !== found.has(own)).length;
  // A tooth shares two sides with the other side; on a grid, only the corner of a turn has reason to.
  const border = range(count).filter((own) => strangers(own) > 0);
  assert.ok(border.filter((own) => strangers(own) > 1).length < border.length / 10);
  assert.deepEqual([piecesOf(found), piecesOf(range(count).filter((own) => !found.has(own)))], [1, 1]);
});

test("every include is held and no exclude, whatever was asked before", async () => {
  const random = seeded(4);
  await withMesh(mesh, async (part) => {
    const first = await part([top]);
    for (let round = 0; round < 20; round++) {
      const include = range(1 + (round % 4)).map(() => Math.floor(random() * count));
      const others = [Math.floor(random() * count), ...surface.neighbours[include[0]].slice(0, round % 4)];
      const exclude = others.filter((own) => !include.includes(own));
      const found = await part(include, exclude);
      assert.ok(include.every((own) => found.has(own)) && !exclude.some((own) => found.has(own)), `round ${round}`);
      assert.ok(piecesOf(found) <= include.length, `round ${round}`);
    }
    assert.deepEqual(await part([top]), first);
  });
});

test("each connected piece gives its own part, and a speck is whole", async () => {
  const speck = [...unwelded(cube()).positions].map((value) => value / 100 + 3);
  const found = await partIn(withMore(...speck), [top, count]);
  assertOverlaps(found, dome, 0.9);
  assert.equal([...found].filter((own) => own >= count).length, 12);
});

test("a shape without valleys is one part", async () => {
  const flat = sheet(40, 40, (column, row) => [column, row, 0]);
  for (const seed of [0, 1640]) assert.equal((await partIn(flat, [seed])).size, 3200);
});

test("tiny meshes, and seeds without area, give an answer", async () => {
  assert.deepEqual([...(await partIn({ positions: new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]) }, [0]))], [0]);
  assert.deepEqual([...(await partIn({ positions: new Float32Array(18) }, [1]))], [1]);
  assert.deepEqual([...(await partIn(quad(), [0]))], [0, 1]);
  assert.deepEqual([...(await partIn(quad(), [0], [1]))], [0]);
  assert.equal((await partIn(cube(), [0])).size, 12);
});

test("hidden triangles are neither held nor passed", async () => {
  await withMesh(mesh, async (part, scene, object) => {
    const isInRing = (own) => fromMiddle(own) > 0.08 && fromMiddle(own) < 0.1;
    scene.labels.setArray(
      object,
      range(count).map((own) => Number(isInRing(own))),
    );
    scene.labels.define(1, { visible: false });
    assert.deepEqual(
      [...(await part([top]))],
      range(count).filter((own) => fromMiddle(own) <= 0.08),
    );
  });
});
