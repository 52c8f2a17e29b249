// The lines over the model that say what went wrong, in words for a visitor and not for a programmer.

import { RaypickError } from "raypick";
import { element, withText } from "./dom.js";

const ADVICE_ON_FILES = /: pass it in the `files` option, or .*/;
const OWN_FILES = /option of init\(\)|^could not read \S+\.(wasm|js):/;
/** The model of the other unit is the one that is about to go. */
const ADVICE_ON_UNITS = /the same `unit` option/;
const MOST_LINES = 4;

/** Adds a line, since opening files can have several things to tell. */
export function showMessage(text: string): void {
  const message = element("#message", HTMLElement);
  for (const line of [...message.children]) if (line.textContent === text) line.remove();
  message.append(withText("p", text));
  while (message.childElementCount > MOST_LINES) message.firstElementChild?.remove();
}

export const clearMessages = (): void => element("#message", HTMLElement).replaceChildren();

export function showWarnings(file: string, warnings: readonly string[]): void {
  const [first, ...rest] = warnings.filter((warning) => !ADVICE_ON_UNITS.test(warning));
  if (!first) return;
  const more = rest.length > 0 ? ` (and ${rest.length} more)` : "";
  const advice = ADVICE_ON_FILES.test(first) ? ". Choose the model together with its other files." : "";
  showMessage(`${file}: ${first.replace(ADVICE_ON_FILES, "")}${more}${advice}`);
}

export function showFailure(what: string, error: unknown): void {
  showMessage(`${what}: ${wordsFor(error)}`);
}

function wordsFor(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const code = error instanceof RaypickError ? error.code : undefined;
  if (code === "no-webgl2") return "this browser has no WebGL2, or has it turned off.";
  if (OWN_FILES.test(error.message)) return "a part of this page did not arrive. Check the connection, and try again.";
  return error.message.replace(ADVICE_ON_FILES, ". Choose the .gltf together with its .bin.");
}
