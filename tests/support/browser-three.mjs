// Runs in the test page. Draws a file with three.js in a widget's view, and compares the pictures and the uvs.

import * as THREE from "three";
import { GLTFLoader } from "/three/examples/jsm/loaders/GLTFLoader.js";
import { MTLLoader } from "/three/examples/jsm/loaders/MTLLoader.js";
import { OBJLoader } from "/three/examples/jsm/loaders/OBJLoader.js";
import { PLYLoader } from "/three/examples/jsm/loaders/PLYLoader.js";

/** What the widget's light makes of an sRGB colour, at the least and at the most. */
const LIGHT = [0.4, 1.1];
/** Of 255, in any channel. It covers the lift of black and most highlights. */
const TOLERANCE = 48;

const renderer = new THREE.WebGLRenderer({ alpha: true, antialias: true, preserveDrawingBuffer: true });

async function read(url, manager) {
  if (/\.gl(b|tf)$/.test(url)) return (await new GLTFLoader(manager).loadAsync(url)).scene;
  const text = await (await fetch(url)).text();
  const beside = (pattern) => url.replace(/[^/]*$/, text.match(pattern)[1].trim());
  if (url.endsWith(".ply")) {
    const map = await new THREE.TextureLoader().loadAsync(beside(/TextureFile (.*)/));
    map.colorSpace = THREE.SRGBColorSpace;
    return new THREE.Mesh(new PLYLoader().parse(text), new THREE.MeshBasicMaterial({ map, side: THREE.DoubleSide }));
  }
  const library = new MTLLoader(manager).setMaterialOptions({ side: THREE.DoubleSide });
  return new OBJLoader().setMaterials(await library.loadAsync(beside(/mtllib (.*)/))).parse(text);
}

/** Under an even light, which shows each surface's own colour. */
export async function loadInThree(url) {
  let waiting = 0;
  const manager = new THREE.LoadingManager();
  manager.onProgress = manager.onStart = (_url, done, all) => {
    waiting = all - done;
  };
  const { itemStart } = manager;
  manager.itemStart = (item) => [waiting++, itemStart(item)];
  const model = await read(url, manager);
  await until(() => waiting === 0);
  model.traverse(({ material }) => {
    for (const one of [material ?? []].flat()) {
      Object.assign(one, { metalness: 0, aoMap: null });
      if (one.transmission)
        Object.assign(one, { transparent: true, opacity: 1 - 0.75 * one.transmission, transmission: 0 });
    }
  });
  return new THREE.Scene().add(model, new THREE.AmbientLight("white", Math.PI));
}

function cameraOf({ view, projection }) {
  const camera = new THREE.PerspectiveCamera();
  camera.applyMatrix4(new THREE.Matrix4().fromArray(view).invert());
  camera.projectionMatrixInverse.copy(camera.projectionMatrix.fromArray(projection)).invert();
  camera.updateMatrixWorld();
  return camera;
}

/** Whether some strength of the light takes the second pixel to the first. Both count by their alpha. */
function isAlike(ours, theirs) {
  const [a, b] = [ours, theirs].map((pixel) => [0, 1, 2].map((channel) => (pixel[channel] * pixel[3]) / 255));
  const light = Math.min(Math.max(dot(a, b) / dot(b, b) || 1, LIGHT[0]), LIGHT[1]);
  const gaps = [ours[3] - theirs[3], ...a.map((value, channel) => value - light * b[channel])];
  return gaps.every((gap) => Math.abs(gap) <= TOLERANCE);
}

/** Counts the pixels that either shows something in, and those that differ. `both` is a PNG of the two side by side. */
export function comparePictures(world, { view }) {
  const [, , width, height] = view.viewport;
  renderer.setSize(width, height, false);
  renderer.render(world, cameraOf(view));
  const [ours, theirs, counts] = [picture(), picture(renderer.domElement), { covered: 0, unlike: 0 }];
  for (let at = 0; at < ours.length; at += 4) {
    if (ours[at + 3] + theirs[at + 3] > 0) counts.covered++;
    if (!isAlike(ours.subarray(at, at + 4), theirs.subarray(at, at + 4))) counts.unlike++;
  }
  const both = Object.assign(document.createElement("canvas"), { width: width * 2, height });
  for (const [place, one] of [canvas, renderer.domElement].entries())
    both.getContext("2d").drawImage(one, place * width, 0);
  return { ...counts, both: both.toDataURL() };
}

/** Counts the rays of a grid that meet texture coordinates, and gives the greatest difference. */
export function compareUvs(world, { scene, view }) {
  const [raycaster, camera, counts] = [new THREE.Raycaster(), cameraOf(view), { rays: 0, worst: 0 }];
  for (let at = 0; at < 400; at++) {
    const [x, y] = [((at % 20) + 0.37) / 20, (Math.floor(at / 20) + 0.41) / 20];
    const ours = scene.pick(x * view.viewport[2], y * view.viewport[3], view);
    if (!ours?.uv) continue;
    raycaster.setFromCamera({ x: x * 2 - 1, y: y * 2 - 1 }, camera);
    const all = raycaster.intersectObject(world);
    // Where surfaces coincide, either may come first.
    const gaps = all
      .filter(({ distance, uv }) => uv && distance <= all[0].distance * (1 + 1e-6))
      .map(({ uv }) => Math.hypot(uv.x - ours.uv[0], uv.y - ours.uv[1]));
    counts.rays++;
    counts.worst = Math.max(counts.worst, Math.min(1e9, ...gaps));
  }
  return counts;
}
