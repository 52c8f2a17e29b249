// The size of the selection, and the buttons that act on it.

import type { Widget } from "raypick";
import { button, input, setText } from "./dom.js";
import { download } from "./files.js";
import { formatCount, formatNumber } from "./format.js";
import type { Markup } from "./markup.js";
import { showMessage } from "./message.js";
import type { Model } from "./model.js";
import { fitsBinary, writeBinaryStl, writeTextStl } from "./stl.js";
import { isCut } from "./view-panel.js";

export function connectSelectionPanel(widget: Widget, markup: Markup, model: () => Model): void {
  let size = "";
  function summarise(): void {
    setText("#selection-summary", size && isCut() ? `${size}, counting what is cut off them` : size);
  }
  input("#section").addEventListener("input", summarise);
  markup.addEventListener("change", () => {
    const { triangles, area } = widget.scene.measure(markup.selection);
    size = triangles ? `${formatCount(triangles, "triangle")}, area ${formatNumber(area)}` : "";
    summarise();
    for (const action of ["#clear", "#zoom", "#save-stl"]) button(action).disabled = triangles === 0;
    button("#undo").disabled = !markup.canUndo;
  });

  button("#clear").addEventListener("click", () => markup.change({ selection: [] }));
  button("#zoom").addEventListener("click", () => widget.fit(markup.selection));
  button("#save-stl").addEventListener("click", () => {
    const corners = widget.scene.corners(markup.selection);
    const isBinary = fitsBinary(corners, model().size);
    download(`${model().name}.selection.stl`, isBinary ? writeBinaryStl(corners) : writeTextStl(corners));
    if (!isBinary) showMessage("Saved as a text STL, in place: a binary one has too few digits for these coordinates.");
  });
  button("#undo").addEventListener("click", () => markup.undo());
  addEventListener("keydown", ({ key, ctrlKey, metaKey, target }) => {
    const isTyping = target instanceof HTMLInputElement && target.type === "text";
    if (key === "z" && (ctrlKey || metaKey) && !isTyping) markup.undo();
  });
}
