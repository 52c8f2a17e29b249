// Turns what the core has queued into the details of events, and into words for a screen reader.

import { readHit, vectorAt } from "../block.js";
import { readPath } from "../jobs.js";
import { readSet } from "../results.js";
import type { Store } from "../store.js";
import type { TriangleSet, WidgetEvents } from "../types.js";
import type { EventRecord } from "../wasm/core.js";
import { readCamera } from "./options.js";

export type Queued = {
  [Type in keyof WidgetEvents]: { type: Type; detail: WidgetEvents[Type]["detail"] };
}[keyof WidgetEvents];

const hitIn = (numbers: Float64Array | undefined) => (numbers?.length ? readHit(numbers) : null);

/** One of `inputs` has caused a pick. */
export function readEvent(
  { pick, time, hover, select, distance, path, camera }: EventRecord,
  inputs: readonly Event[],
): Queued {
  if (pick) {
    const source = inputs.filter(({ timeStamp }) => timeStamp === time).at(-1) as Event;
    return { type: "pick", detail: { hit: hitIn(pick), source } };
  }
  if (select) {
    const { selection, gesture, mode } = select;
    return { type: "select", detail: { selection: readSet(selection), gesture: readSet(gesture), mode } };
  }
  if (distance) {
    const [from, to] = [vectorAt(distance, 0), vectorAt(distance, 3)];
    if (path) return { type: "distance", detail: { from, to, distance: path.length, points: readPath(path).points } };
    const length = Math.hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]);
    return { type: "distance", detail: { from, to, distance: length } };
  }
  if (camera) return { type: "camera", detail: { camera: readCamera(camera) } };
  return { type: "hover", detail: { hit: hitIn(hover) } };
}

/** A listener of an earlier event may have removed objects. */
export function detailOf({ type, detail }: Queued, store: Store): Queued["detail"] {
  if (type !== "select") return detail;
  const remaining = (set: TriangleSet) => set.filter(({ object }) => store.has(object));
  return { ...detail, selection: remaining(detail.selection), gesture: remaining(detail.gesture) };
}

/** Empty for events that are not worth saying. */
export function describeEvent({ type, detail }: Queued, store: Store): string {
  if (type === "distance" && detail.distance === Infinity) return "No surface leads there.";
  if (type === "distance") return `Distance ${Number(detail.distance.toPrecision(4))}.`;
  if (type === "select") {
    return `${detail.selection.reduce((sum, { triangles, edges = [] }) => sum + triangles.length + edges.length, 0)} selected.`;
  }
  if (type !== "pick") return "";
  if (!detail.hit) return "Nothing picked.";
  const { object, triangle } = detail.hit;
  return `Triangle ${triangle} of ${store.nameOf(object) || `object ${object}`}.`;
}
