// What a quote starts from: the whole model's size, area and volume.

import type { Body, Scene } from "raypick";
import { element, showFields } from "../dom.js";
import { formatArea, formatCount, formatFigure, formatVolume } from "../format.js";
import { showFailure } from "../message.js";
import type { Model } from "../model/model.js";

/** Bodies are looked for unasked only in a model of at most so many objects. */
const MOST_OBJECTS = 10;

/** Returns the function that shows a new model's. */
export function connectFacts(scene: Scene, model: () => Model): () => Promise<void> {
  let search: AbortController | undefined;
  return async () => {
    search?.abort();
    search = new AbortController();
    const { signal } = search;
    const { objects, extent, unit, primitive, isCad } = model();
    const fields: [string, string][] = [
      ["Size", [extent.map((length) => formatFigure(length, model())).join(" × "), unit].join(" ").trim()],
      [
        "Area",
        primitive === "triangles" ? formatArea(scene.measure(objects.map((object) => ({ object }))).area, model()) : "",
      ],
    ];
    const show = () => showFields(element("#facts", HTMLElement), fields);
    show();
    if (!isCad || objects.length > MOST_OBJECTS) return;
    try {
      await scene.prepare({ objects, signal });
      if (signal.aborted) return;
      const bodies = objects.flatMap((object) => scene.topology(object).bodies);
      fields.push(["Volume", describeVolume(bodies, model())]);
      show();
    } catch (error) {
      if (!signal.aborted) showFailure("Could not work out the volume", error);
    }
  };
}

function describeVolume(bodies: readonly Body[], model: Model): string {
  const volumes = bodies.flatMap(({ volume }) => volume ?? []);
  if (volumes.length === 0) return "None, since the surface is not closed";
  const [sum, sheets] = [volumes.reduce((sum, volume) => sum + volume), bodies.length - volumes.length];
  const solids = bodies.length > 1 ? ` in ${formatCount(volumes.length, "solid")}` : "";
  return `${formatVolume(sum, model)}${solids}${sheets > 0 ? `, beside ${formatCount(sheets, "open sheet")}` : ""}`;
}
