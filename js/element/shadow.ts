// What is inside the element: the canvas, the progress bar, the error and the slot for labels.

import { messageOf, type RaypickError } from "../errors.js";
import type { LoadProgress } from "../types.js";

const CSS = `
:host{display:grid;grid-template:minmax(0,1fr)/minmax(0,1fr);height:400px;min-width:0;min-height:0}
:host([hidden]),[hidden]{display:none!important}
div{position:relative;height:100%;overflow:hidden;border-radius:inherit}
canvas{display:block;width:100%;height:100%;outline-offset:-2px}
progress{position:absolute;left:25%;top:50%;width:50%}
p{position:absolute;inset:0;margin:0;padding:1em;align-content:center;text-align:center;overflow:auto;overflow-wrap:anywhere;white-space:pre-line}
slot{display:block;position:absolute;inset:0;pointer-events:none}
::slotted(*){pointer-events:auto;width:fit-content}
::slotted([data-position]),::slotted([data-surface]){position:absolute;box-sizing:border-box;margin:0;width:max-content;overflow-wrap:anywhere;max-width:max(min(2*var(--ray-pick-x,50%),200% - 2*var(--ray-pick-x,50%)),min(6em,100%));translate:-50% -50%;visibility:hidden}`;

/** Where each stage starts and how much of the bar it takes. */
const STAGES = { download: [0, 0.6], parse: [0.6, 0.25], build: [0.85, 0.15] } as const;

/** For failures that a visitor can do little about. The advice for programmers goes to the console. */
const PLAIN_WORDS: Readonly<Record<string, string>> = {
  "no-webgl2": "This browser cannot show 3D models. It may be too old, or have 3D graphics turned off.",
  "gpu-failed": "This device's graphics could not draw the model.",
  internal: "The model could not be shown, because of a fault in the viewer.",
};

/** A constructed sheet needs no 'unsafe-inline', but serves only the document that made it. */
const sheets = new WeakMap<Document, CSSStyleSheet>();

export class Shadow {
  readonly canvas: HTMLCanvasElement;
  readonly #root: ShadowRoot;
  readonly #frame: HTMLElement;
  #background = "";
  #showsModel = false;
  readonly #progress: HTMLProgressElement;
  readonly #error: HTMLElement;

  constructor(host: HTMLElement) {
    const make = <Tag extends keyof HTMLElementTagNameMap>(tag: Tag, attributes: Record<string, string> = {}) => {
      const element = host.ownerDocument.createElement(tag);
      for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
      return element;
    };
    // With a `tabindex` of its own, it keeps the focus from one widget to the next.
    this.canvas = make("canvas", { part: "canvas", tabindex: "0", width: "600", height: "400" });
    this.#progress = make("progress", { part: "progress", "aria-label": "Loading the model", hidden: "" });
    this.#error = make("p", { part: "error", role: "alert", hidden: "" });
    this.#frame = make("div");
    this.#frame.append(this.canvas, this.#progress, this.#error, make("slot"));
    this.#root = host.attachShadow({ mode: "open", delegatesFocus: true });
    this.#root.append(this.#frame);
    this.showNothing();
  }

  adoptStyle(): void {
    const document = this.#root.ownerDocument;
    let sheet = sheets.get(document);
    if (!sheet && document.defaultView) {
      sheet = new document.defaultView.CSSStyleSheet();
      // The jsdom of a user's tests has no `replaceSync`, and nothing to show.
      sheet.replaceSync?.(CSS);
      sheets.set(document, sheet);
    }
    if (sheet) this.#root.adoptedStyleSheets = [sheet];
  }

  describe(alt: string): void {
    this.canvas.setAttribute("aria-label", alt || "3D model");
  }

  setBackground(color: string): void {
    this.#background = color;
    // Once the canvas shows, it has the colour itself. What is no colour is not taken.
    this.#frame.style.backgroundColor = "";
    if (!this.#showsModel) this.#frame.style.backgroundColor = color;
  }

  /** Without `progress`, or a download's length, the bar only shows that something is going on. */
  showProgress(progress?: LoadProgress): void {
    this.#progress.hidden = false;
    if (progress && (progress.stage !== "download" || progress.fraction > 0)) {
      const [start, share] = STAGES[progress.stage];
      this.#progress.value = start + share * progress.fraction;
    } else this.#progress.removeAttribute("value");
  }

  showNothing(): void {
    this.#progress.hidden = this.#error.hidden = true;
    this.#error.textContent = "";
    this.#showCanvas(false);
  }

  showModel(): void {
    this.#progress.hidden = true;
    this.#showCanvas(true);
  }

  #showCanvas(isShown: boolean): void {
    this.#showsModel = isShown;
    // Chromium paints a canvas whose context was given up as a broken image. Unlike hiding it, this keeps the focus.
    this.canvas.style.opacity = isShown ? "" : "0";
    this.setBackground(this.#background);
  }

  showError(error: unknown, alt: string): void {
    this.showNothing();
    if ((error as RaypickError).code in PLAIN_WORDS) console.error(`raypick: ${messageOf(error)}`);
    this.showFailure(error, alt);
  }

  /** Puts a message over whatever is shown, or takes it away. */
  showFailure(error: unknown, alt: string): void {
    const words =
      error && (PLAIN_WORDS[(error as RaypickError).code] ?? `The model could not be shown: ${messageOf(error)}`);
    const text = words ? `${alt}\n${words}`.trim() : "";
    if (this.#error.textContent === text) return;
    this.#error.textContent = text;
    this.#error.hidden = !text;
  }
}
