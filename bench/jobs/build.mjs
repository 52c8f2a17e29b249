// Building and refitting.

import { Scene } from "raypick";
import * as THREE from "three";
import { MeshBVH } from "three-mesh-bvh";
import { knot } from "../../tests/support/meshes.mjs";
import { boundsOf, castEach, countDiffering, meshes, peerGeometry, randomRays } from "../inputs.mjs";
import { expectSame, figure, geometricMean, race, table, times } from "../measure.mjs";

export async function build(settings) {
  const [rows, ratios, perTriangle] = [[], [], []];
  for await (const [name, mesh] of meshes(settings)) {
    const triangles = mesh.indices.length / 3;
    const ray = randomRays(boundsOf(mesh), 1);
    const ours = {
      run() {
        const scene = new Scene();
        scene.add(mesh);
        scene.raycast({ origin: ray.subarray(0, 3), direction: ray.subarray(3) });
        return scene;
      },
      finish: (scene) => scene.dispose(),
    };
    const theirs = {
      prepare: () => peerGeometry(mesh),
      run(geometry) {
        const tree = new MeshBVH(geometry);
        castEach(ray, [0], (first) => tree.raycastFirst(first, THREE.DoubleSide));
      },
    };
    const [our, their] = await race([ours, theirs], triangles > 2e6 ? 3 : triangles > 5e5 ? 7 : 21);
    ratios.push(their / our);
    perTriangle.push(our / triangles);
    rows.push([name, figure(triangles), figure(our), figure(their), times(their / our)]);
  }
  rows.push(["Geometric mean", "", "", "", times(geometricMean(ratios))]);
  const growth = settings.quick
    ? ""
    : `\n\nTime per triangle at 10M over that at 1M: ${(perTriangle.at(-1) / perTriangle.at(-2)).toFixed(2)}.`;
  return (
    table("Build: `add` and the first ray", ["Mesh", "Triangles", "raypick, ms", "Peer, ms", "Speed-up"], rows) + growth
  );
}

export async function refit() {
  const mesh = knot(1e6);
  const poses = [1, 2].map((step) =>
    mesh.positions.map((value, place, all) =>
      place % 3 === 2 ? value + 0.2 * step * Math.sin(all[place - 2]) : value,
    ),
  );
  const [scene, geometry] = [new Scene(), peerGeometry(mesh)];
  const [id, tree] = [scene.add(mesh), new MeshBVH(geometry)];
  let [ourTurn, theirTurn] = [0, 0];
  const theirs = () => {
    geometry.attributes.position.array = poses[theirTurn++ % 2];
    tree.refit();
  };
  const [our, their] = await race([() => scene.update(id, { positions: poses[ourTurn++ % 2] }), theirs], 11);

  const [rays, distances] = [randomRays(boundsOf(mesh), 20000), new Float64Array(20000)];
  castEach(rays, distances, (ray) => tree.raycastFirst(ray, THREE.DoubleSide)?.distance ?? Infinity);
  expectSame("refit", countDiffering(scene.raycastMany(rays).distance, distances), distances.length);
  scene.dispose();
  return table(
    "Refit",
    ["Mesh", "raypick, ms", "Peer, ms", "Speed-up"],
    [["knot, 1M", figure(our), figure(their), times(their / our)]],
  );
}
