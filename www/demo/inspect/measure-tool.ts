// The Measure tool: it shows what is under the pointer, and makes a measurement of every two clicks.

import type { ClientPoint, Widget } from "raypick";
import { pointOf } from "../clicks.js";
import { chosen, element, followChoice } from "../dom.js";
import type { Markup } from "../markup.js";
import type { Model } from "../model/model.js";
import { isMeasuringPaths } from "../toolbar.js";
import { areSameFeatures, describeFeature, type Feature, featureAt, type Wanted } from "./feature.js";
import { measureAlone, measureBetween } from "./measurement.js";

const COLORS = { hover: "#ffb02ea0", start: "#ff8a00d0" };
const SELECTION = { usual: "#ff0000b3", faint: "#ff000033" };

export function connectMeasureTool(widget: Widget, markup: Markup, model: () => Model): void {
  const canvas = element("#canvas", HTMLCanvasElement);
  const isOn = () => chosen("#tools") === "measure" && !isMeasuringPaths();
  const under = (point: ClientPoint) => featureAt(widget, point, chosen<Wanted>("#wanted"), model());

  const marked: { hover?: Feature; start?: Feature } = {};
  function mark(role: keyof typeof COLORS, feature: Feature | undefined): void {
    const earlier = marked[role];
    if (feature && earlier ? areSameFeatures(feature, earlier) : feature === earlier) return;
    marked[role] = feature;
    const point = feature?.kind === "point" ? feature : undefined;
    const set = feature?.kind === "point" ? feature.circle?.set : feature?.set;
    widget.highlight(role, set ?? null, COLORS[role]);
    const text = point && describeFeature(point, model());
    widget.dimension(role, point ? { from: point.point, to: point.point, text } : null);
  }

  let pointer: PointerEvent | undefined;
  let isDue = false;
  function hover(event?: PointerEvent): void {
    pointer = event?.pointerType === "touch" || event?.buttons ? undefined : event;
    if (isDue) return;
    isDue = true;
    requestAnimationFrame(() => {
      isDue = false;
      mark("hover", pointer && isOn() ? under(pointer) : undefined);
    });
  }
  canvas.addEventListener("pointermove", (event) => isOn() && hover(event));
  canvas.addEventListener("pointerleave", () => hover());
  widget.addEventListener("camera", () => marked.hover && hover(pointer));

  widget.addEventListener("pick", ({ detail: { source } }) => {
    const feature = isOn() ? under(pointOf(source, canvas)) : undefined;
    if (!feature) return;
    const { start, measurements } = markup;
    if (!start) return markup.change({ start: feature });
    const measurement = areSameFeatures(start, feature)
      ? measureAlone(feature, model())
      : measureBetween(widget.scene, start, feature, model());
    if (measurement) markup.change({ start: undefined, measurements: [...measurements, measurement] });
  });

  // What was last clicked is often measured next, and the selection would cover its marks.
  const fadeSelection = () =>
    widget.configure({ selectionColor: SELECTION[isOn() && markup.click ? "faint" : "usual"] });
  const cancel = () => markup.start && markup.change({ start: undefined });
  addEventListener("keydown", ({ key }) => key === "Escape" && cancel());
  followChoice("#tools", () => {
    cancel();
    hover();
    fadeSelection();
  });
  followChoice("#wanted", () => isMeasuringPaths() && cancel());
  markup.addEventListener("change", () => {
    pointer = undefined;
    mark("hover", undefined);
    mark("start", markup.start);
    fadeSelection();
  });
}
