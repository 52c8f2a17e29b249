// `Scene.between`, against brute force and on parts whose measures are known.

import assert from "node:assert/strict";
import { test } from "node:test";
import { init, Scene } from "raypick";
import { Euler, Line3, Matrix4, Ray, Triangle, Vector3 } from "three";
import { assertNear } from "../support/assertions.mjs";
import { placement, seeded } from "../support/meshes.mjs";
import { box, turned } from "../support/solids.mjs";

await init();

/** The distance from a triangle is convex along a side, so a ternary search finds its least. */
function oneWay(own, other) {
  const [at, foot] = [new Vector3(), new Vector3()];
  const gaps = [
    [own.a, own.b],
    [own.b, own.c],
    [own.c, own.a],
  ].map(([from, to]) => {
    const crossing = new Ray(from, to.clone().sub(from).normalize()).intersectTriangle(
      other.a,
      other.b,
      other.c,
      false,
      at,
    );
    if (crossing && crossing.distanceTo(from) <= to.distanceTo(from)) return 0;
    const gap = (share) => other.closestPointToPoint(new Line3(from, to).at(share, at), foot).distanceTo(at);
    let [low, high] = [0, 1];
    while (high - low > 1e-9) {
      const third = (high - low) / 3;
      if (gap(low + third) < gap(high - third)) high -= third;
      else low += third;
    }
    return gap(low);
  });
  return Math.min(...gaps);
}

function trianglesOf(scene, set) {
  const corners = scene.corners(set);
  const point = (at) => new Vector3().fromArray(corners, at);
  return Array.from(
    { length: corners.length / 9 },
    (_, at) => new Triangle(...[0, 3, 6].map((part) => point(at * 9 + part))),
  );
}

test("the nearest points are those of brute force", () => {
  const random = seeded(7);
  const spread = (size) => (random() - 0.5) * size;
  let touching = 0;
  for (let round = 0; round < 30; round++) {
    const scene = new Scene();
    const [a, b] = [0, 1].map(() =>
      Array.from({ length: 1 + (round % 3) }, () => {
        const positions = Array.from({ length: 14 }, () => [spread(4), spread(4), spread(4)]).flatMap((centre) =>
          [0, 1, 2].flatMap(() => centre.map((part) => part + spread(1.5))),
        );
        const transform = new Matrix4()
          .makeRotationFromEuler(new Euler(spread(6), spread(6), 0))
          .scale(new Vector3(1, -0.5, 1.5));
        const object = scene.add({
          positions,
          transform: transform.setPosition(1e6 + spread(9), spread(9), spread(9)).elements,
        });
        return round % 2 ? { object } : { object, triangles: [0, 2, 3, 5, 7, 8, 9, 11, 12, 13] };
      }),
    );
    const others = trianglesOf(scene, b);
    const least = Math.min(
      ...trianglesOf(scene, a).flatMap((own) => others.flatMap((other) => [oneWay(own, other), oneWay(other, own)])),
    );
    const { distance, from, to } = scene.between(a, b);
    assertNear([distance, new Vector3(...from).distanceTo(new Vector3(...to))], [least, least], 1e-6);
    assertNear([scene.between(from, a).distance, scene.between(b, to).distance], [0, 0], 1e-6);
    touching += distance === 0;
  }
  assert.ok(touching > 0 && touching < 25, `${touching} touch`);
});

test("faces and edges are measured from their centres, axes and planes", () => {
  const scene = new Scene();
  const bush = scene.add({
    positions: turned(
      [
        [2, 6],
        [2, 0],
        [5, 0],
        [5, 6],
        [2, 6],
      ],
      19,
    ).flat(2),
  });
  const other = scene.instance(bush, { transform: placement([28, 21, 1]) });
  const tilted = scene.instance(bush, {
    transform: new Matrix4().makeRotationX(Math.PI / 6).setPosition(50, 0, 0).elements,
  });
  const [a, b, c] = [bush, other, tilted].map((object) => {
    const { faces, edges } = scene.topology(object);
    const rim = edges.find(({ radius, faces: ids }) => radius < 3 && ids.includes(faces[1].id));
    return { bore: faces[0].set, bottom: faces[1].set, top: faces[3].set, rim: rim.set };
  });
  const measures = (first, second) => {
    const { centers, angle } = scene.between(first, second);
    return [centers?.distance, angle].map((value) => value && Number(value.toFixed(4)));
  };
  assert.deepEqual(measures(a.bore, b.bore), [35, 0]);
  assert.deepEqual(measures(a.rim, b.rim), [Number(Math.hypot(35, 1).toFixed(4)), 0]);
  assert.deepEqual(measures(a.bore, b.rim), [35, 0]);
  assert.deepEqual(measures(a.bottom, b.top), [7, 180]);
  assert.deepEqual(measures([3, 4, 50], a.bore), [5, undefined]);
  assert.deepEqual(measures(a.top, [3, 4, 50]), [44, undefined]);
  assert.deepEqual(measures(a.bore, a.top), [undefined, 90]);
  assert.deepEqual(measures(a.bore, c.bore), [undefined, 30]);
  assert.deepEqual(measures(a.bottom, c.top), [undefined, 150]);
  assert.deepEqual(measures([...a.bore, ...a.top], b.bore), [undefined, undefined]);
  assertNear(scene.between(a.top, [3, 4, 50]).centers.from, [3, 4, 6], 1e-6);
  assertNear([scene.between([10, 0, 0], a.rim).distance], [8], 1e-6);
});

test("what touches is 0 apart, and nothing cannot be measured", () => {
  const scene = new Scene();
  const [a, b] = [box([0, 0, 0], [1, 1, 1]), box([1, 0.5, 0.5], [2, 2, 2])].map((own) => [
    { object: scene.add({ positions: own.flat(2) }) },
  ]);
  assert.equal(scene.between(a, b).distance, 0);
  assert.equal(scene.between([0, 0, 0], [3, 4, 0]).centers.distance, 5);
  for (const bad of [[], [1, 2], [0, 0, Number.NaN], [{ object: 9 }], [{ object: 0, triangles: [12] }], "a", undefined])
    assert.throws(() => scene.between(a, bad), { code: "invalid-argument" });
});
