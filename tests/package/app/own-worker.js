import { init, Scene } from "raypick";
import { readInWorker, tryReaders } from "./witness.js";

async function pick() {
  await init();
  await tryReaders(new Scene());
  const scene = new Scene();
  await scene.load(new URL("/model.stl", location.href));
  return { triangle: scene.raycast({ origin: [-0.5, 0.5, 5], direction: [0, 0, -1] }).triangle, readInWorker };
}

pick().then(postMessage, (error) => postMessage(String(error)));
