// Selection tools in a 1920 by 1080 view.

import { MeshBVH, SAH } from "three-mesh-bvh";
import { knot } from "../../tests/support/meshes.mjs";
import { boundsOf, cameraOn, dabAt, HEIGHT, peerGeometry, viewOf, WIDTH } from "../inputs.mjs";
import { compare, expectSame, figure, gainCells, table, times, withScenes } from "../measure.mjs";
import { peerLasso } from "../peer-lasso.mjs";

/** A wavering loop of 200 points around the left half of the model, in NDC. */
export const LASSO = Array.from({ length: 200 }, (_, step) => {
  const angle = (step / 200) * 2 * Math.PI;
  const squarish = (value) => Math.sign(value) * Math.abs(value) ** 0.5 * (1 + 0.03 * Math.sin(9 * angle));
  return [-0.3 + 0.3 * squarish(Math.cos(angle)), 0.95 * squarish(Math.sin(angle))];
});

export async function lasso({ builds }) {
  const mesh = knot(1e6);
  const scenes = builds.map(({ Scene }) => new Scene());
  for (const scene of scenes) scene.add(mesh);
  const camera = cameraOn(boundsOf(mesh), WIDTH / HEIGHT);
  const region = { lasso: LASSO.map(([x, y]) => [((x + 1) * WIDTH) / 2, ((y + 1) * HEIGHT) / 2]) };
  const trees = [new MeshBVH(peerGeometry(mesh)), new MeshBVH(peerGeometry(mesh), { strategy: SAH })];
  const rows = [];
  for (const through of [true, false]) {
    const ours = scenes.map((scene) => () => scene.select(region, viewOf(camera), { through })[0].triangles);
    const theirs = trees.map((tree) => () => peerLasso(tree, camera, LASSO, through));
    const { our, their, ...result } = await compare(ours, theirs, through ? 21 : 3);
    const [ourCount, theirCount] = [ours[0]().length, theirs[0]().length];
    // Without `through` the jobs differ at the rim: raypick also takes what is seen at a pixel, and only centroids in the lasso.
    expectSame("lasso", Math.abs(ourCount - theirCount), through ? ourCount : ourCount * 200);
    rows.push([
      through ? "Through" : "Visible only",
      figure(ourCount),
      figure(our),
      figure(their),
      times(their / our),
      ...gainCells(result),
    ]);
  }
  for (const scene of scenes) scene.dispose();
  return table(
    "Lasso around half of 1M triangles",
    ["Selection", "Triangles", "raypick, ms", "Peer, ms", "Speed-up"],
    rows,
  );
}

export async function tools({ builds }) {
  const [mesh, rows] = [knot(1e6), []];
  const view = viewOf(cameraOn(boundsOf(mesh), WIDTH / HEIGHT));
  // The same triangles under the pointer, in a mesh with three more copies of them out of view.
  const copies = [0, 1, 2, 3];
  const larger = {
    positions: new Float32Array(mesh.positions.length * 4),
    indices: new Uint32Array(mesh.indices.length * 4),
  };
  for (const copy of copies) {
    larger.positions.set(
      mesh.positions.map((value, place) => (place % 3 === 0 ? value + 30 * copy : value)),
      copy * mesh.positions.length,
    );
    larger.indices.set(
      mesh.indices.map((index) => index + (copy * mesh.positions.length) / 3),
      copy * mesh.indices.length,
    );
  }
  const grid = Array.from({ length: 1200 }, (_, cell) => [(cell % 40) * 48, Math.floor(cell / 40) * 36]);
  const row = (name, result, calls = 1) => rows.push([name, figure(result.our / calls), ...gainCells(result)]);
  const grow = (scene) => scene.grow({ object: 0, triangle: 0 });
  for (const [note, data] of [
    ["", mesh],
    [", with 3M more out of view", larger],
  ]) {
    await withScenes(
      builds,
      (scene) => scene.add(data),
      async (scenes) => {
        const spots = grid.filter(([x, y]) => scenes[0].pick(x, y, view));
        const time = (job, rounds) =>
          compare(
            scenes.map((scene) => () => job(scene)),
            [],
            rounds,
          );
        const atEachSpot = (job) => time((scene) => spots.map(([x, y]) => job(scene, x, y)).length);
        const dab = (scene, x, y) => scene.select(dabAt(x, y), view);
        row(`A 16 px brush step${note}`, await atEachSpot(dab), spots.length);
        row(
          `A 10 px snap${note}`,
          await atEachSpot((scene, x, y) => scene.pick(x, y, view, { snap: 10 })),
          spots.length,
        );
        if (data !== mesh) return;
        const anew = builds.map(({ Scene }) => ({
          prepare() {
            const scene = new Scene();
            scene.add(mesh);
            return scene;
          },
          run: (scene) => grow(scene) && scene,
          finish: (scene) => scene.dispose(),
        }));
        row("The first `grow`", await compare(anew, []));
        row("A later `grow`", await time(grow));
        row("`measure`", await time((scene) => scene.measure(), 11));
        row("A visible-only box over all", await time((scene) => scene.select({ box: [0, 0, WIDTH, HEIGHT] }, view)));
      },
    );
  }
  return table("Tools on 1M triangles", ["Job", "ms"], rows);
}
