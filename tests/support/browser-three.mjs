// Runs in the test page. Draws a file with three.js in a widget's view, and compares the pictures and the uvs.

import * as THREE from "three";
import { GLTFLoader } from "/three/examples/jsm/loaders/GLTFLoader.js";
import { MTLLoader } from "/three/examples/jsm/loaders/MTLLoader.js";
import { OBJLoader } from "/three/examples/jsm/loaders/OBJLoader.js";
import { PLYLoader } from "/three/examples/jsm/loaders/PLYLoader.js";

/** Even lights that are as dim and as bright as the widget's gets. */
const LIGHTS = [0.1 * Math.PI, 1.1 * Math.PI];
/** Of 255, in any channel. It covers the lift of black and most highlights. */
const TOLERANCE = 32;

const renderer = new THREE.WebGLRenderer({ alpha: true, antialias: true, preserveDrawingBuffer: true });

/** Without what three.js trips over: comments, stray spaces, MeshLab's opaque `Tr 1` and a PLY's undeclared values. */
const tidyTextAt = async (url) =>
  (await (await fetch(url)).text())
    .replace(/#.*|^Tr 1\.0*$| 9( 1){9} *$/gm, "")
    .replace(/(list uchar float texcoord\n)(property.*\n)+/, "$1")
    .replace(/[ \t]+/g, " ");

async function read(url, manager) {
  if (/\.gl(b|tf)$/.test(url)) return (await new GLTFLoader(manager).loadAsync(url)).scene;
  const text = await tidyTextAt(url);
  const beside = (pattern) => url.replace(/[^/]*$/, text.match(pattern)[1].trim());
  if (url.endsWith(".ply")) {
    const map = await new THREE.TextureLoader().loadAsync(beside(/TextureFile (.*)/));
    map.colorSpace = THREE.SRGBColorSpace;
    return new THREE.Mesh(
      new PLYLoader().parse(text),
      new THREE.MeshLambertMaterial({ map, vertexColors: true, flatShading: true, side: THREE.DoubleSide }),
    );
  }
  const library = new MTLLoader(manager).setMaterialOptions({ side: THREE.DoubleSide });
  const materials = library.parse(await tidyTextAt(beside(/mtllib (.*)/)), url.replace(/[^/]*$/, ""));
  return new OBJLoader().setMaterials(materials).parse(text);
}

/** As in the widget: without reflections, always with mipmaps, and with translucency for transmission. */
function matte(material) {
  const lambert = new THREE.MeshLambertMaterial();
  for (const name in lambert) if (name in material && !/^(is|type)/.test(name)) lambert[name] = material[name];
  if (material.map)
    Object.assign(material.map, { minFilter: THREE.LinearMipmapLinearFilter, generateMipmaps: true, anisotropy: 8 });
  lambert.transparent ||= material.transmission > 0;
  lambert.opacity *= 1 - 0.75 * (material.transmission ?? 0) * (1 - (material.metalness ?? 0));
  return Object.assign(lambert, { aoMap: null });
}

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
  model.traverse((mesh) => {
    if (mesh.material?.isMeshStandardMaterial) mesh.material = matte(mesh.material);
  });
  return new THREE.Scene().add(new THREE.AmbientLight(), model);
}

function cameraOf({ view, projection }) {
  const camera = new THREE.PerspectiveCamera();
  camera.applyMatrix4(new THREE.Matrix4().fromArray(view).invert());
  camera.projectionMatrixInverse.copy(camera.projectionMatrix.fromArray(projection)).invert();
  camera.updateMatrixWorld();
  return camera;
}

const premultiplied = (data, at) => [0, 1, 2].map((channel) => (data[at + channel] * data[at + 3]) / 255);

/** Whether a pixel of the widget's is what three.js gives at some light between the dim and the bright one. */
function isAlike(ours, at, [dim, bright], theirAt) {
  const least = premultiplied(dim, theirAt);
  const [shown, range] = [premultiplied(ours, at), premultiplied(bright, theirAt)].map((color) =>
    subtract(color, least),
  );
  const light = Math.min(Math.max(dot(shown, range) / dot(range, range) || 0, 0), 1);
  const gaps = [ours[at + 3] - bright[theirAt + 3], ...shown.map((value, channel) => value - light * range[channel])];
  return gaps.every((gap) => Math.abs(gap) <= TOLERANCE);
}

/**
 * Counts the pixels that either shows something in, and those that are like none of three.js's within one pixel.
 * `both` is a PNG of the two side by side.
 */
export function comparePictures(world, { view }) {
  const [, , width, height] = view.viewport;
  renderer.setSize(width, height, false);
  const theirs = LIGHTS.map((intensity) => {
    world.children[0].intensity = intensity;
    renderer.render(world, cameraOf(view));
    return picture(renderer.domElement);
  });
  const [ours, counts] = [picture(), { covered: 0, unlike: 0 }];
  for (let at = 0; at < ours.length; at += 4) {
    if (ours[at + 3] + theirs[1][at + 3] === 0) continue;
    counts.covered++;
    if (![0, -1, 1, -width, width].some((step) => isAlike(ours, at, theirs, at + step * 4))) counts.unlike++;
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
