// How well `segment` gives the parts that people marked, and what a click costs.

import { MeshBVH } from "three-mesh-bvh";
import { arch } from "../../tests/support/arch.mjs";
import { knot } from "../../tests/support/meshes.mjs";
import { meanScores, SHAPES, shapeScores } from "../../tests/support/part-score.mjs";
import { peerGeometry, readText } from "../inputs.mjs";
import { figure, race, table, times } from "../measure.mjs";

async function score(Scene, folder) {
  const shapes = [];
  for (const name of SHAPES) {
    const parts = JSON.parse(await readText(`${folder}/scans/${name}.parts.json`));
    shapes.push([name, await shapeScores(Scene, `${folder}/scans/${name}.ply`, parts)]);
  }
  const rows = [...shapes, ["All", shapes.flatMap(([, scores]) => scores)]].map(([name, scores]) => [
    name,
    scores.length,
    ...meanScores(scores).map((mean) => mean.toFixed(3)),
  ]);
  return table("Overlap with the parts that people marked", ["Shape", "Parts", "1 click", "2", "3"], rows);
}

function* meshes() {
  for (const count of [1e5, 1e6]) {
    const { mesh, teeth } = arch(count);
    yield ["dental arch", mesh, [...teeth[4]][teeth[4].size >> 1]];
    yield ["knot", knot(count), 0];
  }
}

/** The first click is on a new object, so it includes the topology. */
async function costs(Scene) {
  const rows = [];
  for (const [name, mesh, triangle] of meshes()) {
    const prepare = () => {
      const scene = new Scene();
      return { scene, object: scene.add(mesh) };
    };
    const run = async ({ scene, object }) => {
      await scene.segment([{ object, triangle }]);
      return scene;
    };
    const kept = prepare();
    const [first, later, their] = await race([
      { prepare, run, finish: (scene) => scene.dispose() },
      () => run(kept),
      { prepare: () => peerGeometry(mesh), run: (geometry) => new MeshBVH(geometry) },
    ]);
    kept.scene.dispose();
    rows.push([name, ...[mesh.indices.length / 3, first, later, their].map(figure), times(later / their)]);
  }
  const columns = [
    "Mesh",
    "Triangles",
    "First click, ms",
    "Later click, ms",
    "Peer's build, ms",
    "Cost of a later one",
  ];
  return table("A click to segment", columns, rows);
}

export async function segment({ builds: [{ Scene }], dataFolder }) {
  return [...(dataFolder ? [await score(Scene, dataFolder)] : []), await costs(Scene)].join("\n");
}
