// The section, the edges and the camera.

import type { Camera, Widget } from "raypick";
import { button, chosen, element, followChoice, followSwitch, input } from "./dom.js";

const EDGES = { off: false, creases: "creases", all: true } as const;
/** The same three-quarter view for either axis. */
const STANCES = {
  y: { up: [0, 1, 0], direction: [0.7, 0.45, 1] },
  z: { up: [0, 0, 1], direction: [0.7, -1, 0.45] },
} as const;
type Up = keyof typeof STANCES;

export const isCut = (): boolean => input("#section").valueAsNumber < 1;

/** Returns the function that frames a new model, uncut, and upright if its format says which way is up. */
export function connectViewPanel(widget: Widget): (up?: Up) => void {
  const [slider, axes] = [input("#section"), element("#section-axis", HTMLSelectElement)];
  let extents: number[][] = [];

  function cut(): void {
    const axis = axes.selectedIndex;
    const [least = 0, most = 0] = extents[axis] ?? [];
    const along = (other: number) => (other === axis ? -1 : 0);
    const offset = least + (most - least) * slider.valueAsNumber;
    widget.configure({ clip: isCut() && Number.isFinite(offset) ? [[along(0), along(1), along(2), offset]] : [] });
  }

  function stand(): void {
    const { up, direction } = STANCES[chosen<Up>("#up")];
    widget.camera = { up, fov: 25 };
    widget.fit(undefined, { direction });
  }

  for (const control of [slider, axes]) control.addEventListener("input", cut);
  followSwitch("#cap", (cap) => widget.configure({ cap }));
  followChoice<keyof typeof EDGES>("#edges", (edges) => widget.configure({ edges: EDGES[edges] }));
  followChoice<Camera["projection"]>("#projections", (projection) => {
    widget.camera = { projection };
  });
  element("#up", HTMLElement).addEventListener("change", stand);
  button("#fit").addEventListener("click", () => widget.fit());

  return (up) => {
    const objects = widget.scene.objects();
    extents = ([0, 1, 2] as const).map((axis) => [
      objects.reduce((least, { bounds }) => Math.min(least, bounds[0][axis]), Infinity),
      objects.reduce((most, { bounds }) => Math.max(most, bounds[1][axis]), -Infinity),
    ]);
    slider.value = slider.max;
    cut();
    if (up) input(`#up [value="${up}"]`).checked = true;
    stand();
  };
}
