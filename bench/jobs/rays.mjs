// Rays and picks into one mesh, and rays into many instances.

import * as THREE from "three";
import { acceleratedRaycast, MeshBVH, ObjectBVH, SAH } from "three-mesh-bvh";
import { knot, seeded } from "../../tests/support/meshes.mjs";
import {
  boundsOf,
  cameraOn,
  cameraRays,
  castEach,
  countDiffering,
  meshes,
  peerGeometry,
  randomRays,
  raycastEach,
  viewOf,
} from "../inputs.mjs";
import { compare, expectSame, figure, gainCells, geometricMean, table, times, withScenes } from "../measure.mjs";

const SIDE = 200;
const RAY_COUNT = SIDE * SIDE;
/** The scene has answered this many rays before any is timed. */
const RAYS_IN_USE = 500_000;
const RAY_KINDS = { random: randomRays, camera: cameraRays };
const FRONT = { side: "front" };
const MATERIAL = new THREE.MeshBasicMaterial({ side: THREE.DoubleSide });

const distanceOf = (hit) => hit?.distance ?? Infinity;
const sumOf = (hits) => hits.reduce((sum, hit) => sum + hit.distance, 0);
const nearest = (tree, { rays }, out) =>
  castEach(rays, out, (ray) => distanceOf(tree.raycastFirst(ray, THREE.DoubleSide)));

/** For each query, how raypick and the peer fill `out` with one number for each ray. */
const QUERIES = {
  "`raycastMany`": [(scene, { rays }, out) => out.set(scene.raycastMany(rays).distance), nearest],
  "`raycast`": [(scene, { rays }, out) => raycastEach(rays, out, (ray) => distanceOf(scene.raycast(ray))), nearest],
  "With `side`": [
    (scene, { rays }, out) => raycastEach(rays, out, (ray) => distanceOf(scene.raycast(ray, FRONT))),
    (tree, { rays }, out) => castEach(rays, out, (ray) => distanceOf(tree.raycastFirst(ray, THREE.FrontSide))),
  ],
  "`raycastAll`": [
    (scene, { rays }, out) => raycastEach(rays, out, (ray) => sumOf(scene.raycastAll(ray))),
    (tree, { rays }, out) => castEach(rays, out, (ray) => sumOf(tree.raycast(ray, THREE.DoubleSide))),
  ],
  "`pick`": [
    (scene, { camera, points, toNearPlane }, out) => {
      const view = viewOf(camera, SIDE, SIDE);
      for (let index = 0; index < out.length; index++) {
        out[index] = distanceOf(scene.pick(points[2 * index], points[2 * index + 1], view)) + toNearPlane[index];
      }
    },
    (tree, { camera, points }, out) => {
      const mesh = Object.assign(new THREE.Mesh(tree.geometry, MATERIAL), { raycast: acceleratedRaycast });
      const [caster, ndc] = [Object.assign(new THREE.Raycaster(), { firstHitOnly: true }), new THREE.Vector2()];
      tree.geometry.boundsTree = tree;
      for (let index = 0; index < out.length; index++) {
        caster.setFromCamera(
          ndc.set((points[2 * index] * 2) / SIDE - 1, (points[2 * index + 1] * 2) / SIDE - 1),
          camera,
        );
        out[index] = distanceOf(caster.intersectObject(mesh, false)[0]);
      }
    },
  ],
};

/** Rays of a kind, and as many points on a camera's screen: scattered, or row by row. */
function inputOf(kind, box) {
  const [camera, random] = [cameraOn(box, 1), seeded(3)];
  const inRows = (index) => (index % 2 ? Math.floor(index / 2 / SIDE) : (index / 2) % SIDE) + 0.5;
  const points = Float64Array.from({ length: 2 * RAY_COUNT }, (_, index) =>
    kind === "random" ? random() * SIDE : inRows(index),
  );
  // A pick's distance counts from the near plane, and the peer's from the eye.
  const toNearPlane = Float64Array.from({ length: RAY_COUNT }, (_, index) =>
    new THREE.Vector3((points[2 * index] * 2) / SIDE - 1, (points[2 * index + 1] * 2) / SIDE - 1, -1)
      .unproject(camera)
      .distanceTo(camera.position),
  );
  return { rays: RAY_KINDS[kind](box, RAY_COUNT), camera, points, toNearPlane };
}

