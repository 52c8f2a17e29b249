// The edges and the camera.

import type { Camera, Widget, WidgetOptions } from "raypick";
import { button, choose, chosen, element, followChoice } from "./dom.js";
import { frame } from "./framing.js";
import { currentJob } from "./jobs.js";
import type { Labelling } from "./label/labelling.js";
import type { Model, Up } from "./model/model.js";

const EDGES = { off: false, faces: "faces", creases: "creases", all: true } as const;
/** The same three-quarter view for either axis. */
const STANCES = {
  y: { up: [0, 1, 0], direction: [0.7, 0.45, 1] },
  z: { up: [0, 0, 1], direction: [0.7, -1, 0.45] },
} as const;

/** In CSS pixels. In a lower picture they would lie over the model. */
const LEAST_HEIGHT_FOR_AXES = 220;

/** Returns the function that frames a new model. */
export function connectViewPanel(widget: Widget, labelling: Labelling, model: () => Model): () => void {
  function stand(): void {
    const { up, direction } = STANCES[chosen<Up>("#up")];
    widget.camera = { up, fov: 25 };
    frame(widget, (chosen("#up") === model().up && model().direction) || direction, labelling.shown());
  }

  followChoice<keyof typeof EDGES>("#edges", (edges) => widget.configure({ edges: EDGES[edges] }));
  followChoice<WidgetOptions["orbit"] & string>("#orbits", (orbit) => widget.configure({ orbit }));
  followChoice<Camera["projection"]>("#projections", (projection) => {
    widget.camera = { projection };
  });
  element("#up", HTMLElement).addEventListener("change", stand);
  const canvas = element("#canvas", HTMLCanvasElement);
  new ResizeObserver(() => widget.configure({ axes: canvas.clientHeight >= LEAST_HEIGHT_FOR_AXES })).observe(canvas);
  button("#fit").addEventListener("click", () => frame(widget, undefined, labelling.shown()));

  return () => {
    const { isCad, primitive, up } = model();
    choose("#edges", isCad ? "faces" : "off");
    // A scanner leaves its mesh lying any way round.
    choose("#orbits", currentJob() === "label" && primitive === "triangles" && !isCad ? "free" : "turntable");
    choose("#up", up);
  };
}
