// The switches that each set one option of the widget.

import type { Camera, Tool, Widget, WidgetOptions } from "raypick";
import { followChoice, followSwitch, setText } from "./dom.js";
import { formatNumber } from "./format.js";

const ORBIT = "Orbit with the right button or two fingers.";
const HINTS: Record<Tool, string> = {
  triangle: "Click a triangle, or drag to orbit. Drop an STL, OBJ, PLY or glTF file here.",
  face: "Click a flat, a hole or a fillet. A second face gives their angle or gap.",
  surface: "Click a surface to take all of it, up to its sharp edges. Shift adds and Alt removes.",
  object: "Click a part to take all of it. Shift adds and Alt removes.",
  box: `Drag a box. ${ORBIT}`,
  lasso: `Draw round what you want. ${ORBIT}`,
  brush: `Paint over the model. ${ORBIT}`,
  distance: "Click two points. They snap to corners and edges.",
  none: "Clicks are reported, and nothing is selected.",
};

export function connectToolbar(widget: Widget): void {
  followChoice<Tool>("#tools", (tool) => {
    widget.configure({ tool });
    setText("#hint", HINTS[tool]);
  });
  followChoice<WidgetOptions["mode"]>("#modes", (mode) => widget.configure({ mode }));
  followChoice<Camera["projection"]>("#projections", (projection) => {
    widget.camera = { projection };
  });
  followSwitch("#through", (through) => widget.configure({ through }));
  followSwitch("#edges", (edges) => widget.configure({ edges }));
  widget.addEventListener("distance", ({ detail }) => setText("#hint", `Distance: ${formatNumber(detail.distance)}`));
}
