// From a file's bytes to the first pick.

import { Scene } from "raypick";
import * as THREE from "three";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";
import { PLYLoader } from "three/addons/loaders/PLYLoader.js";
import { STLLoader } from "three/addons/loaders/STLLoader.js";
import { MeshBVH } from "three-mesh-bvh";
import { binaryStl, WRITERS } from "../../tests/support/files.mjs";
import { idle } from "../../tests/support/idle.mjs";
import { knot } from "../../tests/support/meshes.mjs";
import { countDiffering } from "../inputs.mjs";
import { compare, expectSame, figure, gainCells, table, times } from "../measure.mjs";

const RAY = { origin: [3, 0.01, 9], direction: [0, 0, -1] };
const PARSERS = {
  "Binary STL": (bytes) => new STLLoader().parse(bytes.buffer),
  "ASCII STL": (bytes) => new STLLoader().parse(bytes.buffer),
  OBJ: (bytes) => new OBJLoader().parse(new TextDecoder().decode(bytes)).children[0].geometry,
  "Binary PLY": (bytes) => new PLYLoader().parse(bytes.buffer),
};

export async function load({ builds }) {
  const [mesh, rows] = [knot(1e6), []];
  for (const [format, write] of Object.entries(WRITERS)) {
    const [bytes, distances] = [write(mesh), []];
    const ours = builds.map(({ Scene }, build) => ({
      async run() {
        const scene = new Scene();
        await scene.load(bytes);
        distances[1 + build] = scene.raycast(RAY).distance;
        return scene;
      },
      finish: (scene) => scene.dispose(),
    }));
    const theirs = () => {
      const ray = new THREE.Ray(new THREE.Vector3(...RAY.origin), new THREE.Vector3(...RAY.direction));
      distances[0] = new MeshBVH(PARSERS[format](bytes)).raycastFirst(ray, THREE.DoubleSide).distance;
    };
    const { our, their, ...result } = await compare(ours, [theirs], format.startsWith("Binary") ? 9 : 3);
    expectSame(format, countDiffering([distances[0]], [distances[1]]), 1);
    rows.push([
      format,
      figure(bytes.length / 1e6),
      figure(our),
      figure(their),
      times(their / our),
      ...gainCells(result),
    ]);
  }
  return table(
    "Load: 1M triangles from bytes to the first pick",
    ["Format", "MB", "raypick, ms", "Peer, ms", "Speed-up"],
    rows,
  );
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

export async function holds({ quick }) {
  const [mesh, rows] = [knot(quick ? 1e6 : 1e7), []];
  for (const [name, source] of [
    ["Binary STL", binaryStl(mesh)],
    ["Arrays", mesh],
  ]) {
    const scene = new Scene();
    const canvas = globalThis.document?.body.appendChild(document.createElement("canvas"));
    const widget = canvas && new (await import("raypick")).Widget(canvas, { scene });
    await new Promise((resolve) => setTimeout(resolve, 1000));
    // Drawing is left out: without a GPU it takes seconds, in another process.
    const longest = await longestHold(() => scene.load(source).then(widget && idle));
    rows.push([name, figure(longest)]);
    widget?.dispose();
    scene.dispose();
  }
  return table(`The page's thread while ${quick ? "1M" : "10M"} triangles load`, ["Source", "Longest hold, ms"], rows);
}
