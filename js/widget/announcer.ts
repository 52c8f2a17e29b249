// Tells screen readers what the keyboard picked.

const HIDDEN =
  "position:absolute;width:1px;height:1px;margin:-1px;overflow:hidden;clip-path:inset(50%);white-space:nowrap";

/** A live region beside the canvas. It exists only while the keyboard is in use, to leave other pages' DOM alone. */
export class Announcer {
  #region: HTMLElement | undefined;

  /** A live region is heard only if it was there before its text. */
  open(canvas: HTMLCanvasElement): void {
    if (this.#region) return;
    this.#region = canvas.ownerDocument.createElement("span");
    this.#region.setAttribute("role", "status");
    this.#region.setAttribute("aria-live", "polite");
    this.#region.style.cssText = HIDDEN;
    canvas.after(this.#region);
  }

  say(text: string): void {
    // The same text twice is no change, and would go unsaid.
    if (this.#region) this.#region.textContent = this.#region.textContent === text ? `${text}\u00a0` : text;
  }

  close(): void {
    this.#region?.remove();
    this.#region = undefined;
  }
}
