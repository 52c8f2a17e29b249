// Undo and Redo, by button and by keys: of the labels while the tools give them, and otherwise of the markup.

import { button, followChoice, isTyping } from "./dom.js";
import type { Labelling } from "./label/labelling.js";
import type { Markup } from "./markup.js";
import { isLabelling } from "./toolbar.js";

export function connectUndo(markup: Markup, labelling: Labelling): void {
  const [undo, redo] = [button("#undo"), button("#redo")];
  function show(): void {
    undo.disabled = !(isLabelling() ? labelling.can("undo") : markup.canUndo);
    redo.disabled = !(isLabelling() && labelling.can("redo"));
    redo.hidden = !isLabelling();
  }
  for (const source of [markup, labelling]) source.addEventListener("change", show);
  for (const choice of ["#jobs", "#tools"]) followChoice(choice, show);

  undo.addEventListener("click", () => (isLabelling() ? labelling.step("undo") : markup.undo()));
  redo.addEventListener("click", () => labelling.step("redo"));
  addEventListener("keydown", (event) => {
    const key = event.key?.toLowerCase();
    const isRedo = (key === "z" && event.shiftKey) || (key === "y" && event.ctrlKey);
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !(isRedo || key === "z") || isTyping(event)) return;
    // The browser would undo the last name that was typed.
    event.preventDefault();
    (isRedo ? redo : undo).click();
  });
}
