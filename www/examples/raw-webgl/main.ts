import { init, Scene, type Tool, toViewport, type View, Widget } from "raypick";
import { ball } from "../models.js";
import { output } from "../output.js";
import { createRenderer } from "./renderer.js";

const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const tool = document.querySelector("select") as HTMLSelectElement;

const mesh = ball(1500);
const renderer = createRenderer(canvas, mesh);
/** The same matrix and viewport that the picture is drawn with. */
const view = (): View => ({ projection: renderer.matrix(), viewport: [0, 0, canvas.width, canvas.height] });

await init();
const scene = new Scene();
scene.add(mesh);

// A query alone: the page shows the answer itself.
canvas.addEventListener("click", (event) => {
  if (tool.value !== "none") return;
  const hit = scene.pick(...toViewport(canvas, event), view());
  output.value = hit ? `Triangle ${hit.triangle}.` : "Nothing there.";
  renderer.mark(hit?.triangle);
});

// Tools that raypick paints on top.
const widget = Widget.over(canvas, { scene, view: view(), tool: tool.value as Tool });
widget.addEventListener("select", ({ detail: { selection } }) => {
  output.value = `${scene.measure(selection).triangles} selected.`;
});
tool.addEventListener("change", () => {
  widget.configure({ tool: tool.value as Tool });
  widget.selection = [];
  renderer.mark(undefined);
  output.value = "Ready.";
});

new ResizeObserver(() => {
  renderer.resize();
  widget.view = view();
}).observe(canvas);
output.value = "Ready.";
