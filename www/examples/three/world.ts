// A three.js app that knows nothing of raypick.

import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { ball } from "../models.js";

function createBalls(): THREE.InstancedMesh {
  const { positions, indices } = ball(400);
  const geometry = new THREE.BufferGeometry().setIndex(new THREE.BufferAttribute(indices, 1));
  geometry.setAttribute("position", new THREE.BufferAttribute(positions, 3));
  const material = new THREE.MeshLambertMaterial({ color: 0x7fb7d9, flatShading: true });
  const balls = new THREE.InstancedMesh(geometry, material, 9);
  for (let id = 0; id < balls.count; id++) {
    const [column, row] = [(id % 3) - 1, Math.floor(id / 3) - 1];
    balls.setMatrixAt(id, new THREE.Matrix4().makeTranslation(column * 2.5, row * 2.5, 0));
  }
  return balls;
}

export function createWorld(canvas: HTMLCanvasElement) {
  const renderer = new THREE.WebGLRenderer({ canvas, alpha: true, antialias: true });
  const [balls, sun] = [createBalls(), new THREE.DirectionalLight("white", 2)];
  sun.position.set(1, 2, 3);
  const world = new THREE.Scene().add(balls, sun, new THREE.AmbientLight("white", 0.9));

  const camera = new THREE.PerspectiveCamera(40, 1, 0.1, 100).translateZ(13);
  const controls = new OrbitControls(camera, canvas);
  controls.mouseButtons.RIGHT = THREE.MOUSE.ROTATE;
  controls.touches.TWO = THREE.TOUCH.DOLLY_ROTATE;
  controls.listenToKeyEvents(canvas);

  const isStill = matchMedia("(prefers-reduced-motion)").matches;
  function render(time: number): void {
    const [width, height] = [Math.max(canvas.clientWidth, 1), Math.max(canvas.clientHeight, 1)];
    const size = renderer.getSize(new THREE.Vector2());
    if (size.x !== width || size.y !== height || renderer.getPixelRatio() !== devicePixelRatio) {
      renderer.setDrawingBufferSize(width, height, devicePixelRatio);
    }
    camera.aspect = width / height;
    // On a tall canvas, the width must hold the model.
    camera.zoom = Math.min(camera.aspect, 1);
    camera.updateProjectionMatrix();
    if (!isStill) balls.rotation.y = 0.4 * Math.sin(time / 3000);
    renderer.render(world, camera);
  }

  return { renderer, camera, balls, render };
}
