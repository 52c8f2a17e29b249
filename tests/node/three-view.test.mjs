// `viewOf`, beside the `Raycaster`'s camera rays.

import assert from "node:assert/strict";
import { test } from "node:test";
import { link, viewOf } from "raypick/three";
import * as THREE from "three";
import { seeded } from "../support/meshes.mjs";
import { assertSameHit, groupOf, matrixFrom, nested, rendererOf } from "../support/three-trees.mjs";

test("viewOf leaves an XR eye, and the camera of both eyes, where the rig has put them", () => {
  const eye = Object.assign(new THREE.PerspectiveCamera(), { viewport: new THREE.Vector4(0, 0, 9, 9) });
  const inRig = matrixFrom(seeded(4));
  for (const camera of [eye, new THREE.ArrayCamera([eye])]) {
    camera.matrixWorld.copy(inRig);
    camera.matrixWorldInverse.copy(inRig).invert();
    const { view } = viewOf(camera, { ...rendererOf(), xr: { isPresenting: true } });
    assert.deepEqual([view, camera.matrixWorld], [inRig.clone().invert().elements, inRig]);
  }
});

const LENSES = {
  perspective: () => new THREE.PerspectiveCamera(30, 1.5, 0.5, 50),
  orthographic: () => new THREE.OrthographicCamera(-3, 3, 2, -2, 0.5, 50),
};
const SETUPS = {
  "as it comes": () => {},
  "with a zoom and a view offset": (camera) => Object.assign(camera, { zoom: 1.2 }).setViewOffset(9, 6, 2, 1, 6, 4),
  "with reversed depth": (camera) => Object.assign(camera, { _reversedDepth: true }),
  "with WebGPU's depth": (camera) => Object.assign(camera, { coordinateSystem: THREE.WebGPUCoordinateSystem }),
};

for (const [lens, make] of Object.entries(LENSES)) {
  for (const [setup, apply] of Object.entries(SETUPS)) {
    test(`viewOf picks as the Raycaster does for the ${lens} camera ${setup}`, async () => {
      const [root, camera, random] = [nested(), make(), seeded(5)];
      groupOf(camera.translateZ(8)).rotateY(0.4);
      apply(camera);
      camera.updateProjectionMatrix();
      const [linked, view, raycaster] = [await link(root), viewOf(camera, rendererOf()), new THREE.Raycaster()];
      let hits = 0;
      for (let pick = 0; pick < 300; pick++) {
        const [x, y] = [random(), random()];
        raycaster.setFromCamera(new THREE.Vector2(x * 2 - 1, y * 2 - 1), camera);
        const hit = linked.scene.pick(20 + x * 600, 40 + y * 400, view);
        assertSameHit(linked, hit, raycaster.intersectObject(root)[0]);
        if (!hit) continue;
        hits++;
        const depth = -camera.worldToLocal(new THREE.Vector3(...hit.point)).z;
        const cosine = raycaster.ray.direction.dot(camera.getWorldDirection(new THREE.Vector3()));
        assert.ok(Math.abs(hit.distance * cosine - (depth - camera.near)) < 1e-6, "measured from the near plane");
      }
      assert.ok(hits >= 15, `only ${hits} picks hit`);
    });
  }
}
