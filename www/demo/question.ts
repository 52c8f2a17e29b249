// A question that the visitor must answer before going on.

import { element, setText } from "./dom.js";

let earlier: Promise<unknown> = Promise.resolve();

/** Resolves to the answer chosen, or to undefined for Cancel and Escape. Questions take turns. */
export function ask<Answer extends string>(text: string, answers: readonly Answer[]): Promise<Answer | undefined> {
  const asked = earlier.then(async () => {
    const dialog = element("#question", HTMLDialogElement);
    setText("#question-text", text);
    const choice = (value: string) => Object.assign(document.createElement("button"), { value, textContent: value });
    element("form", HTMLElement, dialog).replaceChildren(...["Cancel", ...answers].map(choice));
    dialog.returnValue = "";
    dialog.showModal();
    await new Promise((closed) => dialog.addEventListener("close", closed, { once: true }));
    return answers.find((answer) => answer === dialog.returnValue);
  });
  earlier = asked;
  return asked;
}
