// The edges and the camera.

import type { Camera, Widget } from "raypick";
import { button, chosen, element, followChoice, input } from "./dom.js";

const EDGES = { off: false, faces: "faces", creases: "creases", all: true } as const;
/** The same three-quarter view for either axis. */
const STANCES = {
  y: { up: [0, 1, 0], direction: [0.7, 0.45, 1] },
  z: { up: [0, 0, 1], direction: [0.7, -1, 0.45] },
} as const;
type Up = keyof typeof STANCES;

/** Returns the function that frames a new model: upright if its format says which way is up, and a CAD part with its edges. */
export function connectViewPanel(widget: Widget): (isCad: boolean, up?: Up) => void {
  const drawEdges = () => widget.configure({ edges: EDGES[chosen<keyof typeof EDGES>("#edges")] });

  function stand(): void {
    const { up, direction } = STANCES[chosen<Up>("#up")];
    widget.camera = { up, fov: 25 };
    widget.fit(undefined, { direction });
  }

  element("#edges", HTMLElement).addEventListener("change", drawEdges);
  followChoice<Camera["projection"]>("#projections", (projection) => {
    widget.camera = { projection };
  });
  element("#up", HTMLElement).addEventListener("change", stand);
  button("#fit").addEventListener("click", () => widget.fit());

  return (isCad, up) => {
    input(`#edges [value="${isCad ? "faces" : "off"}"]`).checked = true;
    drawEdges();
    if (up) input(`#up [value="${up}"]`).checked = true;
    stand();
  };
}
