// Undo and Redo, by button and by keys: of the markup, and in the job of labelling, of the labels.

import { button, followChoice, isTyping } from "./dom.js";
import { currentJob } from "./jobs.js";
import type { Labelling } from "./label/labelling.js";
import type { Markup } from "./markup.js";
import { isLabelling } from "./toolbar.js";

export function connectUndo(markup: Markup, labelling: Labelling): void {
  const [undo, redo] = [button("#undo"), button("#redo")];
  // What was measured in between goes first, while that tool is in use.
  const isOfLabels = () => isLabelling() || (currentJob() === "label" && !markup.canUndo);
  function show(): void {
    undo.disabled = !(isOfLabels() ? labelling.can("undo") : markup.canUndo);
    redo.disabled = !(isOfLabels() && labelling.can("redo"));
    redo.hidden = currentJob() !== "label";
  }
  // Groups and a selection would lie over the labels, and an undo there must not reach them unseen.
  followChoice("#jobs", (job) => markup.setAside(job === "label"));
  for (const source of [markup, labelling]) source.addEventListener("change", show);
  for (const choice of ["#jobs", "#tools"]) followChoice(choice, show);

  undo.addEventListener("click", () => (isOfLabels() ? labelling.step("undo") : markup.undo()));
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
