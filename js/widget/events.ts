// Turns what the core has queued into the details of events, and into words for a screen reader.

import { block } from "../block.js";
import { readHit, readSet, vectorAt } from "../results.js";
import type { Store } from "../store.js";
import type { TriangleSet, WidgetEvents } from "../types.js";
import type { WidgetCore } from "../wasm/core.js";
import { MODES, readCamera } from "./options.js";

export type Queued = {
  [Type in keyof WidgetEvents]: { type: Type; detail: WidgetEvents[Type]["detail"] };
}[keyof WidgetEvents];

/** Reads everything at once, so that no listener runs while the core is being asked. */
export function takeEvents(core: WidgetCore, source: Event | undefined): Queued[] {
  const values = core.take_events();
  const events: Queued[] = [];
  for (let place = 0; place < values.length; place += 3) {
    const [type, payload, mode] = values.slice(place, place + 3);
    if (type === "pick") events.push({ type, detail: { hit: payload && readHit(payload), source: source as Event } });
    else if (type === "hover") events.push({ type, detail: { hit: payload && readHit(payload) } });
    else if (type === "select") {
      const detail = {
        selection: readSet(core.selection()),
        gesture: readSet(payload),
        mode: MODES[mode as 0 | 1 | 2],
      };
      events.push({ type, detail });
    } else if (type === "distance") {
      const [from, to] = [vectorAt(payload, 0), vectorAt(payload, 3)];
      events.push({
        type,
        detail: { from, to, distance: Math.hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]) },
      });
    } else {
      core.camera();
      events.push({ type: "camera", detail: { camera: readCamera(block()) } });
    }
  }
  return events;
}

/** A listener of an earlier event may have removed objects. */
export function detailOf({ type, detail }: Queued, store: Store): Queued["detail"] {
  if (type !== "select") return detail;
  const remaining = (set: TriangleSet) => set.filter(({ object }) => store.entries.has(object));
  return { ...detail, selection: remaining(detail.selection), gesture: remaining(detail.gesture) };
}

/** Empty for events that are not worth saying. */
export function describeEvent({ type, detail }: Queued, store: Store): string {
  if (type === "distance") return `Distance ${Number(detail.distance.toPrecision(4))}.`;
  if (type === "select") return `${detail.selection.reduce((sum, entry) => sum + entry.triangles.length, 0)} selected.`;
  if (type !== "pick") return "";
  if (!detail.hit) return "Nothing picked.";
  const { object, triangle } = detail.hit;
  return `Triangle ${triangle} of ${store.entries.get(object)?.name || `object ${object}`}.`;
}
