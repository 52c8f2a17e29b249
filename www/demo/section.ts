// The slider that cuts the model with a plane.

import type { Widget } from "raypick";
import { element, input } from "./dom.js";

/** Returns the function that takes the cut away. */
export function connectSection(widget: Widget): () => void {
  const [slider, axes] = [input("#section"), element("#section-axis", HTMLSelectElement)];
  const cut = () => {
    const [share, axis] = [slider.valueAsNumber, axes.selectedIndex];
    let [least, most] = [Infinity, -Infinity];
    for (const { bounds } of widget.scene.objects()) {
      least = Math.min(least, bounds[0][axis] as number);
      most = Math.max(most, bounds[1][axis] as number);
    }
    const along = (other: number) => (other === axis ? -1 : 0);
    const offset = least + (most - least) * share;
    widget.configure({ clip: share < 1 && Number.isFinite(offset) ? [[along(0), along(1), along(2), offset]] : [] });
  };
  for (const control of [slider, axes]) control.addEventListener("input", cut);
  return () => {
    slider.value = slider.max;
    cut();
  };
}
