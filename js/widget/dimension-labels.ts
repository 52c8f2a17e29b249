// The figures of dimensions. They are text in the page, so they are sharp at any zoom and have the page's font.

import { report } from "../errors.js";
import type { DimensionRecord } from "../wasm/core.js";
import { coverCanvas, makeCover, middleOf } from "./cover.js";

const LABEL =
  "all:initial;font:inherit;position:absolute;padding:1px 7px;border-radius:1em;font-size:13px;font-weight:600;" +
  "line-height:1.5;font-variant-numeric:tabular-nums;white-space:nowrap;color:#fff;background:#10141f;" +
  "box-shadow:0 0 0 1px #fffe;pointer-events:none;transform:translate(-50%,-50%)";

/** A label keeps this many pixels from the ends of its line. */
const CLEARANCE = 10;

/** Five digits, and all of those before the point. */
const figureOf = (length: number): string =>
  length.toLocaleString("en", {
    useGrouping: false,
    ...(length < 1e5 ? { maximumSignificantDigits: 5 } : { maximumFractionDigits: 0 }),
  });

const within = (value: number, half: number, room: number): number => Math.max(half, Math.min(value, room - half));

export type Format = (length: number) => string;

/** A frame that lies over the canvas, with the labels in it. They exist only while a dimension is on screen. */
export class DimensionLabels {
  format: Format | undefined;
  /** What a page has given in place of lengths, by the core's numbers for the names. */
  readonly texts = new Map<number | undefined, string | undefined>();
  #frame: HTMLElement | undefined;

  get isShown(): boolean {
    return this.#frame !== undefined;
  }

  /** It may run the page's code. */
  textOf({ name, length, is_noise }: DimensionRecord): string {
    const { format } = this;
    try {
      const text = this.texts.get(name) ?? format?.(length);
      if (text !== undefined) return String(text);
    } catch (error) {
      report(error);
    }
    return figureOf(is_noise ? 0 : length);
  }

  /** It goes after `below`, which is the canvas or what covers it. */
  show(canvas: HTMLCanvasElement, below: Element, shown: { text: string; ends: ArrayLike<number> }[]): void {
    const page = canvas.ownerDocument;
    const style = shown.length > 0 && canvas.clientWidth > 0 && page.defaultView?.getComputedStyle(canvas);
    if (!style) {
      this.remove();
      return;
    }
    this.#frame ??= makeCover(page, "span");
    const frame = this.#frame;
    frame.slot = canvas.slot;
    if (below.nextSibling !== frame) below.after(frame);
    while (frame.children.length > shown.length) frame.lastChild?.remove();
    while (frame.children.length < shown.length) frame.appendChild(page.createElement("span")).style.cssText = LABEL;
    const labels = shown.map(({ text, ends }, index) => {
      const label = frame.children[index] as HTMLElement;
      if (label.textContent !== text) label.textContent = text;
      return { label, ends };
    });
    coverCanvas(frame, canvas, style);

    // All are read before any is written, so that the page is laid out once for each step.
    const places = labels.map(({ label, ends }) => {
      const [x0, y0, x1, y1] = Array.from(ends) as [number, number, number, number];
      const [width, height] = [label.offsetWidth / 2, label.offsetHeight / 2];
      const coversEnds = Math.abs(x1 - x0) / 2 < width + CLEARANCE && Math.abs(y1 - y0) / 2 < height + CLEARANCE;
      const x = parseFloat(style.paddingLeft) + (x0 + x1) / 2;
      const y = parseFloat(style.paddingTop) + (coversEnds ? Math.min(y0, y1) - height - CLEARANCE : (y0 + y1) / 2);
      return { left: `${within(x, width, canvas.clientWidth)}px`, top: `${within(y, height, canvas.clientHeight)}px` };
    });
    for (const [index, { label }] of labels.entries()) Object.assign(label.style, places[index]);
    // A box that scrolls or clips the canvas need not do so to the frame.
    const root = canvas.getRootNode() as Document | ShadowRoot;
    const areOver = labels.map(({ label }) => root.elementsFromPoint(...middleOf(label)).includes(canvas));
    for (const [index, { label }] of labels.entries()) label.style.visibility = areOver[index] ? "visible" : "hidden";
  }

  remove(): void {
    this.#frame?.remove();
    this.#frame = undefined;
  }
}
