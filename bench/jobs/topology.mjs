// How many of a CAD file's edges and holes `topology` finds, what it costs, and `between`.

import * as THREE from "three";
import { MeshBVH } from "three-mesh-bvh";
import { PARTS_WITH_EDGES, verdicts } from "../../tests/support/edge-score.mjs";
import { allFaces } from "../../tests/support/face-score.mjs";
import { knot } from "../../tests/support/meshes.mjs";
import { peerGeometry, readText } from "../inputs.mjs";
import { expectSame, figure, race, table, times } from "../measure.mjs";

const share = (list) => `${list.filter(Boolean).length} / ${list.length}`;

async function parts(Scene, folder) {
  const [rows, all] = [[], { edges: [], holes: [], reported: [] }];
  for (const part of PARTS_WITH_EDGES) {
    const scene = new Scene();
    const [object] = await scene.load(`${folder}/${part}.stl`);
    const geometry = scene.geometry(object);
    const found = verdicts(
      scene.topology(object),
      geometry,
      JSON.parse(await readText(`${folder}/${part}.faces.json`)),
    );
    for (const name in all) all[name].push(...found[name]);
    const onNewObject = (run) => ({ prepare: () => scene.add(geometry), run });
    const [whole, faces] = await race([(id) => scene.topology(id), (id) => allFaces(scene, id)].map(onNewObject), 9);
    rows.push([
      part.split("/")[1],
      ...Object.values(found).map(share),
      figure(whole),
      `${(whole / faces).toFixed(2)}×`,
    ]);
    scene.dispose();
  }
  const percent = (list) => `${((list.filter(Boolean).length / list.length) * 100).toFixed(1)}%`;
  rows.push(["All", ...Object.values(all).map(percent), "", ""]);
  return table(
    "Edges and holes",
    ["Part", "Lines and arcs", "Holes found", "Holes true", "`topology`, ms", "Over all faces"],
    rows,
  );
}

async function gaps(Scene) {
  const [mesh, scene, rows] = [knot(1e5), new Scene(), []];
  const [first, second] = [scene.add(mesh), scene.add(mesh)];
  const geometries = [peerGeometry(mesh), peerGeometry(mesh)];
  for (const geometry of geometries) geometry.boundsTree = new MeshBVH(geometry);
  const width = new THREE.Box3().setFromArray(mesh.positions).getSize(new THREE.Vector3()).x;
  for (const [name, widths] of Object.entries({ Crossing: 0.3, "Side by side": 1.05, "Far apart": 4 })) {
    const matrix = new THREE.Matrix4()
      .makeRotationFromEuler(new THREE.Euler(0.4, 0.3, 0.9))
      .setPosition(width * widths, 0, 0);
    scene.update(second, { transform: matrix.elements });
    const ours = () => scene.between([{ object: first }], [{ object: second }]).distance;
    const theirs = () => geometries[0].boundsTree.closestPointToGeometry(geometries[1], matrix).distance;
    expectSame(name, Number(Math.abs(ours() - theirs()) > width * 1e-6), 1);
    const [our, their] = await race([ours, theirs], 3, { warmUp: false });
    rows.push([name, figure(our), figure(their), times(their / our)]);
  }
  scene.dispose();
  return table("`between` two knots of 100,000 triangles", ["Placing", "raypick, ms", "Peer, ms", "Speed-up"], rows);
}

export async function topology({ builds: [{ Scene }], dataFolder }) {
  return [...(dataFolder ? [await parts(Scene, dataFolder)] : []), await gaps(Scene)].join("\n");
}
