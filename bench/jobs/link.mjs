// What `raypick/three` costs an app of many meshes, beside three.js's own matrix update and plain `Raycaster`.

import { link } from "raypick/three";
import * as THREE from "three";
import { seeded } from "../../tests/support/meshes.mjs";
import { expectSame, figure, race, table } from "../measure.mjs";

const [GROUPS, PER_GROUP, SPREAD] = [100, 100, 60];

/** Balls of 168 triangles, scattered through a cube. */
function assembly(geometryCount) {
  const [root, meshes, random] = [new THREE.Scene(), [], seeded(1)];
  const geometries = Array.from({ length: geometryCount }, () => new THREE.SphereGeometry(1, 12, 8));
  const material = new THREE.MeshBasicMaterial({ side: THREE.DoubleSide });
  for (let group = 0; group < GROUPS; group++) {
    const parent = new THREE.Group();
    root.add(parent);
    for (let member = 0; member < PER_GROUP; member++) {
      const mesh = new THREE.Mesh(geometries[meshes.length % geometryCount], material);
      mesh.position.copy(pointFrom(random));
      mesh.rotation.set(random() * 6, random() * 6, 0);
      parent.add(mesh);
      meshes.push(mesh);
    }
  }
  return { root, meshes };
}

const pointFrom = (random) => new THREE.Vector3(random(), random(), random()).subScalar(0.5).multiplyScalar(SPREAD);

/** From outside the cube, through a point. */
function rayAt(point, random) {
  const origin = pointFrom(random).setLength(SPREAD * 2);
  return new THREE.Ray(origin, point.clone().sub(origin).normalize());
}

async function rowsFor(label, geometryCount, rounds) {
  const { root, meshes } = assembly(geometryCount);
  // Each row times its own syncs and no others.
  const [linked, raycaster, random] = [await link(root, { auto: false }), new THREE.Raycaster(), seeded(2)];
  const ours = ({ origin, direction }) =>
    linked.scene.raycast({ origin: origin.toArray(), direction: direction.toArray() });
  const theirs = (ray) => {
    raycaster.ray.copy(ray);
    return raycaster.intersectObject(root)[0];
  };

  // Each step changes the scene and returns a ray.
  const moveOne = () => {
    const mesh = meshes[Math.floor(random() * meshes.length)];
    mesh.position.copy(pointFrom(random));
    return { mesh, ray: rayAt(root.localToWorld(mesh.position.clone()), random) };
  };
  const turnRoot = () => {
    root.rotation.y += 0.01;
    return { ray: rayAt(pointFrom(random).multiplyScalar(0.5), random) };
  };
  const syncAndCast = ({ mesh, ray }) => {
    linked.sync(mesh);
    return ours(ray);
  };
  const updateAndCast = ({ mesh, ray }) => {
    mesh.updateMatrixWorld();
    return theirs(ray);
  };
  const update = () => root.updateMatrixWorld();

  /** The milliseconds of one step for each contender, which is how many steps make a round, and a step. */
  async function time(...contenders) {
    const repeated = contenders.map(([count, step]) => ({
      // The other contender's changes are not this one's to catch up with.
      prepare: () => linked.sync(),
      run() {
        for (let left = count; left > 0; left--) step();
      },
    }));
    return (await race(repeated, rounds)).map((total, place) => total / contenders[place][0]);
  }
  const still = await time([20, () => linked.sync()], [20, update]);
  const moved = await time([1000, () => syncAndCast(moveOne())], [20, () => updateAndCast(moveOne())]);
  const turned = await time([20, () => syncAndCast(turnRoot())], [20, () => update(turnRoot())]);

  linked.sync();
  const checks = Array.from({ length: 100 }, (_, at) => {
    const step = at % 2 ? turnRoot() : moveOne();
    const [hit, expected] = [syncAndCast(step), theirs(step.ray)];
    return (
      (hit ? linked.source(hit.object).mesh : undefined) === expected?.object && hit?.triangle === expected?.faceIndex
    );
  });
  expectSame(label, checks.filter((isSame) => !isSame).length, checks.length);
  linked.dispose();

  const row = (job, peer, [our, their], ratio) => [label, job, figure(our), peer, figure(their), ratio(our / their)];
  const [cost, gain] = [(ratio) => `${ratio.toFixed(2)}× its time`, (ratio) => `${figure(1 / ratio)}× faster`];
  return [
    row("`sync()` with nothing changed", "`updateMatrixWorld`", still, cost),
    row("One mesh moved: `sync(mesh)` and a ray", "The plain `Raycaster`", moved, gain),
    row("The root turned: `sync()` and a ray", "`updateMatrixWorld`", turned, cost),
  ];
}

export async function linking({ quick }) {
  const [count, rounds] = [GROUPS * PER_GROUP, quick ? 9 : 21];
  const rows = [...(await rowsFor("10 shared", 10, rounds)), ...(await rowsFor("One each", count, rounds))];
  const columns = ["Geometries", "Job", "ms", "Beside", "ms", "Result"];
  return table(`A link to ${count.toLocaleString("en")} three.js meshes`, columns, rows);
}
