// A widget's options and camera, checked and laid out as src/bindings/arguments.rs and widget.rs read them.

import { pushPlanes } from "../arguments.js";
import type { Fields } from "../check.js";
import * as check from "../check.js";
import { parseColor } from "../colors.js";
import { vectorAt } from "../results.js";
import type { Camera, WidgetOptions } from "../types.js";

export const MODES = ["replace", "add", "remove"] as const;
const TOOLS = ["triangle", "surface", "object", "box", "lasso", "brush", "distance", "none"];
const PROJECTIONS = ["perspective", "orthographic"] as const;

type Encode = (value: unknown, name: string) => readonly number[];
const oneOf =
  (choices: readonly unknown[]): Encode =>
  (value, name) => [check.choice(value, name, choices)];
const flag: Encode = (value, name) => [Number(check.flag(value, name))];
const length: Encode = (value, name) => [check.length(check.finite(value, name), name)];
const planes: Encode = (value) => {
  const numbers: number[] = [];
  pushPlanes(numbers, value);
  return numbers;
};

/** In the order that the core reads them, each with its default. */
const OPTIONS: { readonly [Name in keyof WidgetOptions]: readonly [Encode, WidgetOptions[Name]] } = {
  tool: [oneOf(TOOLS), "triangle"],
  mode: [oneOf(MODES), "replace"],
  controls: [oneOf([false, true, "cooperative"]), true],
  through: [flag, false],
  edges: [flag, false],
  angle: [length, 20],
  brushRadius: [length, 16],
  touchRadius: [length, 10],
  background: [parseColor, "transparent"],
  selectionColor: [parseColor, "rgba(255, 0, 0, 0.7)"],
  hoverColor: [parseColor, "rgba(255, 205, 195, 0.55)"],
  markerColor: [parseColor, "#7a0000"],
  clip: [planes, []],
};

/** The numbers of each option. */
export type EncodedOptions = readonly (readonly number[])[];

export const encodeOptions = (change: Fields, current?: EncodedOptions): EncodedOptions =>
  Object.entries(OPTIONS).map(([name, [encode, usual]], place) => {
    const value = change[name];
    return value === undefined ? (current?.[place] ?? encode(usual, name)) : encode(value, name);
  });

export const readCamera = (numbers: Float64Array): Camera => ({
  position: vectorAt(numbers, 0),
  target: vectorAt(numbers, 3),
  up: vectorAt(numbers, 6),
  projection: PROJECTIONS[numbers[9] as 0 | 1],
  fov: numbers[10] as number,
});

export function encodeCamera(change: Fields, current: Camera): number[] {
  const { position = current.position, target = current.target, up = current.up } = change;
  const { projection = current.projection, fov = current.fov } = change;
  const numbers: number[] = [];
  check.numbers(numbers, position, "camera.position", 3);
  check.numbers(numbers, target, "camera.target", 3);
  check.numbers(numbers, up, "camera.up", 3);
  numbers.push(check.choice(projection, "camera.projection", PROJECTIONS), check.finite(fov, "camera.fov"));
  return numbers;
}
