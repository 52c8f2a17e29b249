// A colour for each point of a cloud, by its height or by a property, and the legend for them.

import type { Scene } from "raypick";
import { bytesOf, labelColor } from "../palette.js";

export type Legend =
  | { readonly ramp: readonly string[]; readonly range: readonly [number, number] }
  | { readonly classes: readonly { readonly name: string; readonly color: string }[] };

export interface Coloring {
  /** r, g, b for each point of each object. */
  readonly colors: readonly Uint8Array[];
  readonly legend: Legend;
}

/** Viridis, without its darkest end, which depth shading would turn black. */
export const HEIGHTS = ["#46327e", "#365c8d", "#277f8e", "#1fa187", "#4ac16d", "#a0da39", "#fde725"];
export const GREYS = ["#585858", "#ffffff"];

/** ASPRS's classes, in colours that keep away from those of the first labels. */
const CLASSES: Record<number, readonly [name: string, color: string]> = {
  0: ["Never classified", "#8c8c8c"],
  1: ["Unclassified", "#b4b8bd"],
  2: ["Ground", "#8a5a2b"],
  3: ["Low vegetation", "#b5dd7a"],
  4: ["Medium vegetation", "#6fb440"],
  5: ["High vegetation", "#2a6e1f"],
  6: ["Building", "#b5483a"],
  7: ["Low noise", "#e040fb"],
  9: ["Water", "#3fb8e8"],
  10: ["Rail", "#5d4a66"],
  11: ["Road", "#4a4f57"],
  13: ["Guard wire", "#d9cf8a"],
  14: ["Conductor", "#f2e85c"],
  15: ["Tower", "#8e6bf0"],
  16: ["Insulator", "#ee9fc4"],
  17: ["Bridge deck", "#5a7d9a"],
  18: ["High noise", "#9c27b0"],
};

/** A ramp spans all but this share at either end, so that a few stray points do not flatten it. */
const OUTLIERS = 0.01;
const SAMPLES = 50_000;
const RAMP_STEPS = 256;
/** A LAS file has a byte for the class. Other values share one colour. */
const MOST_CLASSES = 256;

/** CloudCompare puts `scalar_` before a name. */
export const className = (value: number): string => `${value} ${CLASSES[value]?.[0] ?? ""}`.trim();

export function heightsOf(scene: Scene, object: number, axis: number): Float64Array {
  const [{ positions }, { transform }] = [scene.geometry(object), scene.object(object)];
  const [a = 0, b = 0, c = 0, d = 0] = [0, 4, 8, 12].map((column) => transform[column + axis]);
  const heights = new Float64Array(positions.length / 3);
  for (let point = 0, at = 0; point < heights.length; point++, at += 3) {
    heights[point] =
      a * (positions[at] as number) + b * (positions[at + 1] as number) + c * (positions[at + 2] as number) + d;
  }
  return heights;
}

function rangeOf(columns: readonly ArrayLike<number>[]): [number, number] {
  const count = columns.reduce((sum, { length }) => sum + length, 0);
  // No whole number, which could keep step with a scanner's rows.
  const step = Math.max(1, count / SAMPLES + Math.SQRT1_2 - 1);
  const samples: number[] = [];
  for (const values of columns) {
    for (let at = 0; at < values.length; at += step) samples.push(values[Math.floor(at)] as number);
  }
  const sorted = Float64Array.from(samples.filter(Number.isFinite)).sort();
  const within = (skipped: number): [number, number] => [sorted[skipped] ?? 0, sorted.at(-1 - skipped) ?? 0];
  const [low, high] = within(Math.floor(sorted.length * OUTLIERS));
  return low < high ? [low, high] : within(0);
}

function lookUp(values: ArrayLike<number>, table: Uint8Array, rowOf: (value: number) => number): Uint8Array {
  const colors = new Uint8Array(values.length * 3);
  for (let point = 0; point < values.length; point++) {
    const row = 3 * rowOf(values[point] as number);
    for (let channel = 0; channel < 3; channel++) colors[3 * point + channel] = table[row + channel] as number;
  }
  return colors;
}

export function byRamp(columns: readonly ArrayLike<number>[], ramp: readonly string[]): Coloring {
  const stops = ramp.map(bytesOf);
  const table = new Uint8Array(RAMP_STEPS * 3).map((_, at) => {
    const place = (Math.floor(at / 3) / (RAMP_STEPS - 1)) * (stops.length - 1);
    const [from = 0, to = 0] = [Math.floor(place), Math.ceil(place)].map((stop) => stops[stop]?.[at % 3]);
    return Math.round(from + (to - from) * (place % 1));
  });
  const [low, high] = rangeOf(columns);
  const rowOf = (value: number) => {
    const share = high > low ? (value - low) / (high - low) : 0.5;
    return Math.round(Math.max(0, Math.min(share, 1)) * (RAMP_STEPS - 1)) || 0;
  };
  return { colors: columns.map((values) => lookUp(values, table, rowOf)), legend: { ramp, range: [low, high] } };
}

export function byClass(columns: readonly ArrayLike<number>[]): Coloring {
  const colorOf = (value: number) => CLASSES[value]?.[1] ?? labelColor(value + 10);
  const isUsed = new Uint8Array(MOST_CLASSES + 1);
  const table = Uint8Array.from([...isUsed.keys()].flatMap((value) => bytesOf(colorOf(value))));
  const rowOf = (value: number) => {
    const row = Number.isInteger(value) && value >= 0 && value < MOST_CLASSES ? value : MOST_CLASSES;
    isUsed[row] = 1;
    return row;
  };
  const colors = columns.map((values) => lookUp(values, table, rowOf));
  const classes = [...isUsed.keys()]
    .filter((value) => isUsed[value])
    .map((value) => ({ name: value === MOST_CLASSES ? "Other" : className(value), color: colorOf(value) }));
  return { colors, legend: { classes } };
}
