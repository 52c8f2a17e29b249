// Rays into one mesh, and into many instances.

import { Scene } from "raypick";
import * as THREE from "three";
import { acceleratedRaycast, MeshBVH, ObjectBVH, SAH } from "three-mesh-bvh";
import { knot, seeded } from "../../tests/support/meshes.mjs";
import {
  boundsOf,
  cameraRays,
  castEach,
  countDiffering,
  meshes,
  peerGeometry,
  randomRays,
  raycastEach,
} from "../inputs.mjs";
import { expectSame, figure, geometricMean, race, table, times } from "../measure.mjs";

const RAY_COUNT = 40_000;
const RAY_KINDS = { random: randomRays, camera: cameraRays };
const HEADER = ["Mesh, rays", "Peer, µs", "`raycastMany`, µs", "Speed-up", "`raycast`, µs", "Speed-up"];

/** One row for each kind of ray. `casts` are the peer's variants, of which the fastest counts. */
async function compare(name, scene, box, casts) {
  const results = [];
  for (const [kind, makeRays] of Object.entries(RAY_KINDS)) {
    const rays = makeRays(box, RAY_COUNT);
    const count = rays.length / 6;
    const [single, peer] = [new Float64Array(count), new Float64Array(count)];
    const contenders = [() => scene.raycastMany(rays), () => raycastEach(scene, rays, single)];
    const [many, one, ...peers] = await race([...contenders, ...casts.map((cast) => () => castEach(rays, peer, cast))]);
    expectSame(
      `${name}, ${kind}`,
      countDiffering(scene.raycastMany(rays).distance, peer) + countDiffering(single, peer),
      2 * count,
    );
    const [their, micro] = [Math.min(...peers), (total) => figure((total * 1000) / count)];
    const row = [`${name}, ${kind}`, micro(their), micro(many), times(their / many), micro(one), times(their / one)];
    results.push({ row, many: their / many, one: their / one });
  }
  return results;
}

export async function rays(settings) {
  const results = [];
  for await (const [name, mesh] of meshes(settings)) {
    const scene = new Scene();
    scene.add(mesh);
    const trees = [new MeshBVH(peerGeometry(mesh)), new MeshBVH(peerGeometry(mesh), { strategy: SAH })];
    const casts = trees.map((tree) => (ray) => tree.raycastFirst(ray, THREE.DoubleSide)?.distance ?? Infinity);
    results.push(...(await compare(name, scene, boundsOf(mesh), casts)));
    scene.dispose();
  }
  const mean = (key) => times(geometricMean(results.map((result) => result[key])));
  return table("Rays", HEADER, [
    ...results.map(({ row }) => row),
    ["Geometric mean", "", "", mean("many"), "", mean("one")],
  ]);
}

export async function instances() {
  const [mesh, random, scene] = [knot(1000), seeded(2), new Scene()];
  const geometry = peerGeometry(mesh);
  geometry.boundsTree = new MeshBVH(geometry, { strategy: SAH });
  const [material, group] = [new THREE.MeshBasicMaterial({ side: THREE.DoubleSide }), new THREE.Group()];
  for (let count = 0; count < 10_000; count++) {
    const object = new THREE.Mesh(geometry, material);
    object.raycast = acceleratedRaycast;
    object.position.set(random(), random(), random()).multiplyScalar(250);
    object.rotation.set(random() * 7, random() * 7, random() * 7);
    object.updateMatrix();
    group.add(object);
    const transform = object.matrix.elements;
    if (count === 0) scene.add({ ...mesh, transform });
    else scene.instance(0, { transform });
  }
  group.updateMatrixWorld();

  const caster = Object.assign(new THREE.Raycaster(), { firstHitOnly: true });
  const casts = [new ObjectBVH(group), new ObjectBVH(group, { strategy: SAH })].map((tree) => (ray) => {
    caster.ray.copy(ray);
    return tree.raycast(caster, []).reduce((least, hit) => Math.min(least, hit.distance), Infinity);
  });
  const results = await compare("10,000 knots of 1,000", scene, new THREE.Box3().setFromObject(group), casts);
  scene.dispose();
  return table(
    "Rays into instances",
    HEADER,
    results.map(({ row }) => row),
  );
}
