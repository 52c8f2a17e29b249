// Labels against plain arrays, and hidden labels against a scene that lacks those triangles.

import assert from "node:assert/strict";
import { test } from "node:test";
import { init, Scene } from "raypick";
import { assertNear, failure } from "../support/assertions.mjs";
import { cube, down, knot, lookAt, perspective, placement, quad, seeded, sheet } from "../support/meshes.mjs";
import { keysOf } from "../support/reference.mjs";

await init();
const flat = (cells) => sheet(cells, cells, (x, y) => [x, y, 0]);

test("a random sequence of steps, undos, locks and removals leaves what it leaves in plain arrays", () => {
  for (let seed = 0; seed < 20; seed++) {
    const [scene, random] = [new Scene(), seeded(seed)];
    const below = (count) => Math.floor(random() * count);
    const anyLabel = () => [0, 1, 2, 3, 65535][below(5)];
    const { labels } = scene;
    const first = scene.add(flat(9));
    const ids = [first, scene.instance(first), scene.add(cube())];
    const history = [new Map(ids.map((id) => [id, Array(scene.object(id).triangles).fill(0)]))];
    const styles = new Map();
    let [now, changes, expected] = [0, 0, 0];
    labels.addEventListener("change", () => changes++);
    const step = (change) => {
      const next = structuredClone(history[now]);
      change(next);
      history.splice(++now, Infinity, next);
      expected++;
    };
    for (let turn = 0; turn < 150; turn++) {
      const [choice, label, id] = [random(), anyLabel(), ids[below(3)]];
      if (choice < 0.4) {
        const set = ids.map((object) => ({
          object,
          triangles:
            random() < 0.1 ? undefined : Array.from({ length: below(30) }, () => below(history[0].get(object).length)),
        }));
        labels.assign(set, label);
        step((arrays) => {
          for (const { object, triangles } of set) {
            const array = arrays.get(object);
            for (const triangle of new Set(triangles ?? array.keys())) {
              const { locked, visible } = styles.get(array[triangle]) ?? {};
              if (!locked && visible !== false) array[triangle] = label;
            }
          }
        });
      } else if (choice < 0.5) {
        const array = history[0].get(id).map(anyLabel);
        labels.setArray(id, array);
        step((arrays) => arrays.set(id, array));
      } else if (choice < 0.65) {
        const style = random() < 0.5 ? { locked: random() < 0.4 } : { visible: random() < 0.6 };
        labels.define(label, style);
        styles.set(label, { ...styles.get(label), ...style });
      } else if (choice < 0.7) {
        scene.update(first, { positions: flat(9).positions.map((value) => value + random() / 10) });
      } else {
        const target = now + (choice < 0.88 ? -1 : 1);
        assert.equal(target < now ? labels.undo() : labels.redo(), target in history);
        if (target in history) [now, expected] = [target, expected + 1];
      }
      const arrays = history[now];
      const all = [...arrays].flatMap(([object, array]) =>
        array.map((label, triangle) => ({ object, triangle, label })),
      );
      const having = (label) => all.filter((entry) => entry.label === label);
      for (const object of ids)
        assert.deepEqual([...labels.array(object)], arrays.get(object), `seed ${seed}, ${turn}`);
      assert.deepEqual(
        keysOf(labels.get(label)),
        having(label).map(({ object, triangle }) => `${object}:${triangle}`),
      );
      const counts = [1, 2, 3, 65535].map((label) => ({ label, triangles: having(label).length }));
      assert.deepEqual(
        labels.counts(),
        counts.filter(({ triangles }) => triangles > 0),
      );
      const one = all[below(all.length)];
      assert.deepEqual([labels.at(one), changes], [one.label, expected]);
    }
    scene.dispose();
  }
});

test("a removed object takes its labels and its steps with it", () => {
  const scene = new Scene();
  const [kept, gone] = [scene.add(cube()), scene.add(cube())];
  scene.labels.assign([{ object: kept }, { object: gone }], 1);
  scene.labels.assign([{ object: gone, triangles: [3] }], 2);
  scene.remove(gone);
  assert.deepEqual(scene.labels.counts(), [{ label: 1, triangles: 12 }]);
  assert.deepEqual([scene.labels.undo(), scene.labels.counts(), scene.labels.undo()], [true, [], false]);
  scene.labels.clearHistory();
  assert.equal(scene.labels.redo(), false);
});

test("styles outlast the load of a first model", async () => {
  const scene = new Scene();
  scene.labels.define(0, { visible: false });
  await scene.load(quad());
  assert.equal(scene.raycast(down(0.5, 0)), null);
});

test("the history drops its oldest steps above 64 MB", () => {
  const scene = new Scene();
  const object = scene.add({ positions: new Float32Array(9), indices: new Uint32Array(6e6) });
  // Each takes two bytes a triangle.
  for (let label = 1; label <= 20; label++) scene.labels.assign([{ object }], label);
  let undone = 0;
  while (scene.labels.undo()) undone++;
  assert.deepEqual([undone, scene.labels.counts()], [16, [{ label: 4, triangles: 2e6 }]]);
  scene.dispose();
});

test("a wrong length or value changes nothing", () => {
  const scene = new Scene();
  const object = scene.add(quad());
  const { labels } = scene;
  labels.assign([{ object, triangles: [1] }], 5);
  labels.addEventListener("change", () => assert.fail("it changed"));
  for (const [call, words] of [
    [() => labels.setArray(object, [1]), /1 numbers, but object 0 has 2/],
    ...[-1, 65536, 1.5, NaN, "1", null].map((value) => [() => labels.setArray(object, [1, value]), /labels\[1\]/]),
    [() => labels.setArray(9, [1, 1]), /no object 9/],
    [() => labels.assign([{ object, triangles: [0, 2] }], 1), /no triangle 2/],
    [() => labels.assign([{ object }], 65536), /0 to 65535/],
    [() => labels.define(5, { locked: true, color: 3 }), /color/],
    [() => labels.define(5, { lock: true }), /locked/],
    [() => labels.at({ object, triangle: 2 }), /no triangle 2/],
  ]) {
    assert.throws(call, failure("invalid-argument", words));
  }
  assert.deepEqual([...labels.array(object)], [0, 5]);
  scene.dispose();
  assert.throws(() => labels.undo(), failure("disposed"));
});

