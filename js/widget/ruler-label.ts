// The distance tool's figure. It is text in the page, so it is sharp at any zoom and has the page's font.

import type { RulerRecord } from "../wasm/core.js";
import { coverCanvas, makeCover, middleOf } from "./cover.js";

const LABEL =
  "all:initial;font:inherit;position:absolute;padding:1px 7px;border-radius:1em;font-size:13px;font-weight:600;" +
  "line-height:1.5;font-variant-numeric:tabular-nums;white-space:nowrap;color:#fff;background:#10141f;" +
  "box-shadow:0 0 0 1px #fffe;pointer-events:none;transform:translate(-50%,-50%)";

/** The label keeps this many pixels from the ends of its ruler. */
const CLEARANCE = 10;

/** Five digits, and all of those before the point. */
const figureOf = (length: number): string => String(length < 1e5 ? Number(length.toPrecision(5)) : Math.round(length));

const within = (value: number, half: number, room: number): number => Math.max(half, Math.min(value, room - half));

/** A frame that lies over the canvas, with the label in it. They exist only while there is a ruler. */
export class RulerLabel {
  #frame: HTMLElement | undefined;

  get isShown(): boolean {
    return this.#frame !== undefined;
  }

  /** It goes after `below`, which is the canvas or what covers it. */
  show(canvas: HTMLCanvasElement, below: Element, { length, ends }: RulerRecord): void {
    const page = canvas.ownerDocument;
    const style = canvas.clientWidth > 0 && page.defaultView?.getComputedStyle(canvas);
    if (!style) {
      this.remove();
      return;
    }
    const frame = this.#frame ?? this.#create(page);
    const label = frame.firstChild as HTMLElement;
    frame.slot = canvas.slot;
    if (below.nextSibling !== frame) below.after(frame);
    label.textContent = figureOf(length);
    coverCanvas(frame, canvas, style);

    const [x0, y0, x1, y1] = Array.from(ends) as [number, number, number, number];
    const [width, height] = [label.offsetWidth / 2, label.offsetHeight / 2];
    const coversEnds = Math.abs(x1 - x0) / 2 < width + CLEARANCE && Math.abs(y1 - y0) / 2 < height + CLEARANCE;
    const x = parseFloat(style.paddingLeft) + (x0 + x1) / 2;
    const y = parseFloat(style.paddingTop) + (coversEnds ? Math.min(y0, y1) - height - CLEARANCE : (y0 + y1) / 2);
    label.style.left = `${within(x, width, canvas.clientWidth)}px`;
    label.style.top = `${within(y, height, canvas.clientHeight)}px`;
    // A box that scrolls or clips the canvas need not do so to the frame.
    const under = (canvas.getRootNode() as Document | ShadowRoot).elementsFromPoint(...middleOf(label));
    label.style.visibility = under.includes(canvas) ? "visible" : "hidden";
  }

  remove(): void {
    this.#frame?.remove();
    this.#frame = undefined;
  }

  #create(page: Document): HTMLElement {
    const [frame, label] = [makeCover(page, "span"), page.createElement("span")];
    label.style.cssText = LABEL;
    frame.append(label);
    this.#frame = frame;
    return frame;
  }
}
