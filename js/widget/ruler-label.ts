// The distance tool's figure. It is text in the page, so it is sharp at any zoom and has the page's font.

import type { RulerRecord } from "../wasm/core.js";

const FRAME = "all:initial;font:inherit;position:absolute;display:block;pointer-events:none;border:solid transparent";
const LABEL =
  "all:initial;font:inherit;position:absolute;padding:1px 7px;border-radius:1em;font-size:13px;font-weight:600;" +
  "line-height:1.5;font-variant-numeric:tabular-nums;white-space:nowrap;color:#fff;background:#10141f;" +
  "box-shadow:0 0 0 1px #fffe;pointer-events:none;transform:translate(-50%,-50%)";
/** With these of the canvas's, the frame has the same shape on screen. */
const COPIED =
  "box-sizing width height padding border-width transform transform-origin translate rotate scale zoom z-index";
/** The label keeps this many pixels from the ends of its ruler. */
const CLEARANCE = 10;

/** Five digits, and all of those before the point. */
const figureOf = (length: number): string => String(length < 1e5 ? Number(length.toPrecision(5)) : Math.round(length));

const within = (value: number, half: number, room: number): number => Math.max(half, Math.min(value, room - half));

function middleOf(element: Element): [x: number, y: number] {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/** A frame that lies over the canvas, with the label in it. They exist only while there is a ruler. */
export class RulerLabel {
  #frame: HTMLElement | undefined;

  get isShown(): boolean {
    return this.#frame !== undefined;
  }

  show(canvas: HTMLCanvasElement, { length, ends }: RulerRecord): void {
    const page = canvas.ownerDocument;
    const style = canvas.clientWidth > 0 && page.defaultView?.getComputedStyle(canvas);
    if (!style) {
      this.remove();
      return;
    }
    const frame = this.#frame ?? this.#create(page);
    const label = frame.firstChild as HTMLElement;
    frame.slot = canvas.slot;
    if (canvas.nextSibling !== frame) canvas.after(frame);
    for (const name of COPIED.split(" ")) frame.style.setProperty(name, style.getPropertyValue(name));
    frame.style.position = style.position === "fixed" ? "fixed" : "absolute";
    label.textContent = figureOf(length);
    align(frame, canvas);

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
    const [frame, label] = [page.createElement("span"), page.createElement("span")];
    [frame.style.cssText, label.style.cssText] = [FRAME, LABEL];
    frame.append(label);
    this.#frame = frame;
    return frame;
  }
}

/** Moves the frame by its margins, so that it goes along with the page's flow. Trying them shows what its ancestors' transforms do. */
function align(frame: HTMLElement, canvas: HTMLCanvasElement): void {
  const missBy = (left?: number, top?: number): [x: number, y: number] => {
    if (left !== undefined) frame.style.margin = `${top}px ${-left}px ${-(top as number)}px ${left}px`;
    const [[x, y], [wantedX, wantedY]] = [middleOf(frame), middleOf(canvas)];
    return [wantedX - x, wantedY - y];
  };
  if (Math.hypot(...missBy()) < 0.5) return;
  const step = -100;
  const [[x, y], across, down] = [missBy(0, 0), missBy(step, 0), missBy(0, step)];
  const [a, b, c, d] = [x - across[0], y - across[1], x - down[0], y - down[1]];
  const scale = step / (a * d - b * c);
  missBy((d * x - c * y) * scale, (a * y - b * x) * scale);
}
