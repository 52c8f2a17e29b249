// How often `face` gives the CAD face of a real part, and what all of a mesh's faces cost.

import { MeshBVH } from "three-mesh-bvh";
import { allFaces, CLASSES, PARTS, trials } from "../../tests/support/face-score.mjs";
import { HOSES } from "../../tests/support/hoses.mjs";
import { knot } from "../../tests/support/meshes.mjs";
import { peerGeometry, readText } from "../inputs.mjs";
import { figure, race, table, times } from "../measure.mjs";

function timed(work) {
  const start = performance.now();
  return [work(), performance.now() - start];
}

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];

async function score(title, Scene, folder) {
  const results = [];
  for (const part of PARTS) {
    const scene = new Scene();
    const [object] = await scene.load(`${folder}/${part}.stl`);
    const truth = JSON.parse(await readText(`${folder}/${part}.faces.json`));
    for (const { kind, triangle, isRight } of trials(scene.geometry(object), truth)) {
      const [found, first] = timed(() => scene.face({ object, triangle }));
      const [, again] = timed(() => scene.face({ object, triangle }));
      results.push({ name: CLASSES[kind], right: isRight(found), first, again });
    }
    scene.dispose();
  }
  const rows = [...new Set(Object.values(CLASSES))].map((name) => {
    const own = results.filter((result) => result.name === name);
    const [firsts, agains] = [own.map(({ first }) => first), own.map(({ again }) => again)];
    const spans = [quantile(firsts, 0.5), quantile(firsts, 0.9), quantile(firsts, 1), quantile(agains, 0.5)];
    const share = own.filter(({ right }) => right).length / own.length;
    return [name, own.length, `${(share * 100).toFixed(1)}%`, ...spans.map(figure)];
  });
  return table(title, ["Kind", "Faces", "Right", "Median, ms", "90%, ms", "Longest, ms", "Known, ms"], rows);
}

async function* meshes(Scene, folder) {
  const scans = ["models/bench/stanford-bunny.ply", "scans/armadillo.ply", "scans/bearing.ply", "scans/cup.ply"];
  const parts = [...PARTS, "cad/onshape-upper-arm", "models/bench/rear_case"].map((part) => `${part}.stl`);
  for (const file of folder ? [...parts, ...scans] : []) {
    const scene = new Scene();
    const [object] = await scene.load(`${folder}/${file}`);
    yield [file.split("/").at(-1), scene.geometry(object)];
    scene.dispose();
  }
  for (const [name, hose] of Object.entries(HOSES))
    for (const fineness of [1, Math.sqrt(10)]) yield [name, hose(fineness)];
  for (const count of [1e5, 1e6]) yield ["knot", knot(count)];
}

/** From a new object, so with its topology, and through the public API. */
async function costs(Scene, folder) {
  const rows = [];
  for await (const [name, { positions, indices }] of meshes(Scene, folder)) {
    const [mesh, triangles] = [{ positions: Float32Array.from(positions), indices }, indices.length / 3];
    let count;
    const ours = {
      prepare() {
        const scene = new Scene();
        scene.add(mesh);
        return scene;
      },
      run(scene) {
        count = allFaces(scene, 0).length;
        return scene;
      },
      finish: (scene) => scene.dispose(),
    };
    const theirs = { prepare: () => peerGeometry(mesh), run: (geometry) => new MeshBVH(geometry) };
    const [our, their] = await race([ours, theirs], triangles > 5e5 ? 3 : 7);
    rows.push([name, figure(triangles), count, figure(our), figure(their), times(our / their)]);
  }
  return table("All faces", ["Mesh", "Triangles", "Faces", "raypick, ms", "Peer's build, ms", "Cost"], rows);
}

export async function faces({ builds, dataFolder }) {
  const tables = [];
  for (const [index, { Scene }] of dataFolder ? builds.entries() : [])
    tables.push(await score(index ? "CAD faces in the baseline" : "CAD faces", Scene, dataFolder));
  return [...tables, await costs(builds[0].Scene, dataFolder)].join("\n");
}
