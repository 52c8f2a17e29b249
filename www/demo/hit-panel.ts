// The fields of the last click's hit.

import type { Hit, Scene } from "raypick";
import { element, showFields } from "./dom.js";
import { formatDecimals, formatPoint } from "./format.js";
import { className } from "./label/colorings.js";
import type { Markup } from "./markup.js";
import type { Model } from "./model/model.js";
import { propertyName } from "./model/properties.js";

export const HEADINGS = { triangles: "Triangle", lines: "Segment", points: "Point" } as const;

export function connectHitPanel(scene: Scene, markup: Markup, model: () => Model): void {
  markup.addEventListener("change", () => {
    const { click } = markup;
    const fields = click && {
      ...(click.hit ? describe(click.hit, scene, model()) : { [HEADINGS[model().primitive]]: "none" }),
      "Pick time": `${formatDecimals(Number(click.time.toPrecision(2)), 6)} ms`,
    };
    showFields(element("#hit", HTMLElement), Object.entries(fields ?? {}));
  });
}

const formatVector = (values: readonly number[]) => values.map((value) => formatDecimals(value, 4)).join(", ");

function describe(hit: Hit, scene: Scene, model: Model): Record<string, string | undefined> {
  const info = scene.object(hit.object);
  const { name, material, primitive } = info;
  const place = model.objects.indexOf(hit.object);
  const object = { Object: name ? `${place}, ${name}` : String(place), Material: material?.name };
  if (hit.cap) return { Triangle: "none, the section's cut", ...object, Point: formatPoint(hit.cap.point, model) };
  const [number, position] = [String(hit.triangle), formatPoint(hit.point, model)];
  if (primitive === "lines")
    return { Segment: number, ...object, Vertices: hit.vertices.slice(0, 2).join(", "), Point: position };
  if (primitive === "points") {
    const [kind, intensity] = (["class", "intensity"] as const).map((kind) => {
      const property = propertyName(info, kind);
      return property ? scene.property(hit.object, property).values[hit.triangle] : undefined;
    });
    return {
      Point: number,
      ...object,
      Position: position,
      Class: kind === undefined ? undefined : className(kind),
      Intensity: intensity === undefined ? undefined : formatDecimals(intensity, 4),
    };
  }
  return {
    Triangle: number,
    ...object,
    Polygon: String(hit.polygon),
    Vertices: hit.vertices.join(", "),
    Weights: formatVector(hit.barycentric),
    Point: position,
    Normal: `${formatVector(hit.normal)} (${hit.frontFacing ? "front" : "back"})`,
    UV: hit.uv && formatVector(hit.uv),
  };
}
