// The measurements, drawn on the model and listed with all of their figures.

import type { Widget } from "raypick";
import { chosen, copyOf, element, followChoice, showFields } from "../dom.js";
import type { Markup } from "../markup.js";
import type { Measurement } from "./measurement.js";

const LIT = "#ff8a0070";

export function connectMeasurementsPanel(widget: Widget, markup: Markup): void {
  let shown = markup.measurements;
  /** Paints what one was taken of: by default the last, until another is begun. */
  function light(measurement?: Measurement): void {
    const last = chosen("#tools") === "measure" && !markup.start ? shown.at(-1) : undefined;
    widget.highlight("measured", (measurement ?? last)?.set ?? null, LIT);
  }

  function rowOf(measurement: Measurement): HTMLElement {
    const row = copyOf("#measurement-row");
    element("strong", HTMLElement, row).textContent = measurement.title;
    showFields(element("dl", HTMLElement, row), measurement.figures);
    row.addEventListener("pointerenter", () => light(measurement));
    row.addEventListener("pointerleave", () => light());
    element("button", HTMLElement, row).addEventListener("click", ({ detail: clicks }) => {
      // The second of a double click would fall on the next row.
      if (clicks < 2) markup.change({ measurements: shown.filter((one) => one !== measurement) });
    });
    return row;
  }

  followChoice("#tools", () => light());
  markup.addEventListener("change", () => {
    const { measurements } = markup;
    if (measurements !== shown) {
      for (let place = 0; place < Math.max(measurements.length, shown.length); place++) {
        const one = measurements[place]?.isPath ? undefined : measurements[place];
        widget.dimension(`measurement ${place}`, one ? { from: one.from, to: one.to, text: one.figures[0][1] } : null);
      }
      element("#measurements", HTMLElement).replaceChildren(...measurements.map(rowOf).reverse());
      shown = measurements;
    }
    light();
  });
}
