// The nearest point of a mesh, to points near its surface, within its box, and around it.

import * as THREE from "three";
import { MeshBVH, SAH } from "three-mesh-bvh";
import { seeded } from "../../tests/support/meshes.mjs";
import { boundsOf, meshes, peerGeometry } from "../inputs.mjs";
import { compare, expectSame, figure, geometricMean, table, times, withScenes } from "../measure.mjs";

const COUNT = 5000;
/** The scene has answered this many queries before any is timed. */
const QUERIES_IN_USE = 300_000;

/** Each makes one point. */
const KINDS = {
  "Within 1% of the surface": ({ positions }, box, random) =>
    new THREE.Vector3(random(), random(), random())
      .subScalar(0.5)
      .multiplyScalar(box.min.distanceTo(box.max) / 100)
      .add(new THREE.Vector3().fromArray(positions, 3 * Math.floor((random() * positions.length) / 3))),
  "In the box": (_, box, random) =>
    new THREE.Vector3(random(), random(), random()).multiply(box.getSize(new THREE.Vector3())).add(box.min),
  "A diagonal from the centre": (_, box, random) =>
    new THREE.Vector3()
      .setFromSphericalCoords(box.min.distanceTo(box.max), Math.acos(2 * random() - 1), 2 * Math.PI * random())
      .add(box.getCenter(new THREE.Vector3())),
};

async function measure(name, scene, mesh, trees) {
  const [box, random, timings] = [boundsOf(mesh), seeded(4), []];
  const [nearSurface] = Object.values(KINDS);
  for (let query = 0; query < QUERIES_IN_USE; query++) scene.closest(nearSurface(mesh, box, random).toArray());
  for (const [kind, pointOf] of Object.entries(KINDS)) {
    const vectors = Array.from({ length: COUNT }, () => pointOf(mesh, box, random));
    const [points, target] = [vectors.map((vector) => vector.toArray()), {}];
    const [ours, theirs] = [new Float64Array(COUNT), new Float64Array(COUNT)];
    const our = () => {
      for (let index = 0; index < COUNT; index++) ours[index] = scene.closest(points[index]).distance;
    };
    const their = (tree) => () => {
      for (let index = 0; index < COUNT; index++)
        theirs[index] = tree.closestPointToPoint(vectors[index], target).distance;
    };
    timings.push(await compare([our], trees.map(their), 3));
    const tolerance = box.min.distanceTo(box.max) * 1e-9;
    const differing = ours.filter((distance, index) => !(Math.abs(distance - theirs[index]) <= tolerance));
    expectSame(`${name}, ${kind}`, differing.length, COUNT);
  }
  return timings;
}

/** The baseline is left out, since it may not have the query. */
export async function closest(settings) {
  const results = [];
  for await (const [name, mesh] of meshes(settings)) {
    const trees = [new MeshBVH(peerGeometry(mesh)), new MeshBVH(peerGeometry(mesh), { strategy: SAH })];
    const work = ([scene]) => measure(name, scene, mesh, trees);
    results.push([name, await withScenes(settings.builds.slice(0, 1), (scene) => scene.add(mesh), work)]);
  }
  const cell = ({ our, their }) => `${figure((our * 1000) / COUNT)} µs, ${times(their / our)}`;
  const mean = (_, kind) => times(geometricMean(results.map(([, timings]) => timings[kind].their / timings[kind].our)));
  return table(
    "`closest`: time for one, and speed-up",
    ["Mesh", ...Object.keys(KINDS)],
    [
      ...results.map(([name, timings]) => [name, ...timings.map(cell)]),
      ["Geometric mean", ...Object.keys(KINDS).map(mean)],
    ],
  );
}