test("rays, picks, snaps and regions find in hidden labels what they find without those triangles", () => {
  const [mesh, random] = [knot(2000), seeded(3)];
  const count = mesh.indices.length / 3;
  const labelled = new Scene();
  const transforms = [placement([0, 0, 0]), placement([0.4, 0.2, -0.5], [-1, 1, 1])];
  labelled.instance(labelled.add(mesh), { transform: transforms[1] });
  // Triangles that are not finite keep their numbers, and take part in nothing.
  const reference = new Scene();
  for (const [object, transform] of transforms.entries()) {
    const array = Array.from({ length: count }, (_, triangle) => Math.floor(triangle / (70 + object * 40)) % 3);
    labelled.labels.setArray(object, array);
    const indices = mesh.indices.map((index, at) =>
      array[Math.floor(at / 3)] === 1 ? mesh.positions.length / 3 : index,
    );
    reference.add({ positions: [...mesh.positions, NaN, NaN, NaN], indices, transform });
  }
  labelled.labels.define(1, { visible: false });
  const view = {
    view: lookAt([1, 2, 9], [0, 0, 0]),
    projection: perspective(45, 1, 1, 30),
    viewport: [0, 0, 120, 120],
  };
  let hits = 0;
  for (let turn = 0; turn < 200; turn++) {
    const [x, y] = [20 + random() * 80, 20 + random() * 80];
    const point = [0, 1, 2].map(() => random() * 6 - 3);
    for (const ask of [
      (scene) => scene.pickAll(x, y, view),
      (scene) => scene.pick(x, y, view, { radius: 6 }),
      (scene) => scene.closest(point),
      (scene) => scene.select({ brush: [[x, y]], radius: 9 }, view),
      (scene) => scene.select({ box: [x, y, x + 30, y + 30] }, view, { through: true }),
      (scene) => scene.select({ box: [x, y, x + 3, y + 3] }, view, { whole: "object" }).map(({ object }) => object),
    ]) {
      assert.deepEqual(ask(labelled), ask(reference), String(ask));
    }
    const [found, wanted] = [labelled, reference].map((scene) => scene.pick(x, y, view, { snap: 8 })?.snap);
    if (wanted?.kind === "vertex") assert.deepEqual(found, wanted);
    hits += Number(wanted?.kind === "vertex");
  }
  assert.ok(hits > 50);
  const whole = labelled.select({ box: [0, 0, 120, 120] }, view, { whole: "body" });
  assert.deepEqual(whole, labelled.combine([{ object: 0 }, { object: 1 }], labelled.labels.get(1), "remove"));
});

test("grow, segment and path stop at hidden labels", async () => {
  const scene = new Scene();
  const object = scene.add(flat(10));
  const at = (x, y) => scene.raycast(down(x, y));
  const [from, to] = [at(2.5, 1), at(7.5, 1)];
  const wall = (top) =>
    Array.from({ length: top * 2 }, (_, step) => at(5.2 + (step % 2) * 0.6, (step >> 1) + 0.5).triangle);
  const [low, high] = [wall(5), wall(10)];
  scene.labels.assign([{ object, triangles: high }], 2);
  scene.labels.assign([{ object, triangles: low }], 1);
  const waiting = scene.path(from, to);
  // Its answer is that for the scene as it is by then.
  scene.labels.define(1, { visible: false });
  assertNear((await waiting).length, Math.hypot(2.5, 4) + 1 + Math.hypot(1.5, 4), 1e-3);
  scene.labels.define(2, { visible: false });
  assert.equal(await scene.path(from, to), null);
  assert.equal(scene.grow(from)[0].triangles.length, 100);
  const part = await scene.segment([from]);
  assert.deepEqual(scene.combine(part, scene.grow(from), "remove"), []);
  assert.deepEqual(await scene.segment([{ object, triangle: low[0] }]), []);
});

test("a feature snap does not go to the middle of an edge where that is hidden", () => {
  const scene = new Scene();
  const object = scene.add(sheet(20, 1, (x, y) => [x / 10 - 1, y, 0]));
  const view = { view: lookAt([0, 0, 3], [0, 0, 0]), projection: perspective(90, 1, 1, 9), viewport: [0, 0, 200, 200] };
  const snapped = () => scene.pick(106, 101, view, { snap: 10, snapTo: "features" }).snap.point;
  assertNear(snapped(), [0, 0, 0]);
  scene.labels.assign([{ object, triangles: [18, 19, 20, 21] }], 1);
  scene.labels.define(1, { visible: false });
  assertNear(snapped(), [0.1, 0, 0], 1e-6);
});

test("an object with hidden triangles is open, and has no cap", () => {
  const scene = new Scene();
  const object = scene.add(cube());
  const isCapped = () => scene.raycast(down(0.1, 0.2), { clip: [[0, 0, -1, 0]], cap: true })?.cap !== undefined;
  scene.labels.assign([{ object, triangles: [0] }], 1);
  scene.labels.define(2, { visible: false });
  assert.equal(isCapped(), true);
  scene.labels.assign([{ object, triangles: [0] }], 2);
  assert.equal(isCapped(), false);
  scene.labels.undo();
  assert.equal(isCapped(), true);
});
