// Points and lines, beside the peer's `PointsBVH` and `LineSegmentsBVH`.

import * as THREE from "three";
import { LineSegmentsBVH, PointsBVH, SAH } from "three-mesh-bvh";
import { survey } from "../../tests/support/meshes.mjs";
import {
  boundsOf,
  cameraOn,
  castEach,
  countDiffering,
  HEIGHT,
  randomRays,
  raycastEach,
  viewOf,
  WIDTH,
} from "../inputs.mjs";
import { compare, expectSame, figure, race, table, times, withScenes } from "../measure.mjs";
import { peerPointLasso } from "../peer-lasso.mjs";
import { LASSO } from "./select.mjs";

const RAY_COUNT = 20_000;
/** About one and a half times the spacing of 2M points. */
const THRESHOLD = 1;
const REGION = { lasso: LASSO.map(([x, y]) => [((x + 1) * WIDTH) / 2, ((y + 1) * HEIGHT) / 2]) };

const geometryOf = ({ positions }) =>
  new THREE.BufferGeometry().setAttribute("position", new THREE.BufferAttribute(positions, 3));
const row = (name, { our, their }, scale = 1) => [name, figure(our * scale), figure(their * scale), times(their / our)];
const building = (Scene, mesh) => ({
  prepare: () => new Scene(),
  run(scene) {
    scene.add(mesh);
    return scene;
  },
  finish: (scene) => scene.dispose(),
});

async function besidePeer(name, { Scene }, mesh, Tree, Object3D) {
  const peerBuild = { prepare: () => geometryOf(mesh), run: (geometry) => new Tree(geometry) };
  const rows = [row(`${name}: build, ms`, await compare([building(Scene, mesh)], [peerBuild], 3))];
  const trees = [new Tree(geometryOf(mesh)), new Tree(geometryOf(mesh), { strategy: SAH })];
  const [scene, box] = [new Scene(), boundsOf(mesh)];
  scene.add(mesh);

  const [rays, options] = [randomRays(box, RAY_COUNT), { threshold: THRESHOLD }];
  const [ours, theirs] = [new Float64Array(RAY_COUNT), new Float64Array(RAY_COUNT)];
  const caster = Object.assign(new THREE.Raycaster(), {
    firstHitOnly: true,
    params: { Points: options, Line: options },
  });
  const peerRays = (tree) => {
    const object = new Object3D(tree.geometry);
    return () =>
      castEach(rays, theirs, (ray) => {
        caster.ray.copy(ray).direction.normalize();
        return tree.raycastObject3D(object, caster)[0]?.distance ?? Infinity;
      });
  };
  const ourRays = () => raycastEach(rays, ours, (ray) => scene.raycast(ray, options)?.distance ?? Infinity);
  rows.push(
    row(`${name}: a ray with a threshold, µs`, await compare([ourRays], trees.map(peerRays)), 1000 / RAY_COUNT),
  );
  expectSame(`${name}, rays`, countDiffering(ours, theirs), RAY_COUNT);

  if (mesh.primitive === "points") {
    const camera = cameraOn(box, WIDTH / HEIGHT);
    const ourLasso = () => scene.select(REGION, viewOf(camera), { through: true })[0].triangles;
    const peerLassos = trees.map((tree) => () => peerPointLasso(tree, camera, LASSO));
    const [taken, peerTaken] = [ourLasso(), new Set(peerLassos[0]())];
    const differing = taken.filter((point) => !peerTaken.delete(point)).length + peerTaken.size;
    expectSame("lasso", differing, taken.length);
    rows.push(
      row(
        `${name}: a lasso with \`through\` round ${figure(taken.length)}, ms`,
        await compare([ourLasso], peerLassos, 11),
      ),
    );
  }
  scene.dispose();
  return rows;
}

/** The build, a pick, and a lasso of what is visible. */
async function alone(build, count) {
  const mesh = survey(count);
  const view = viewOf(cameraOn(boundsOf(mesh), WIDTH / HEIGHT));
  const [built] = await race([building(build.Scene, mesh)], 3);
  const queries = (scene) => [
    () => Array.from({ length: 1000 }, (_, at) => scene.pick(600 + (at % 40) * 18, 400 + (at / 40) * 12, view)),
    () => scene.select(REGION, view, { through: true }),
    () => scene.select(REGION, view),
  ];
  const found = await withScenes(
    [build],
    (scene) => scene.add(mesh),
    ([scene]) => race(queries(scene), 3),
  );
  return [figure(count), ...[built, ...found].map(figure)];
}

/** From each point, a short segment in some direction. */
function strokes({ positions: starts }) {
  const positions = Float32Array.from({ length: starts.length * 2 }, (_, at) => {
    const [segment, place] = [Math.floor(at / 6), at % 6];
    return starts[segment * 3 + (place % 3)] + (place < 3 ? 0 : Math.sin(segment * (place + 0.7)));
  });
  return { primitive: "lines", positions };
}

export async function thin({ builds: [build], quick }) {
  const rows = [
    ...(await besidePeer("2M points", build, survey(2e6), PointsBVH, THREE.Points)),
    ...(await besidePeer("1M segments", build, strokes(survey(1e6)), LineSegmentsBVH, THREE.LineSegments)),
  ];
  const sizes = [];
  for (const count of quick ? [2e5, 2e6] : [2e6, 2e7]) sizes.push(await alone(build, count));
  return [
    table("Points and lines", ["Job", "raypick", "Peer", "Speed-up"], rows),
    table(
      "Ten times the points",
      ["Points", "Build, ms", "A pick, µs", "Lasso through, ms", "Visible only, ms"],
      sizes,
    ),
  ].join("\n");
}
