// Takes the widget's picks and selections into the markup.

import type { ClientPoint, Widget } from "raypick";
import { chosen } from "./dom.js";
import type { Click, Markup } from "./markup.js";

/** A page's clock is too coarse for one pick, so the pick is repeated for this many milliseconds. */
const TIMING_SPAN = 2;

export function connectClicks(widget: Widget, canvas: HTMLCanvasElement, markup: Markup): void {
  // With a tool that selects, a click's `select` follows its `pick` at once.
  let click: Click | undefined;
  widget.addEventListener("pick", ({ detail: { hit, source } }) => {
    const tool = chosen("#tools");
    if (tool === "distance") return;
    const time = timePick(widget, source instanceof MouseEvent ? source : centreOf(canvas));
    const face = hit && !hit.cap && tool === "face" ? widget.scene.face(hit) : undefined;
    const latest = { hit, time, face, lastFace: markup.click?.face };
    if (tool === "none") markup.change({ click: latest });
    else click = latest;
  });
  widget.addEventListener("select", ({ detail: { selection } }) => {
    markup.change({ selection, click });
    click = undefined;
  });
}

function centreOf(canvas: HTMLCanvasElement): ClientPoint {
  const { x, y, width, height } = canvas.getBoundingClientRect();
  return { clientX: x + width / 2, clientY: y + height / 2 };
}

/** The median of a few batches, which a cold start or another process cannot spoil. */
function timePick(widget: Widget, point: ClientPoint): number {
  const batches = Array.from({ length: 5 }, () => {
    const start = performance.now();
    let picks = 0;
    do {
      widget.pick(point);
      picks++;
    } while (performance.now() - start < TIMING_SPAN);
    return (performance.now() - start) / picks;
  });
  return batches.sort((a, b) => a - b)[2] as number;
}
