// Scenes of very many objects: loading them, listing them and moving one.

import { Scene } from "raypick";
import { cube, placement } from "../../tests/support/meshes.mjs";
import { figure, table } from "../measure.mjs";

const placeOf = (object) => [(object % 300) * 3, Math.floor(object / 300) * 3, 0];
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** A glTF of cubes in rows. Each of `meshes` has accessors of its own, and so is a shape of its own. */
function assembly(objects, meshes) {
  const [positions, indices] = [Float32Array.from(cube().positions), Uint32Array.from(cube().indices)];
  const bytes = [positions, indices].flatMap(({ buffer }) => [...new Uint8Array(buffer)]);
  const list = (length, make) => Array.from({ length }, (_, at) => make(at));
  const gltf = {
    asset: { version: "2.0" },
    buffers: [{ byteLength: bytes.length, uri: `data:;base64,${btoa(String.fromCharCode(...bytes))}` }],
    bufferViews: [
      { buffer: 0, byteLength: positions.byteLength },
      { buffer: 0, byteOffset: positions.byteLength, byteLength: indices.byteLength },
    ],
    accessors: [
      ...list(meshes, () => ({ bufferView: 0, componentType: 5126, type: "VEC3", count: positions.length / 3 })),
      { bufferView: 1, componentType: 5125, type: "SCALAR", count: indices.length },
    ],
    meshes: list(meshes, (mesh) => ({ primitives: [{ attributes: { POSITION: mesh }, indices: meshes }] })),
    nodes: list(objects, (object) => ({ name: `part ${object}`, mesh: object % meshes, translation: placeOf(object) })),
    scenes: [{ nodes: list(objects, (object) => object) }],
  };
  return new TextEncoder().encode(JSON.stringify(gltf));
}

async function widgetOn(scene) {
  const canvas = document.body.appendChild(document.createElement("canvas"));
  const widget = new (await import("raypick")).Widget(canvas, { scene });
  return { widget, close: () => [widget.dispose(), canvas.remove()] };
}

/** Returns how long each of the widget's frames took on the page's thread, until it asks for no more. */
async function framesAfter(work) {
  const [request, durations] = [globalThis.requestAnimationFrame, []];
  let waiting = 0;
  globalThis.requestAnimationFrame = (callback) => {
    waiting++;
    return request((time) => {
      const start = performance.now();
      callback(time);
      durations.push(performance.now() - start);
      waiting--;
    });
  };
  await work();
  while (waiting > 0) await new Promise(request);
  globalThis.requestAnimationFrame = request;
  return durations;
}

/** The longest time in which a timer could not run, until `work` settles. */
async function longestHold(work) {
  let [longest, last] = [0, performance.now()];
  const tick = () => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  };
  const timer = setInterval(tick, 1);
  await work();
  tick();
  clearInterval(timer);
  return longest;
}

function timed(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** The holds of a load, of the slowest of the first ten rays, and of the widget's slowest frame. */
async function loadOnce(bytes, count, { isEmpty, hasWidget }) {
  const scene = new Scene();
  if (!isEmpty) scene.add({ ...cube(), transform: placement([-9, 0, 0]) });
  const shown = hasWidget ? await widgetOn(scene) : undefined;
  await pause(500);
  let [ids, hold] = [[], 0];
  const load = async () => {
    hold = await longestHold(async () => {
      ids = await scene.load(bytes);
    });
  };
  const frames = shown ? await framesAfter(load) : await load();
  const rays = Array.from({ length: 10 }, () =>
    timed(() => {
      const [x, y] = placeOf(count - 1);
      const hit = scene.raycast({ origin: [x, y, 9], direction: [0, 0, -1] });
      if (hit?.object !== ids[count - 1]) throw new Error("the last object is not where the file put it");
    }),
  );
  shown?.close();
  scene.dispose();
  return [hold, Math.max(...rays), frames && Math.max(...frames)];
}

async function loads(count, rounds) {
  const rows = [];
  for (const [name, meshes] of [
    ["Instances", 1],
    ["Different meshes", count],
  ]) {
    const bytes = assembly(count, meshes);
    for (const [into, settings] of [
      ["An empty scene", { isEmpty: true }],
      ["A scene with an object", {}],
      ...(globalThis.document ? [["An empty scene with a widget", { isEmpty: true, hasWidget: true }]] : []),
    ]) {
      const runs = [];
      while (runs.length < rounds) runs.push(await loadOnce(bytes, count, settings));
      const cell = (values) =>
        values[0] === undefined ? "" : `${figure(median(values))} (${figure(Math.max(...values))})`;
      rows.push([name, into, ...[0, 1, 2].map((column) => cell(runs.map((run) => run[column])))]);
    }
  }
  return table(
    `The page's thread while ${count.toLocaleString("en")} objects load: median (worst) of ${rounds}`,
    ["Objects", "Into", "Longest hold, ms", "Slowest of the first rays, ms", "Slowest frame, ms"],
    rows,
  );
}

async function listing(count) {
  const scene = new Scene();
  await scene.load(assembly(count, 1));
  const runs = Array.from({ length: 5 }, () => timed(() => scene.objects()));
  scene.dispose();
  return table(
    "`objects()`",
    ["Objects", "The first call, ms", "Median, ms"],
    [[figure(count), figure(runs[0]), figure(median(runs))]],
  );
}

async function moves() {
  const rows = [];
  for (const count of [100, 10_000]) {
    const scene = new Scene();
    const ids = await scene.load(assembly(count, count));
    let shown;
    await framesAfter(async () => {
      shown = await widgetOn(scene);
    });
    // A mean, since a page's clock is too coarse for one frame.
    const MOVES = 60;
    let total = 0;
    for (let move = 0; move < MOVES; move++) {
      const transform = placement([30, 0, (move % 2) + 1]);
      const frames = await framesAfter(() => {
        total += timed(() => scene.update(ids[10], { transform }));
      });
      total += frames.reduce((sum, duration) => sum + duration);
    }
    rows.push([figure(count), figure(total / MOVES)]);
    shown.close();
    scene.dispose();
  }
  return table("Moving one object, and the frame that shows it", ["Different meshes", "The page's thread, ms"], rows);
}

export async function objects({ quick }) {
  const tables = [await loads(100_000, quick ? 1 : 3), await listing(50_000)];
  if (globalThis.document) tables.push(await moves());
  return tables.join("\n");
}
