// The colours of a point cloud, with their legend, and the size of points and lines.

import type { Scene } from "raypick";
import { chosen, element, input, setText, withText } from "../dom.js";
import { formatDecimals } from "../format.js";
import { showFailure } from "../message.js";
import type { Model } from "../model/model.js";
import { propertyName } from "../model/properties.js";
import { byClass, byRamp, type Coloring, GREYS, HEIGHTS, heightsOf, type Legend } from "./colorings.js";

type Choice = "file" | "height" | "intensity" | "class";

/** Returns the function that sets up a new model. */
export function connectPointsPanel(scene: Scene, model: () => Model): () => void {
  const clouds = () => model().infos.filter(({ primitive }) => primitive === "points");
  const has = (kind: "intensity" | "class") => clouds().every((cloud) => propertyName(cloud, kind));

  function coloringBy(choice: Choice): Coloring | undefined {
    if (choice === "file") return undefined;
    if (choice === "height") {
      return byRamp(
        clouds().map(({ id }) => heightsOf(scene, id, "xyz".indexOf(chosen("#up")))),
        HEIGHTS,
      );
    }
    const columns = clouds().map((cloud) => scene.property(cloud.id, propertyName(cloud, choice) as string).values);
    return choice === "class" ? byClass(columns) : byRamp(columns, GREYS);
  }

  function recolor(): void {
    try {
      const coloring = coloringBy(chosen<Choice>("#colorings"));
      for (const [place, { id }] of clouds().entries())
        scene.update(id, { triangleColors: coloring?.colors[place] ?? null });
      element("#legend", HTMLElement).replaceChildren(...(coloring ? partsOf(coloring.legend) : []));
    } catch (error) {
      showFailure("Could not colour the points", error);
    }
  }

  function resize(): void {
    if (model().primitive === "triangles") return;
    for (const id of model().objects) scene.update(id, { size: input("#point-size").valueAsNumber });
  }

  element("#colorings", HTMLElement).addEventListener("change", recolor);
  element("#up", HTMLElement).addEventListener("input", () => chosen("#colorings") === "height" && recolor());
  input("#point-size").addEventListener("input", resize);

  return () => {
    const option = (choice: Choice) => input(`#colorings [value="${choice}"]`);
    const isCloud = clouds().length > 0;
    element("#coloring-options", HTMLElement).hidden = !isCloud;
    setText("#size-caption", isCloud ? "Size" : "Width");
    for (const kind of ["intensity", "class"] as const) option(kind).disabled = !has(kind);
    // A glTF's points may have a material's colour.
    const hasColors = clouds().some(({ id, material }) => material || scene.colors(id));
    option(isCloud && !hasColors ? "height" : "file").checked = true;
    recolor();
    resize();
  };
}

function partsOf(legend: Legend): HTMLElement[] {
  const swatch = (background: string) => {
    const patch = document.createElement("i");
    patch.style.background = background;
    return patch;
  };
  if ("classes" in legend) {
    return legend.classes.map(({ name, color }) => {
      const entry = withText("span", name);
      entry.prepend(swatch(color));
      return entry;
    });
  }
  const [low, high] = legend.range;
  const decimals = high > low ? Math.max(0, Math.min(2 - Math.floor(Math.log10(high - low)), 12)) : 3;
  const end = (value: number) => withText("span", formatDecimals(value, decimals));
  return [end(low), swatch(`linear-gradient(to right, ${legend.ramp})`), end(high)];
}
