import { toViewport } from "raypick";
import { link, viewOf } from "raypick/three";
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { ball } from "../models.js";

const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const output = document.querySelector("output") as HTMLOutputElement;

const { positions, indices } = ball(400);
const geometry = new THREE.BufferGeometry().setIndex(new THREE.BufferAttribute(indices, 1));
geometry.setAttribute("position", new THREE.BufferAttribute(positions, 3));
const balls = new THREE.InstancedMesh(
  geometry,
  new THREE.MeshLambertMaterial({ color: 0x7fb7d9, flatShading: true }),
  9,
);
for (let id = 0; id < balls.count; id++) {
  balls.setMatrixAt(id, new THREE.Matrix4().makeTranslation(((id % 3) - 1) * 2.5, (Math.floor(id / 3) - 1) * 2.5, 0));
}

// The mark is outside the linked root, so that it is never picked itself.
const paint = new THREE.MeshBasicMaterial({
  color: "red",
  polygonOffset: true,
  polygonOffsetFactor: -1,
  polygonOffsetUnits: -4,
});
const mark = new THREE.Mesh(geometry.clone(), paint);
mark.visible = false;
const sun = new THREE.DirectionalLight("white", 2);
sun.position.set(1, 2, 3);
const turntable = new THREE.Group().add(balls, mark);
const world = new THREE.Scene().add(turntable, sun, new THREE.AmbientLight("white", 0.9));

const renderer = new THREE.WebGLRenderer({ canvas, alpha: true, antialias: true });
const camera = new THREE.PerspectiveCamera(40, 1, 0.1, 100).translateZ(13);
new OrbitControls(camera, canvas);
new ResizeObserver(() => {
  renderer.setDrawingBufferSize(canvas.clientWidth, canvas.clientHeight, devicePixelRatio);
  camera.aspect = canvas.clientWidth / canvas.clientHeight;
  camera.updateProjectionMatrix();
}).observe(canvas);
const isStill = matchMedia("(prefers-reduced-motion)").matches;
renderer.setAnimationLoop((time) => {
  if (!isStill) turntable.rotation.y = 0.4 * Math.sin(time / 3000);
  renderer.render(world, camera);
});

const linked = await link(balls);
output.value = "Ready.";

let pressed: PointerEvent | undefined;
canvas.addEventListener("pointerdown", (event) => {
  pressed = event;
});
canvas.addEventListener("click", (event) => {
  const wasDrag = pressed && Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) > 4;
  if (wasDrag) return;
  linked.sync();
  const hit = linked.scene.pick(...toViewport(canvas, event), viewOf(camera, renderer));
  mark.visible = hit !== null;
  output.value = "Nothing there.";
  if (!hit) return;
  const { instanceId = 0 } = linked.source(hit.object);
  output.value = `Triangle ${hit.triangle} of instance ${instanceId}.`;
  mark.geometry.setDrawRange(hit.triangle * 3, 3);
  mark.position.setFromMatrixPosition(balls.getMatrixAt(instanceId, new THREE.Matrix4()));
});
