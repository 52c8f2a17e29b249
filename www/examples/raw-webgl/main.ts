import { init, Scene, toViewport } from "raypick";
import { ball } from "../models.js";
import { createRenderer } from "./renderer.js";

const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const output = document.querySelector("output") as HTMLOutputElement;
const mesh = ball(1500);
const renderer = createRenderer(canvas, mesh);

await init();
const scene = new Scene();
scene.add(mesh);

let picked: number | undefined;
canvas.addEventListener("click", (event) => {
  // The same matrix and viewport that the picture was drawn with.
  const view = { projection: renderer.matrix(), viewport: [0, 0, canvas.width, canvas.height] };
  picked = scene.pick(...toViewport(canvas, event), view)?.triangle;
  output.value = picked === undefined ? "Nothing there." : `Triangle ${picked}.`;
  renderer.draw(picked);
});

new ResizeObserver(() => {
  renderer.draw(picked);
  if (picked === undefined) output.value = "Ready.";
}).observe(canvas);
