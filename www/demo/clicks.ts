// Takes the widget's picks and selections into the markup.

import type { ClientPoint, Hit, Scene, TriangleSet, Widget } from "raypick";
import { chosen } from "./dom.js";
import { formatCount, formatLength, formatVolume } from "./format.js";
import { describeFeature } from "./inspect/feature.js";
import type { Click, Markup } from "./markup.js";
import type { Model } from "./model/model.js";
import { isLabelling } from "./toolbar.js";

/** A page's clock is too coarse for one pick, so the pick is repeated for this many milliseconds. */
const TIMING_SPAN = 2;

export function connectClicks(widget: Widget, canvas: HTMLCanvasElement, markup: Markup, model: () => Model): void {
  // With a tool that selects, a click's `select` follows its `pick`.
  let click: Click | undefined;
  widget.addEventListener("pick", ({ detail: { hit, source } }) => {
    const tool = chosen("#tools");
    if (tool === "measure") return;
    const latest = { hit, time: timePick(widget, pointOf(source, canvas)) };
    if (tool === "none" || isLabelling()) markup.change({ click: latest });
    else click = latest;
  });
  widget.addEventListener("select", ({ detail: { selection, gesture } }) => {
    const words = click?.hit ? describeTaken(widget.scene, click.hit, gesture, model()) : undefined;
    markup.change({ selection, click: click && { ...click, words } });
    click = undefined;
  });
}

function describeTaken(scene: Scene, hit: Hit, taken: TriangleSet, model: Model): string | undefined {
  const [tool, [entry]] = [chosen("#tools"), taken];
  if (!entry) return undefined;
  if (tool === "segment") return `A part of ${formatCount(entry.triangles.length, "triangle")}`;
  if (tool === "part") return model.isOneNode ? model.tree.leafAt(hit)?.name : nameOfPart(scene, hit, model);
  if (tool === "face") return describeFeature(scene.face(hit), model);
  if (entry.edges) {
    const edge = entry.edges.length === 1 && scene.edge(entry.object, entry.edges[0] as number);
    if (edge) return describeFeature(edge, model);
    return `${formatCount(entry.edges.length, "edge")}, length ${formatLength(scene.measure(taken).length, model)}`;
  }
  if (tool !== "body") return undefined;
  const bodies = model.isCad ? scene.topology(entry.object).bodies : [];
  const body = bodies.find(({ set }) => set[0]?.triangles[0] === entry.triangles[0]);
  return body?.volume ? `Body, volume ${formatVolume(body.volume, model)}` : body ? "Body, not closed" : "Body";
}

/** The part tool takes a node with all of its meshes, whose rows are below its own. */
function nameOfPart(scene: Scene, hit: Hit, { tree }: Model): string | undefined {
  const leaf = tree.leafAt(hit);
  return (!leaf?.piece.runs && scene.object(hit.object).name) || leaf?.name;
}

/** Where a pick was made. The keyboard's is at the centre. */
export function pointOf(source: Event, canvas: HTMLCanvasElement): ClientPoint {
  if (source instanceof MouseEvent) return source;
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
