// Runs in the test page: a Babylon.js app with the manual's recipe.

import { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera.js";
import "@babylonjs/core/Culling/ray.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreatePlane } from "@babylonjs/core/Meshes/Builders/planeBuilder.js";
import { CreateSphere } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import "@babylonjs/core/Meshes/instancedMesh.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Scene } from "@babylonjs/core/scene.js";
import { addPicking } from "recipe";

/** As the glTF loader leaves a file: the corners counter-clockwise, under a root that mirrors in a left-handed scene. */
function likeGltf(host) {
  const [root, mesh] = [new Mesh("__root__", host), new Mesh("gltf", host)];
  const { positions, indices } = cube();
  mesh.setVerticesData("position", [...positions]).setIndices([...indices]);
  mesh.sideOrientation = host.useRightHandedSystem ? 1 : 0;
  if (!host.useRightHandedSystem) [root.rotation.y, root.scaling.z] = [Math.PI, -1];
  mesh.parent = root;
  mesh.scaling.setAll(0.5);
  return mesh;
}

/** Green meshes in three rows, on black. Of the two planes, one shows its back and so is not drawn. */
export async function startBabylon({ isRightHanded }) {
  const canvas = makeCanvas("width:240px;height:240px");
  const engine = new Engine(canvas, false, { preserveDrawingBuffer: true });
  const host = Object.assign(new Scene(engine), { useRightHandedSystem: isRightHanded });
  host.clearColor.set(0, 0, 0, 1);
  const camera = new ArcRotateCamera("camera", -1.4, 1.3, 8, Vector3.Zero(), host);
  camera.inertia = 0;
  camera.attachControl();
  const material = Object.assign(new StandardMaterial("green", host), { disableLighting: true });
  material.emissiveColor.set(0, 1, 0);

  const [box, mirrored, flat] = ["box", "mirrored", "unindexed"].map((name) => CreateBox(name, {}, host));
  const planes = ["front", "back"].map((name) => CreatePlane(name, {}, host));
  const built = [box, mirrored, flat.convertToUnIndexedMesh(), CreateSphere("ball", { segments: 5 }, host)];
  const sources = [...built, likeGltf(host), ...planes];
  for (const mesh of sources) mesh.material = material;
  const shown = [...sources, box.createInstance("instance"), box.createInstance("mirrored instance")];
  for (const [at, mesh] of shown.entries()) mesh.position.set((at % 3) * 1.9 - 1.9, Math.floor(at / 3) * 1.9 - 1.9, 0);
  box.rotation.set(0.4, 0.5, 0);
  mirrored.scaling.set(-1.2, 0.8, 1);
  planes[1].rotation.y = Math.PI;
  shown.at(-1).scaling.y = -1;

  const meshes = [...host.meshes];
  const { widget, dispose } = await addPicking(camera, meshes);
  widget.configure({ selectionColor: "red", hoverColor: "transparent" });
  const picks = [];
  widget.addEventListener("pick", ({ detail }) => picks.push(detail.hit));
  Object.assign(window, { canvas, host, camera, meshes, widget, dispose, picks });
  await host.whenReadyAsync();
  engine.runRenderLoop(() => host.render());
  await frames();
}
