// The attributes that configure the element's widget.

import { invalid, messageOf } from "../errors.js";
import type { Vec3, WidgetOptions } from "../types.js";
import { type Internals, internals } from "../widget/internals.js";
import type { Widget } from "../widget/widget.js";

const DEFAULTS: Record<string, string> = {
  tool: "triangle",
  edges: "false",
  axes: "false",
  orbit: "turntable",
  up: "",
  direction: "",
  controls: "cooperative",
  background: "transparent",
};

export const SETTINGS = Object.keys(DEFAULTS);

/** Undefined for any text but so many numbers. */
export function parseNumbers(text: string, count: number): readonly number[] | undefined {
  const numbers = text.match(/[^\s,]+/g)?.map(Number);
  return numbers?.length === count && numbers.every(Number.isFinite) ? numbers : undefined;
}

/** Reads "x y z". */
export const parseVector = (text: string) => parseNumbers(text, 3) as Vec3 | undefined;

/** As in HTML, a value that makes no sense counts as a missing one. */
export function applySetting(widget: Widget, element: Element, name: string): void {
  const usual = DEFAULTS[name] as string;
  const given = element.getAttribute(name)?.trim();
  // As with `hidden`, an attribute that is off by default needs no value.
  const text = given || (given === "" && usual === "false" ? "true" : usual);
  try {
    apply(widget, name, text);
  } catch (error) {
    // The page was given the widget, and may have disposed it.
    if ((error as { code?: string }).code === "disposed") return;
    console.warn(`raypick: ${name}=${JSON.stringify(text)} is ignored: ${messageOf(error)}`);
    if (text !== usual) apply(widget, name, usual);
  }
}

function apply(widget: Widget, name: string, text: string): void {
  if (name === "up" || name === "direction") {
    const vector = parseVector(text);
    if (text && !vector) throw invalid('it must be three numbers, such as "0 0 1"');
    const { present, releaseUp } = internals.get(widget) as Internals;
    if (name === "direction") present(vector);
    else if (vector) widget.camera = { up: vector };
    else releaseUp();
  } else {
    const isFlag = /^(true|false)$/.test(text);
    widget.configure({ [name]: isFlag ? text === "true" : text } as Partial<WidgetOptions>);
  }
}
