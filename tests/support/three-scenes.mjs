// Runs in the test page. Scenes in which three.js draws only a part of some red meshes, before a blue floor.

import * as THREE from "three";
import { link, viewOf } from "/dist/three.js";

const SIZE = 96;
const renderer = new THREE.WebGLRenderer({ preserveDrawingBuffer: true });
renderer.setSize(SIZE, SIZE);

const red = (settings) => new THREE.MeshBasicMaterial({ color: "red", ...settings });
const plane = (x, y, z, constant) => new THREE.Plane(new THREE.Vector3(x, y, z).normalize(), constant);
const square = () => new THREE.PlaneGeometry(4, 4, 2, 2);
const wall = (settings, geometry = square()) => new THREE.Mesh(geometry, red(settings)).rotateZ(0.2);
const ball = (settings) => new THREE.Mesh(new THREE.SphereGeometry(2), red({ side: THREE.DoubleSide, ...settings }));
const CORNER = () => [plane(1, 0.2, 0, 0.3), plane(0.1, 1, 0, -0.2)];

/** White, with a patch off its middle that is clear, or of a colour. */
function patched(color) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 32, height: 16 });
  const pen = canvas.getContext("2d");
  pen.fillStyle = "white";
  pen.fillRect(0, 0, 32, 16);
  pen.fillStyle = color;
  pen[color ? "fillRect" : "clearRect"](4, 2, 14, 7);
  return canvas;
}

const texture = (image, settings) =>
  Object.assign(new THREE.Texture(image), { minFilter: THREE.LinearFilter, needsUpdate: true }, settings);

function ramp(Type, format, type, encode) {
  const length = format === THREE.RGFormat ? 2 : 4;
  const data = Type.from({ length: 8 * length }, (_, at) =>
    encode(at % length === 1 ? Math.floor(at / length) / 7 : 1),
  );
  return Object.assign(new THREE.DataTexture(data, 2, 4, format, type), { needsUpdate: true });
}

function grouped(materials) {
  const geometry = square();
  for (let cell = 0; cell < 4; cell++) geometry.addGroup(cell * 6, 6, cell);
  return new THREE.Mesh(geometry, materials.map(red)).rotateZ(0.2);
}

function instances(geometry, scales) {
  const mesh = new THREE.InstancedMesh(geometry, red(), 2);
  for (const [id, scale] of scales.entries()) {
    mesh.setMatrixAt(id, new THREE.Matrix4().makeScale(scale, 0.9, 1).setPosition(id * 2.4 - 1.2, 0, 0));
  }
  return mesh;
}

