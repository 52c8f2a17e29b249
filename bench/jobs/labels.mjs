// What labels cost on 1M triangles.

import { Scene } from "raypick";
import { knot } from "../../tests/support/meshes.mjs";
import { boundsOf, cameraOn, dabAt, HEIGHT, viewOf, WIDTH } from "../inputs.mjs";
import { figure, race, table } from "../measure.mjs";

export async function labels() {
  const mesh = knot(1e6);
  const [view, count] = [viewOf(cameraOn(boundsOf(mesh), WIDTH / HEIGHT)), mesh.indices.length / 3];
  const scenes = [1, 50].map((used) => {
    const scene = new Scene();
    const label = (_, triangle) => (used > 1 ? 1 + Math.floor((triangle * used) / count) : 0);
    scene.labels.setArray(scene.add(mesh), Uint16Array.from({ length: count }, label));
    return scene;
  });
  const grid = Array.from({ length: 600 }, (_, cell) => [(cell % 30) * 64, Math.floor(cell / 30) * 54]);
  const spots = grid.filter(([x, y]) => scenes[0].pick(x, y, view));
  const dab = (scene, spot) => scene.select(dabAt(...spot), view);
  const dabs = spots.map((spot) => dab(scenes[0], spot));
  const rows = [];
  for (const [name, job] of Object.entries({
    "A 16 px brush step, assigned and undone": (scene, at) =>
      scene.labels.assign(dab(scene, spots[at]), 99) ?? scene.labels.undo(),
    "Its `assign` and `undo` alone": (scene, at) => scene.labels.assign(dabs[at], 99) ?? scene.labels.undo(),
    "Hiding a label and showing it": (scene) => [false, true].map((visible) => scene.labels.define(7, { visible })),
  })) {
    const found = await race(scenes.map((scene) => () => spots.map((_, at) => job(scene, at))));
    rows.push([name, ...found.map((time) => figure(time / spots.length))]);
  }
  for (const scene of scenes) scene.dispose();
  return table("Labels on 1M triangles", ["Job", "With no labels, ms", "With 50, ms"], rows);
}
