// Measuring along the surface. The widget's distance tool finds and draws the path, and the markup lists it.

import type { Widget } from "raypick";
import { formatLength } from "../format.js";
import type { Markup } from "../markup.js";
import { showMessage } from "../message.js";
import type { Model } from "../model/model.js";
import { distance } from "../vectors.js";
import type { Measurement } from "./measurement.js";

export function connectPathTool(widget: Widget, markup: Markup, model: () => Model): void {
  const format = (length: number) => formatLength(length, model());
  widget.configure({ along: "surface", format });

  let drawn: Measurement | undefined;
  widget.addEventListener("distance", ({ detail: { from, to, distance: length } }) => {
    if (length === Infinity)
      return showMessage("No surface leads there. Click a point on the same piece as the first.");
    drawn = {
      title: "Point to point",
      figures: [
        ["Along the surface", format(length)],
        ["Straight", format(distance(from, to))],
      ],
      from,
      to,
      set: [],
      isPath: true,
    };
    markup.change({ measurements: [...markup.measurements, drawn] });
  });
  markup.addEventListener("change", () => {
    if (!drawn || markup.measurements.includes(drawn)) return;
    drawn = undefined;
    widget.dimension("ruler", null);
  });
}
