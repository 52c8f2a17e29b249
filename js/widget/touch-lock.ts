// Keeps the browser from scrolling, or showing its copy menu, when a finger draws on a host's canvas.

const PROPERTIES = ["touch-action", "-webkit-touch-callout"];

/** It sets only what the host has not. Its values are important, which tells them from any that the host sets later. */
export class TouchLock {
  readonly #host: HTMLCanvasElement;
  readonly #replaced = new Map<string, [value: string, priority: string]>();
  /** The style attribute before, and the same as the browser writes it. */
  #before: [attribute: string | null, text: string] = [null, ""];

  constructor(host: HTMLCanvasElement) {
    this.#host = host;
  }

  lock(): void {
    const { style, ownerDocument } = this.#host;
    const computed = ownerDocument.defaultView?.getComputedStyle(this.#host);
    for (const name of PROPERTIES) {
      if (!computed || /^(none)?$/.test(computed.getPropertyValue(name))) continue;
      if (this.#replaced.size === 0) this.#before = [this.#host.getAttribute("style"), style.cssText];
      this.#replaced.set(name, [style.getPropertyValue(name), style.getPropertyPriority(name)]);
      style.setProperty(name, "none", "important");
    }
  }

  unlock(): void {
    if (this.#replaced.size === 0) return;
    const [host, [attribute, text]] = [this.#host, this.#before];
    for (const [name, own] of this.#replaced)
      if (host.style.getPropertyPriority(name)) host.style.setProperty(name, ...own);
    this.#replaced.clear();
    if (host.style.cssText !== text || host.getAttribute("style") === attribute) return;
    if (attribute === null) host.removeAttribute("style");
    else host.setAttribute("style", attribute);
  }
}
