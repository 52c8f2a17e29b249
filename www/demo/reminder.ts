// A reload closes the visitor's model, and the work that is kept for it would seem to be lost.

import { showMessage } from "./message.js";
import type { Model } from "./model/model.js";

const LAST_MODEL = "raypick last model";

/** For the model that has work kept when this tab leaves the page. */
export function noteModel({ name, file }: Model): void {
  try {
    if (file) sessionStorage.setItem(LAST_MODEL, name);
  } catch {
    // Only the reminder is lost.
  }
}

export function remind(): void {
  try {
    const name = sessionStorage.getItem(LAST_MODEL);
    sessionStorage.removeItem(LAST_MODEL);
    if (name) showMessage(`Open ${name} again, and your work on it comes back.`);
  } catch {
    // Then none was noted.
  }
}
