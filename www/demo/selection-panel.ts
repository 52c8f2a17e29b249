// The size of the selection, and the buttons that act on it.

import type { Widget } from "raypick";
import { button, setText } from "./dom.js";
import { formatNumber, formatTriangles } from "./format.js";
import type { Markup } from "./markup.js";

export function connectSelectionPanel(widget: Widget, markup: Markup): void {
  markup.addEventListener("change", () => {
    const { triangles, area } = widget.scene.measure(markup.selection);
    setText("#selection-summary", triangles ? `${formatTriangles(triangles)}, area ${formatNumber(area)}` : "empty");
    button("#save-stl").disabled = triangles === 0;
    button("#undo").disabled = !markup.canUndo;
  });
  button("#clear").addEventListener("click", () => markup.change({ selection: [] }));
  button("#fit").addEventListener("click", () => widget.fit(markup.selection.length ? markup.selection : undefined));
  button("#undo").addEventListener("click", () => markup.undo());
  addEventListener("keydown", ({ key, ctrlKey, metaKey, target }) => {
    const isTyping = target instanceof HTMLInputElement && target.type === "text";
    if (key === "z" && (ctrlKey || metaKey) && !isTyping) markup.undo();
  });
}
