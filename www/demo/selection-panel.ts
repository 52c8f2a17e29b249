// The size of the selection, and the buttons that act on it.

import type { Widget } from "raypick";
import { button, setText } from "./dom.js";
import { download } from "./files.js";
import { formatCount, formatExtent } from "./format.js";
import type { Markup } from "./markup.js";
import { showMessage } from "./message.js";
import type { Model } from "./model/model.js";
import type { Section } from "./section.js";
import { fitsBinary, writeBinaryStl, writeTextStl } from "./stl.js";

export function connectSelectionPanel(widget: Widget, markup: Markup, section: Section, model: () => Model): void {
  let size = "";
  function summarise(): void {
    setText("#selection-summary", size && section.isCut ? `${size}, counting what is cut off them` : size);
  }
  section.addEventListener("change", summarise);
  markup.addEventListener("change", () => {
    const { selection, measurements, start } = markup;
    const measure = widget.scene.measure(selection);
    const edges = selection.reduce((sum, entry) => sum + (entry.edges?.length ?? 0), 0);
    const counts = [
      measure.triangles && formatCount(measure.triangles, model().noun),
      edges && formatCount(edges, "edge"),
    ];
    size =
      selection.length > 0
        ? [...counts, model().primitive !== "points" && formatExtent(measure, model())].filter(Boolean).join(", ")
        : "";
    summarise();
    button("#clear").disabled = selection.length + measurements.length === 0 && !start;
    button("#zoom").disabled = selection.length === 0;
    button("#save-stl").disabled = measure.triangles === 0;
  });

  button("#clear").addEventListener("click", () => {
    markup.change({ selection: [], start: undefined, ...(markup.measurements.length > 0 && { measurements: [] }) });
  });
  button("#zoom").addEventListener("click", () => widget.fit(markup.selection));
  button("#save-stl").addEventListener("click", () => {
    const corners = widget.scene.corners(markup.selection);
    const isBinary = fitsBinary(corners, model().size);
    download(`${model().name}.selection.stl`, isBinary ? writeBinaryStl(corners) : writeTextStl(corners));
    if (!isBinary) showMessage("Saved as a text STL, in place: a binary one has too few digits for these coordinates.");
  });
}