/** One result for each kind of ray: its name, and the times of each query. */
async function measure(name, scenes, box, queries, trees) {
  for (const scene of scenes) scene.raycastMany(randomRays(box, RAYS_IN_USE, 7));
  const results = [];
  for (const kind of Object.keys(RAY_KINDS)) {
    const [input, timings] = [inputOf(kind, box), []];
    for (const [query, [ours, theirs]] of Object.entries(queries)) {
      const [outs, peer] = [scenes.map(() => new Float64Array(RAY_COUNT)), new Float64Array(RAY_COUNT)];
      const contenders = scenes.map((scene, build) => () => ours(scene, input, outs[build]));
      timings.push(
        await compare(
          contenders,
          trees.map((tree) => () => theirs(tree, input, peer)),
        ),
      );
      expectSame(`${name}, ${kind}, ${query}`, countDiffering(outs[0], peer), RAY_COUNT);
    }
    results.push({ name: `${name}, ${kind}`, timings });
  }
  return results;
}

function tables(title, queries, results) {
  const header = ["Mesh, rays", ...Object.keys(queries)];
  const meanRow = (ratio, format) => [
    "Geometric mean",
    ...results[0].timings.map((_, query) => format(geometricMean(results.map(({ timings }) => ratio(timings[query]))))),
  ];
  const cell = ({ our, their }) => `${figure((our * 1000) / RAY_COUNT)} µs, ${times(their / our)}`;
  const overPeer = table(`${title}: time for one, and speed-up`, header, [
    ...results.map(({ name, timings }) => [name, ...timings.map(cell)]),
    meanRow(({ our, their }) => their / our, times),
  ]);
  if (results[0].timings[0].gain.length === 0) return overPeer;
  const overBaseline = table(`${title}: over the baseline`, header, [
    ...results.map(({ name, timings }) => [name, ...timings.flatMap(gainCells)]),
    meanRow(
      ({ gain }) => gain[0],
      (ratio) => gainCells({ gain: [ratio] }),
    ),
  ]);
  return `${overPeer}\n${overBaseline}`;
}

export async function rays(settings) {
  const results = [];
  for await (const [name, mesh] of meshes(settings)) {
    const trees = [new MeshBVH(peerGeometry(mesh)), new MeshBVH(peerGeometry(mesh), { strategy: SAH })];
    const work = (scenes) => measure(name, scenes, boundsOf(mesh), QUERIES, trees);
    results.push(...(await withScenes(settings.builds, (scene) => scene.add(mesh), work)));
  }
  return tables("Rays and picks", QUERIES, results);
}

export async function instances({ builds }) {
  const [mesh, random] = [knot(1000), seeded(2)];
  const [geometry, group] = [peerGeometry(mesh), new THREE.Group()];
  geometry.boundsTree = new MeshBVH(geometry, { strategy: SAH });
  for (let count = 0; count < 10_000; count++) {
    const object = new THREE.Mesh(geometry, MATERIAL);
    object.raycast = acceleratedRaycast;
    object.position.set(random(), random(), random()).multiplyScalar(250);
    object.rotation.set(random() * 7, random() * 7, random() * 7);
    group.add(object);
  }
  group.updateMatrixWorld();
  const fill = (scene) => {
    for (const [index, { matrix }] of group.children.entries()) {
      if (index === 0) scene.add({ ...mesh, transform: matrix.elements });
      else scene.instance(0, { transform: matrix.elements });
    }
  };

  const caster = Object.assign(new THREE.Raycaster(), { firstHitOnly: true });
  const theirs = (tree, { rays }, out) =>
    castEach(rays, out, (ray) => {
      caster.ray.copy(ray);
      return tree.raycast(caster, []).reduce((least, hit) => Math.min(least, hit.distance), Infinity);
    });
  const queries = Object.fromEntries(["`raycastMany`", "`raycast`"].map((name) => [name, [QUERIES[name][0], theirs]]));
  const [trees, box] = [
    [new ObjectBVH(group), new ObjectBVH(group, { strategy: SAH })],
    new THREE.Box3().setFromObject(group),
  ];
  const results = await withScenes(builds, fill, (scenes) =>
    measure("10,000 knots of 1,000", scenes, box, queries, trees),
  );
  return tables("Rays into instances", queries, results);
}
