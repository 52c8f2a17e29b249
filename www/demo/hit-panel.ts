// The fields of the last click's hit.

import type { Hit, Scene } from "raypick";
import { element, showFields } from "./dom.js";
import { formatDecimals, formatPoint } from "./format.js";
import type { Markup } from "./markup.js";
import type { Model } from "./model.js";

export function connectHitPanel(scene: Scene, markup: Markup, model: () => Model): void {
  markup.addEventListener("change", () => {
    const { click } = markup;
    const fields = click && {
      ...(click.hit ? describe(click.hit, scene, model()) : { Triangle: "none" }),
      "Pick time": `${formatDecimals(Number(click.time.toPrecision(2)), 6)} ms`,
    };
    showFields(element("#hit", HTMLElement), Object.entries(fields ?? {}));
  });
}

const formatVector = (values: readonly number[]) => values.map((value) => formatDecimals(value, 4)).join(", ");

function describe(hit: Hit, scene: Scene, model: Model): Record<string, string | undefined> {
  const { name, material } = scene.object(hit.object);
  const place = model.objects.indexOf(hit.object);
  const object = { Object: name ? `${place}, ${name}` : String(place), Material: material?.name };
  if (hit.cap) return { Triangle: "none, the section's cut", ...object, Point: formatPoint(hit.cap.point, model) };
  return {
    Triangle: String(hit.triangle),
    ...object,
    Polygon: String(hit.polygon),
    Vertices: hit.vertices.join(", "),
    Weights: formatVector(hit.barycentric),
    Point: formatPoint(hit.point, model),
    Normal: `${formatVector(hit.normal)} (${hit.frontFacing ? "front" : "back"})`,
    UV: hit.uv && formatVector(hit.uv),
  };
}
