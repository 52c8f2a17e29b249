// The one line over the model that says what went wrong.

import { element } from "./dom.js";

/** Empty text hides it. */
export function showMessage(text: string): void {
  const message = element("#message", HTMLElement);
  message.textContent = text;
  message.hidden = !text;
}

export function showFailure(what: string, error: unknown): void {
  showMessage(`${what}: ${error instanceof Error ? error.message : error}`);
}
