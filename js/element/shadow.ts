// What is inside the element: the canvas, the progress bar, the error and the slot for labels.

import { messageOf } from "../errors.js";
import type { LoadProgress } from "../types.js";

const CSS = `
:host{display:block;height:400px}
:host([hidden]),[hidden]{display:none!important}
div{position:relative;height:100%;overflow:hidden;border-radius:inherit}
canvas{display:block;width:100%;height:100%;outline-offset:-2px}
progress{position:absolute;left:25%;top:50%;width:50%}
p{position:absolute;inset:0;margin:0;padding:1em;align-content:center;text-align:center;overflow:auto;overflow-wrap:anywhere;white-space:pre-line}
slot{display:block;position:absolute;inset:0;pointer-events:none}
::slotted(*){pointer-events:auto}
::slotted([data-position]){position:absolute;width:max-content;translate:-50% -50%;visibility:hidden}`;

/** Where each stage starts and how much of the bar it takes. */
const STAGES = { download: [0, 0.6], parse: [0.6, 0.25], build: [0.85, 0.15] } as const;

/** A constructed sheet needs no 'unsafe-inline', but serves only the document that made it. */
const sheets = new WeakMap<Document, CSSStyleSheet>();

export class Shadow {
  readonly canvas: HTMLCanvasElement;
  readonly #root: ShadowRoot;
  readonly #progress: HTMLProgressElement;
  readonly #error: HTMLElement;

  constructor(host: HTMLElement) {
    const make = <Tag extends keyof HTMLElementTagNameMap>(tag: Tag, attributes: Record<string, string> = {}) => {
      const element = host.ownerDocument.createElement(tag);
      for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
      return element;
    };
    this.canvas = make("canvas", { part: "canvas", width: "600", height: "400" });
    this.#progress = make("progress", { part: "progress", "aria-label": "Loading the model", hidden: "" });
    this.#error = make("p", { part: "error", role: "alert", hidden: "" });
    const frame = make("div");
    frame.append(this.canvas, this.#progress, this.#error, make("slot"));
    this.#root = host.attachShadow({ mode: "open", delegatesFocus: true });
    this.#root.append(frame);
  }

  adoptStyle(): void {
    const document = this.#root.ownerDocument;
    let sheet = sheets.get(document);
    if (!sheet && document.defaultView) {
      sheet = new document.defaultView.CSSStyleSheet();
      sheet.replaceSync(CSS);
      sheets.set(document, sheet);
    }
    if (sheet) this.#root.adoptedStyleSheets = [sheet];
  }

  describe(alt: string): void {
    this.canvas.setAttribute("aria-label", alt || "3D model");
  }

  /** Without `progress`, the bar only shows that something is going on. */
  showProgress(progress?: LoadProgress): void {
    this.#progress.hidden = false;
    if (progress) {
      const [start, share] = STAGES[progress.stage];
      this.#progress.value = start + share * progress.fraction;
    } else this.#progress.removeAttribute("value");
  }

  showNothing(): void {
    this.#progress.hidden = this.#error.hidden = true;
    this.#error.textContent = "";
    // Chromium paints a canvas whose context was given up as a broken image. Unlike hiding it, this keeps the focus.
    this.canvas.style.opacity = "0";
  }

  showModel(): void {
    this.#progress.hidden = true;
    this.canvas.style.opacity = "";
  }

  showError(error: unknown, alt: string): void {
    this.showNothing();
    this.#error.hidden = false;
    this.#error.textContent = `${alt}\nThe model could not be shown: ${messageOf(error)}`.trim();
  }
}
