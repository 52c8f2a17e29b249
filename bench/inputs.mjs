// The meshes and rays that the jobs share.

import { Scene } from "raypick";
import * as THREE from "three";
import { knot, seeded } from "../tests/support/meshes.mjs";

const MODELS = ["fandisk.obj", "rear_case.stl", "stanford-bunny.ply", "2CylinderEngine.glb", "dream-apartment.glb"];

/** Every object of a file in one indexed f32 mesh, in world space. */
async function merged(location) {
  const scene = new Scene();
  await scene.load(location);
  const [positions, indices] = [[], []];
  for (const { id, transform } of scene.objects()) {
    const [geometry, matrix, first] = [
      scene.geometry(id),
      new THREE.Matrix4().fromArray(transform),
      positions.length / 3,
    ];
    for (let start = 0; start < geometry.positions.length; start += 3) {
      positions.push(...new THREE.Vector3().fromArray(geometry.positions, start).applyMatrix4(matrix));
    }
    for (const index of geometry.indices) indices.push(first + index);
  }
  scene.dispose();
  return { positions: new Float32Array(positions), indices: new Uint32Array(indices) };
}

export async function* meshes({ modelFolder, quick }) {
  for (const name of modelFolder ? MODELS : []) yield [name, await merged(`${modelFolder}/${name}`)];
  yield ["knot, 1M", knot(1e6)];
  if (!quick) yield ["knot, 10M", knot(1e7)];
}

/** With its own indices, since the peer reorders them. */
export function peerGeometry({ positions, indices }) {
  const geometry = new THREE.BufferGeometry().setAttribute("position", new THREE.BufferAttribute(positions, 3));
  return geometry.setIndex(new THREE.BufferAttribute(indices.slice(), 1));
}

export const boundsOf = (mesh) => new THREE.Box3().setFromArray(mesh.positions);

/** From a sphere around the box, each at a random point in it. */
export function randomRays(box, count, seed = 1) {
  const [random, rays] = [seeded(seed), new Float64Array(count * 6)];
  const [centre, size] = [box.getCenter(new THREE.Vector3()), box.getSize(new THREE.Vector3())];
  for (let ray = 0; ray < count; ray++) {
    const origin = new THREE.Vector3()
      .setFromSphericalCoords(size.length(), Math.acos(2 * random() - 1), 2 * Math.PI * random())
      .add(centre);
    const target = new THREE.Vector3(random(), random(), random()).multiply(size).add(box.min);
    rays.set([...origin, ...target.sub(origin).normalize()], ray * 6);
  }
  return rays;
}

/** A camera that sees the box's sphere, filling the view's height, from an oblique direction. */
export function cameraOn(box, aspect) {
  const { center, radius } = box.getBoundingSphere(new THREE.Sphere());
  const camera = new THREE.PerspectiveCamera(45, aspect, radius / 10, radius * 10);
  camera.position
    .set(0.4, 0.5, 1)
    .setLength(radius * 2)
    .add(center);
  camera.lookAt(center);
  camera.updateMatrixWorld();
  return camera;
}

/** Row by row through a square image. */
export function cameraRays(box, count) {
  const [side, camera, caster] = [Math.round(Math.sqrt(count)), cameraOn(box, 1), new THREE.Raycaster()];
  const rays = new Float64Array(side * side * 6);
  for (let pixel = 0; pixel < side * side; pixel++) {
    const ndc = new THREE.Vector2(pixel % side, Math.floor(pixel / side))
      .addScalar(0.5)
      .multiplyScalar(2 / side)
      .subScalar(1);
    caster.setFromCamera(ndc, camera);
    rays.set([...caster.ray.origin, ...caster.ray.direction], pixel * 6);
  }
  return rays;
}

/** Calls `cast` with each ray, and keeps the distance that it returns. */
export function castEach(rays, distances, cast) {
  const ray = new THREE.Ray();
  for (let place = 0; place < distances.length; place++) {
    ray.origin.fromArray(rays, place * 6);
    ray.direction.fromArray(rays, place * 6 + 3);
    distances[place] = cast(ray);
  }
}

/** As `castEach`, with rays as raypick takes them. */
export function raycastEach(rays, distances, cast) {
  const ray = { origin: [0, 0, 0], direction: [0, 0, 0] };
  for (let index = 0; index < distances.length; index++) {
    for (let axis = 0; axis < 3; axis++) {
      ray.origin[axis] = rays[index * 6 + axis];
      ray.direction[axis] = rays[index * 6 + 3 + axis];
    }
    distances[index] = cast(ray);
  }
}

export const [WIDTH, HEIGHT] = [1920, 1080];

/** One step of a 16 px brush, as a region. */
export const dabAt = (x, y) => ({
  brush: [
    [x, y],
    [x + 8, y + 3],
  ],
  radius: 16,
});

export const viewOf = (camera, width = WIDTH, height = HEIGHT) => ({
  view: camera.matrixWorldInverse.elements,
  projection: camera.projectionMatrix.elements,
  viewport: [0, 0, width, height],
});

export const countDiffering = (ours, theirs) =>
  ours.reduce(
    (count, distance, place) =>
      count + (distance !== theirs[place] && !(Math.abs(distance / theirs[place] - 1) < 1e-5)),
    0,
  );

/** A path in Node, and a URL in a browser. */
export async function readText(at) {
  return globalThis.process?.getBuiltinModule("fs").readFileSync(at, "utf8") ?? (await fetch(at)).text();
}
