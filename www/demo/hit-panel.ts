// The fields of the last hit, and how long the pick took.

import type { ClientPoint, Hit, Widget } from "raypick";
import { element } from "./dom.js";
import { formatNumber, formatVector } from "./format.js";

const FIELDS = ["Triangle", "Object", "Polygon", "Vertices", "Weights", "Point", "Normal", "Distance", "Pick time"];
/** A page's clock is too coarse for one pick, so the pick is repeated for this many milliseconds. */
const TIMING_SPAN = 2;

export function connectHitPanel(widget: Widget, canvas: HTMLCanvasElement): void {
  widget.addEventListener("pick", ({ detail: { hit, source } }) => {
    const time = timePick(widget, source instanceof MouseEvent ? source : centreOf(canvas));
    showHit({ ...(hit ? describe(hit, widget) : { Triangle: "none" }), "Pick time": time });
  });
}

/** Every field keeps its row, so that the panel below does not jump. */
export function showHit(values: Record<string, string>): void {
  const cell = (tag: string, textContent = "–") => Object.assign(document.createElement(tag), { textContent });
  const cells = FIELDS.flatMap((field) => [cell("dt", field), cell("dd", values[field])]);
  element("#hit", HTMLElement).replaceChildren(...cells);
}

function describe(hit: Hit, { scene }: Widget): Record<string, string> {
  const name = scene.objects().find(({ id }) => id === hit.object)?.name;
  return {
    Triangle: String(hit.triangle),
    Object: name ? `${hit.object}, ${name}` : String(hit.object),
    Polygon: String(hit.polygon),
    Vertices: hit.vertices.join(", "),
    Weights: formatVector(hit.barycentric),
    Point: formatVector(hit.point),
    Normal: `${formatVector(hit.normal.map((part) => Number(part.toFixed(3))))} (${hit.frontFacing ? "front" : "back"})`,
    Distance: formatNumber(hit.distance),
  };
}

function centreOf(canvas: HTMLCanvasElement): ClientPoint {
  const { x, y, width, height } = canvas.getBoundingClientRect();
  return { clientX: x + width / 2, clientY: y + height / 2 };
}

/** The median of a few batches, which a cold start or another process cannot spoil. */
function timePick(widget: Widget, point: ClientPoint): string {
  const batches = Array.from({ length: 5 }, () => {
    const start = performance.now();
    let picks = 0;
    do {
      widget.pick(point);
      picks++;
    } while (performance.now() - start < TIMING_SPAN);
    return (performance.now() - start) / picks;
  });
  return `${Number(batches.sort((a, b) => a - b)[2]?.toPrecision(2))} ms`;
}
