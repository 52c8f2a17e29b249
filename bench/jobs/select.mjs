// Selection tools in a 1920 by 1080 view.

import { Scene } from "raypick";
import { MeshBVH, SAH } from "three-mesh-bvh";
import { knot } from "../../tests/support/meshes.mjs";
import { boundsOf, cameraOn, peerGeometry } from "../inputs.mjs";
import { expectSame, figure, race, table, times } from "../measure.mjs";
import { peerLasso } from "../peer-lasso.mjs";

const [WIDTH, HEIGHT] = [1920, 1080];
const viewOf = (camera) => ({
  view: camera.matrixWorldInverse.elements,
  projection: camera.projectionMatrix.elements,
  viewport: [0, 0, WIDTH, HEIGHT],
});

/** A wavering loop of 200 points around the left half of the model, in NDC. */
const LASSO = Array.from({ length: 200 }, (_, step) => {
  const angle = (step / 200) * 2 * Math.PI;
  const squarish = (value) => Math.sign(value) * Math.abs(value) ** 0.5 * (1 + 0.03 * Math.sin(9 * angle));
  return [-0.3 + 0.3 * squarish(Math.cos(angle)), 0.95 * squarish(Math.sin(angle))];
});

export async function lasso() {
  const [mesh, scene] = [knot(1e6), new Scene()];
  scene.add(mesh);
  const camera = cameraOn(boundsOf(mesh), WIDTH / HEIGHT);
  const region = { lasso: LASSO.map(([x, y]) => [((x + 1) * WIDTH) / 2, ((y + 1) * HEIGHT) / 2]) };
  const trees = [new MeshBVH(peerGeometry(mesh)), new MeshBVH(peerGeometry(mesh), { strategy: SAH })];
  const rows = [];
  for (const through of [true, false]) {
    const ours = () => scene.select(region, viewOf(camera), { through })[0].triangles;
    const theirs = trees.map((tree) => () => peerLasso(tree, camera, LASSO, through));
    const [our, ...peers] = await race([ours, ...theirs], through ? 21 : 3);
    const [their, ourCount, theirCount] = [Math.min(...peers), ours().length, theirs[0]().length];
    // Without `through` the jobs differ at the rim: raypick also takes what is seen at a pixel, and only centroids in the lasso.
    expectSame("lasso", Math.abs(ourCount - theirCount), through ? ourCount : ourCount * 200);
    rows.push([through ? "Through" : "Visible only", figure(ourCount), figure(our), figure(their), times(their / our)]);
  }
  scene.dispose();
  return table(
    "Lasso around half of 1M triangles",
    ["Selection", "Triangles", "raypick, ms", "Peer, ms", "Speed-up"],
    rows,
  );
}

export async function tools() {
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
  for (const [name, data] of [
    ["knot, 1M", mesh],
    ["the same, and 3M out of view", larger],
  ]) {
    const scene = new Scene();
    scene.add(data);
    const grid = Array.from({ length: 1200 }, (_, cell) => [(cell % 40) * 48, Math.floor(cell / 40) * 36]);
    const spots = grid.filter(([x, y]) => scene.pick(x, y, view));
    const each = (work) => () => spots.forEach(work);
    const [brush, snap] = await race([
      each(([x, y]) =>
        scene.select(
          {
            brush: [
              [x, y],
              [x + 8, y + 3],
            ],
            radius: 16,
          },
          view,
        ),
      ),
      each(([x, y]) => scene.pick(x, y, view, { snap: 10 })),
    ]);
    const grow = () => scene.grow({ object: 0, triangle: 0 });
    const [[first], [later]] = [await race([grow], 1, { warmUp: false }), await race([grow], 3)];
    rows.push([name, ...[brush / spots.length, snap / spots.length, first, later].map(figure)]);
    scene.dispose();
  }
  return table(
    "Tools, in ms",
    ["Mesh", "16 px brush step", "10 px snap", "First `grow` over 1M", "Later `grow`"],
    rows,
  );
}
