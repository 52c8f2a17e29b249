// Building and refitting.

import * as THREE from "three";
import { MeshBVH } from "three-mesh-bvh";
import { knot } from "../../tests/support/meshes.mjs";
import { boundsOf, castEach, countDiffering, meshes, peerGeometry, randomRays } from "../inputs.mjs";
import { compare, expectSame, figure, gainCells, geometricMean, table, times, withScenes } from "../measure.mjs";

export async function build(settings) {
  const [rows, ratios, perTriangle] = [[], [], []];
  for await (const [name, mesh] of meshes(settings)) {
    const triangles = mesh.indices.length / 3;
    const ray = randomRays(boundsOf(mesh), 1);
    const ours = settings.builds.map(({ Scene }) => ({
      run() {
        const scene = new Scene();
        scene.add(mesh);
        scene.raycast({ origin: ray.subarray(0, 3), direction: ray.subarray(3) });
        return scene;
      },
      finish: (scene) => scene.dispose(),
    }));
    const theirs = {
      prepare: () => peerGeometry(mesh),
      run(geometry) {
        const tree = new MeshBVH(geometry);
        castEach(ray, [0], (first) => tree.raycastFirst(first, THREE.DoubleSide));
      },
    };
    const { our, their, ...result } = await compare(ours, [theirs], triangles > 2e6 ? 3 : triangles > 5e5 ? 7 : 21);
    ratios.push(their / our);
    perTriangle.push(our / triangles);
    rows.push([name, figure(triangles), figure(our), figure(their), times(their / our), ...gainCells(result)]);
  }
  rows.push(["Geometric mean", "", "", "", times(geometricMean(ratios))]);
  const growth = settings.quick
    ? ""
    : `\n\nTime per triangle at 10M over that at 1M: ${(perTriangle.at(-1) / perTriangle.at(-2)).toFixed(2)}.`;
  return (
    table("Build: `add` and the first ray", ["Mesh", "Triangles", "raypick, ms", "Peer, ms", "Speed-up"], rows) + growth
  );
}

export async function refit({ builds }) {
  const mesh = knot(1e6);
  const poses = [1, 2].map((step) =>
    mesh.positions.map((value, place, all) =>
      place % 3 === 2 ? value + 0.2 * step * Math.sin(all[place - 2]) : value,
    ),
  );
  const geometry = peerGeometry(mesh);
  const tree = new MeshBVH(geometry);
  const inTurn = (move) => {
    let turn = 0;
    return () => move(poses[turn++ % 2]);
  };
  const theirs = inTurn((positions) => {
    geometry.attributes.position.array = positions;
    tree.refit();
  });
  return withScenes(
    builds,
    (scene) => scene.add(mesh),
    async (scenes) => {
      const ours = scenes.map((scene) => inTurn((positions) => scene.update(0, { positions })));
      const { our, their, ...result } = await compare(ours, [theirs], 11);
      const [rays, distances] = [randomRays(boundsOf(mesh), 20000), new Float64Array(20000)];
      castEach(rays, distances, (ray) => tree.raycastFirst(ray, THREE.DoubleSide)?.distance ?? Infinity);
      expectSame("refit", countDiffering(scenes[0].raycastMany(rays).distance, distances), distances.length);
      const row = ["knot, 1M", figure(our), figure(their), times(their / our), ...gainCells(result)];
      return table("Refit", ["Mesh", "raypick, ms", "Peer, ms", "Speed-up"], [row]);
    },
  );
}
