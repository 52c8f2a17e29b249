import { init, Scene } from "raypick";
import "raypick/element";
import "raypick/three";

let readInWorker = 0;
process.on("worker", (worker) => worker.on("message", ({ kind }) => kind === "done" && readInWorker++));

await init();
const scene = new Scene();
scene.remove((await scene.load("model.gltf"))[0]);
await scene.load("model.stl");
const { triangle } = scene.raycast({ origin: [-0.5, 0.5, 5], direction: [0, 0, -1] });
console.log(JSON.stringify({ triangle, readInWorker }));
