import { init, Widget } from "raypick";

await init();
const canvas = document.body.appendChild(document.createElement("canvas"));
const widget = new Widget(canvas, { tool: "none" });
const triangle = widget.scene.add({ positions: [1, 0, -1, 0, 1, -1, 0, 0, -2], color: "blue" });

widget.addEventListener("pick", ({ detail: { hit } }) => {
  widget.scene.update(triangle, { color: hit ? "magenta" : "blue" });
});
