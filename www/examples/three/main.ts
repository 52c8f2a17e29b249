import { type Tool, Widget } from "raypick";
import { link, viewOf } from "raypick/three";
import { output } from "../output.js";
import { createWorld } from "./world.js";

const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const tool = document.querySelector("select") as HTMLSelectElement;

const { renderer, camera, balls, render } = createWorld(canvas);
const linked = await link(balls);
const widget = Widget.over(canvas, { scene: linked.scene, view: viewOf(camera, renderer), tool: tool.value as Tool });

renderer.setAnimationLoop((time) => {
  render(time);
  widget.view = viewOf(camera, renderer);
});

tool.addEventListener("change", () => {
  widget.configure({ tool: tool.value as Tool });
  widget.selection = [];
  output.value = tool.value === "distance" ? "Click two points." : "Ready.";
});
widget.addEventListener("pick", ({ detail: { hit } }) => {
  if (!hit) output.value = "Nothing there.";
  else if (tool.value === "distance") output.value = "Now click the second point.";
  else output.value = `Triangle ${hit.triangle} of instance ${linked.source(hit.object).instanceId}.`;
});
widget.addEventListener("select", ({ detail: { selection } }) => {
  if (tool.value !== "triangle") output.value = `${linked.scene.measure(selection).triangles} selected.`;
});
widget.addEventListener("distance", ({ detail: { distance } }) => {
  output.value = `Distance ${Number(distance.toPrecision(5))}.`;
});
output.value = "Ready.";
