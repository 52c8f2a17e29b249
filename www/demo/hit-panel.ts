// The fields of the last click's hit.

import type { Hit, Scene } from "raypick";
import { element } from "./dom.js";
import { formatVector } from "./format.js";
import type { Markup } from "./markup.js";
import type { Model } from "./model.js";

export function connectHitPanel(scene: Scene, markup: Markup, model: () => Model): void {
  const cell = (tag: string, textContent: string) => Object.assign(document.createElement(tag), { textContent });
  markup.addEventListener("change", () => {
    const { click } = markup;
    const fields = click && {
      ...(click.hit ? describe(click.hit, scene, model()) : { Triangle: "none" }),
      "Pick time": `${Number(click.time.toPrecision(2))} ms`,
    };
    const rows = Object.entries(fields ?? {}).flatMap(([name, text]) =>
      text ? [cell("dt", name), cell("dd", text)] : [],
    );
    element("#hit", HTMLElement).replaceChildren(...rows);
  });
}

function describe(hit: Hit, scene: Scene, model: Model): Record<string, string | undefined> {
  const { name, material } = scene.object(hit.object);
  const place = model.objects.indexOf(hit.object);
  const object = { Object: name ? `${place}, ${name}` : String(place), Material: material?.name };
  if (hit.cap) return { Triangle: "none, the section's cut", ...object, Point: formatVector(hit.cap.point) };
  return {
    Triangle: String(hit.triangle),
    ...object,
    Polygon: String(hit.polygon),
    Vertices: hit.vertices.join(", "),
    Weights: formatVector(hit.barycentric),
    Point: formatVector(hit.point),
    Normal: `${formatVector(hit.normal.map((part) => Number(part.toFixed(3))))} (${hit.frontFacing ? "front" : "back"})`,
    UV: hit.uv && formatVector(hit.uv),
  };
}