export const SCENES = {
  "sides under a mirror": () => {
    const mesh = grouped([{ side: THREE.BackSide }, {}, { side: THREE.DoubleSide }, { visible: false }]);
    mesh.scale.x = -1;
    return mesh;
  },
  "a mirrored instance": () => instances(square(), [0.5, -0.5]),
  "morphs per instance": () => {
    const geometry = square();
    geometry.morphAttributes.position = [square().scale(0.3, 0.5, 1).attributes.position];
    const mesh = instances(geometry, [0.5, 0.5]);
    for (const id of [0, 1]) mesh.setMorphAt(id, { morphTargetInfluences: [id * 0.9] });
    mesh.morphTexture.needsUpdate = true;
    return mesh;
  },
  "clipping planes": () => ball({ clippingPlanes: CORNER() }).rotateX(1),
  clipIntersection: () => ball({ clippingPlanes: CORNER(), clipIntersection: true }),
  "clipping that the renderer has off": () => {
    renderer.localClippingEnabled = false;
    return wall({ clippingPlanes: CORNER(), map: texture(patched()), alphaTest: 0.5 });
  },
  "groups that are cut in different ways": () =>
    grouped([
      { clippingPlanes: [plane(1, 0, 0, 1)] },
      { clippingPlanes: [plane(1, 0, 0, -1), plane(0, 1, 0, -1)], clipIntersection: true },
      { map: texture(patched(), { flipY: false }), alphaTest: 0.5 },
      {},
    ]),
  "a canvas": () => wall({ map: texture(patched()), alphaTest: 0.5 }),
  "a bitmap": async () => wall({ map: texture(await createImageBitmap(patched())), alphaTest: 0.5 }),
  "an image with a size of its own": async () => {
    const image = Object.assign(new Image(8, 8), { src: patched().toDataURL() });
    await image.decode();
    return wall({ map: texture(image), alphaTest: 0.5 });
  },
  "a blended map": () => wall({ map: texture(patched(), { magFilter: THREE.NearestFilter }), transparent: true }),
  "two maps with different transforms": () => {
    const map = texture(patched(), { wrapS: THREE.MirroredRepeatWrapping, wrapT: THREE.RepeatWrapping, rotation: 0.5 });
    map.repeat.set(2, 1.5);
    map.center.set(0.3, 0.6);
    const alphaMap = texture(patched("magenta"));
    alphaMap.offset.set(-0.4, 0.4);
    return wall({ map, alphaMap, alphaTest: 0.4, opacity: 0.7 });
  },
  "an alphaMap in sRGB": () => wall({ alphaMap: texture(patched("#aaa"), { colorSpace: "srgb" }), alphaTest: 0.5 }),
  "an alphaMap of floats": () =>
    wall({ alphaMap: ramp(Float32Array, THREE.RGFormat, THREE.FloatType, Number), alphaTest: 0.5 }),
  "an alphaMap of half floats": () =>
    wall({
      alphaMap: ramp(Uint16Array, THREE.RGBAFormat, THREE.HalfFloatType, THREE.DataUtils.toHalfFloat),
      alphaTest: 0.3,
    }),
  "a second set of texture coordinates": () => {
    const geometry = square();
    const turned = geometry.attributes.uv.clone().applyMatrix3(new THREE.Matrix3(0, 1, 0, 1, 0, 0, 0, 0, 1));
    return wall({ map: texture(patched(), { channel: 2 }), alphaTest: 0.5 }, geometry.setAttribute("uv2", turned));
  },
  "the alpha of vertices": () => {
    const colors = Float32Array.from({ length: 36 }, (_, at) => (at % 4 === 3 ? at / 36 : 1));
    const geometry = square().setAttribute("color", new THREE.BufferAttribute(colors, 4));
    return wall({ vertexColors: true, alphaTest: 0.5 }, geometry);
  },
  layers: (camera) => {
    const group = new THREE.Group().add(wall().translateX(2.5), wall().translateX(-2.5));
    for (const [at, mesh] of group.children.entries()) mesh.layers.set(at + 1);
    camera.layers.enable(2);
    return group;
  },
  "levels of detail": () => new THREE.LOD().addLevel(wall(), 0).addLevel(wall({}, new THREE.CircleGeometry(1.5)), 3),
};

/** Counts the pixels, away from any outline, by what three.js shows there and by whether a pick disagrees. */
export async function compare(name) {
  renderer.localClippingEnabled = true;
  const camera = new THREE.PerspectiveCamera(40).translateZ(8);
  const floor = new THREE.Mesh(new THREE.PlaneGeometry(30, 30), new THREE.MeshBasicMaterial({ color: "blue" }));
  const world = new THREE.Scene().add(floor.translateZ(-3));
  const linked = await link(world);
  world.add(await SCENES[name](camera));
  renderer.render(world, camera);
  const [gl, pixels, view] = [renderer.getContext(), new Uint8Array(SIZE * SIZE * 4), viewOf(camera, renderer)];
  gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  const isFloor = (at) => pixels[at * 4 + 2] === 255;
  const counts = { floor: 0, mesh: 0, wrong: 0 };
  for (let at = SIZE; at < SIZE * (SIZE - 1); at++) {
    if ([-1, 1, -SIZE, SIZE].some((step) => isFloor(at + step) !== isFloor(at))) continue;
    const hit = linked.scene.pick((at % SIZE) + 0.5, Math.floor(at / SIZE) + 0.5, view);
    counts[isFloor(at) ? "floor" : "mesh"]++;
    if ((linked.source(hit.object).mesh === floor) !== isFloor(at)) counts.wrong++;
  }
  linked.dispose();
  return { ...counts, picture: renderer.domElement.toDataURL() };
}
