import { init, Widget } from "raypick";

init().then(() => {
  const widget = new Widget(document.body.appendChild(document.createElement("canvas")));
  widget.scene.add({ positions: [-1, -1, 0, 1, -1, 0, 0, 1, 0] });
  widget.addEventListener("pick", ({ detail }) => Object.assign(globalThis, { picked: detail.hit.triangle }));
  globalThis.widget = widget;
});
