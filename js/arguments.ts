// Checks each kind of argument, and copies it into the record that the core reads.

import type { Fields } from "./check.js";
import * as check from "./check.js";
import { parseColor } from "./colors.js";
import { invalid } from "./errors.js";
import { setEntry } from "./names.js";
import { escapeText } from "./text.js";
import type { Primitive } from "./types.js";
import type {
  AnchorRecord,
  FilterRecord,
  OperandRecord,
  RegionRecord,
  SetRecord,
  Side,
  StateRecord,
  Whole,
} from "./wasm/core.js";

export const SIDES: readonly Side[] = ["both", "front", "back"];
export const PRIMITIVES: readonly Primitive[] = ["triangles", "lines", "points"];
const MAX_PLANES = 6;
/** Every GPU that WebGL2 runs on draws points this large. */
const MAX_SIZE = 64;
/** The count that stands for all of an object's triangles. */
const WHOLE = 2 ** 32 - 1;
/** Far beyond any screen, and small enough that squaring keeps sub-pixel precision. */
const MAX_PIXELS = 1e12;

export function clientPoint(point: unknown): [number, number] {
  const { clientX, clientY } = check.fields(point, "point");
  return [check.finite(clientX, "point.clientX"), check.finite(clientY, "point.clientY")];
}

/** Four numbers each. */
export function planes(clip: unknown = []): number[] {
  const given = check.list(clip, "clip");
  const count = given.length;
  if (count > MAX_PLANES) throw invalid(`clip has ${count} planes; the limit is ${MAX_PLANES}`);
  return Array.from({ length: count }, (_, index) => {
    const plane = check.numbers(given[index], `clip[${index}]`, 4);
    if (!plane.slice(0, 3).some(Boolean)) throw invalid(`clip[${index}] has a zero normal`);
    return plane;
  }).flat();
}

const [BOTH, FRONT, BACK] = SIDES.map((side) => ({ side, clip: [], cap: false, cutouts: false, objects: undefined }));

/** One that says no more than a side is the same object each time, so that a scene can tell that it has it already. */
export function filter({ side = "both", clip, cap, cutouts, objects }: Fields): FilterRecord {
  const plain = side === "both" ? BOTH : side === "front" ? FRONT : side === "back" ? BACK : undefined;
  if (plain && clip === undefined && cap === undefined && cutouts === undefined && objects === undefined) return plain;
  return {
    side: check.choice(side, "side", SIDES),
    clip: planes(clip),
    cap: check.optional(cap, "cap", check.flag) ?? false,
    cutouts: check.optional(cutouts, "cutouts", check.flag) ?? false,
    objects: check.optional(objects, "objects", ids),
  };
}

export function ids(value: unknown, name: string): Uint32Array {
  const given = check.list(value, name);
  const copy = check.allocate(Uint32Array, given.length);
  copyIndices(given, name, copy, 0, copy.length);
  return copy;
}

/** Whether `snapTo` asks for features. */
export const toFeatures = (snapTo: unknown, name: string): boolean =>
  check.choice(snapTo, name, ["vertices", "features"]) === "features";

function share(value: unknown, name: string): number {
  if (typeof value !== "number" || !(value >= 0 && value <= 1)) throw check.wrong(name, "a number from 0 to 1", value);
  return value;
}

function pixelSize(value: unknown, name: string): number {
  if (typeof value === "number" && value > 0 && value <= MAX_SIZE) return value;
  throw check.wrong(name, `a number of pixels above 0, up to ${MAX_SIZE}`, value);
}

export const primitive = ({ primitive = "triangles" }: Fields): Primitive =>
  check.choice(primitive, "primitive", PRIMITIVES);

/** A caller's mesh of triangles may have a `size` of its own, which means something else. */
export const meshState = (fields: Fields): StateRecord => state(fields, primitive(fields) !== "triangles");

export const state = (
  { name, transform, visible, pickable, color, opacity, side, size }: Fields,
  hasSize = true,
): StateRecord => ({
  name: name === undefined ? undefined : escapeText(check.text(name, "name")),
  transform: transform === undefined ? undefined : check.numbers(transform, "transform", 16),
  visible: check.optional(visible, "visible", check.flag),
  pickable: check.optional(pickable, "pickable", check.flag),
  color: color === undefined ? undefined : { rgba: parseColor(color, "color"), css: escapeText(color as string) },
  opacity: check.optional(opacity, "opacity", share),
  side: side === undefined ? undefined : check.choice(side, "side", SIDES),
  size: hasSize ? check.optional(size, "size", pixelSize) : undefined,
  clip: undefined,
  clipIntersection: undefined,
});

/** Copies `count` whole numbers, starting at `start` in `from`, to the start of `to`. */
export function copyIndices(
  from: ArrayLike<unknown>,
  name: string,
  to: Uint32Array,
  start: number,
  count: number,
): void {
  for (let at = 0; at < count; at++) {
    const value = from[start + at];
    to[at] = check.isIndex(value) ? value : check.index(value, `${name}[${start + at}]`);
  }
}

export function triangleSet(set: unknown, name: string): SetRecord {
  if (!Array.isArray(set)) throw check.wrong(name, "an array of { object, triangles }", set);
  const [objects, counts] = [check.allocate(Uint32Array, set.length), check.allocate(Uint32Array, set.length)];
  const pairs: number[] = [];
  let total = 0;
  const lists = Array.from(objects, (_, index) => {
    const label = `${name}[${index}]`;
    const { object, triangles, edges, set: inner } = setEntry(check.fields(set[index], label), label);
    const listed = check.optional(triangles, `${label}.triangles`, check.list);
    const sides = check.optional(edges, `${label}.edges`, check.list);
    // It would stand for its whole object.
    if (inner && !listed && !sides) throw invalid(`${label} is a face or an edge: pass its \`set\``);
    const count = listed?.length ?? (sides && 0);
    [objects[index], counts[index]] = [check.index(object, `${label}.object`), count ?? WHOLE];
    for (let at = 0; sides && at < sides.length; at++)
      pairs.push(objects[index] as number, check.index(sides[at], `${label}.edges[${at}]`));
    total += count ?? 0;
    return listed;
  });
  const triangles = check.allocate(Uint32Array, total);
  let start = 0;
  for (const [index, listed] of lists.entries()) {
    if (!listed) continue;
    const count = counts[index] as number;
    if (listed instanceof Uint32Array && listed.length === count) triangles.set(listed, start);
    else copyIndices(listed, `${name}[${index}].triangles`, triangles.subarray(start), 0, count);
    start += count;
  }
  return { objects, counts, triangles, edges: pairs.length > 0 ? Uint32Array.from(pairs) : undefined };
}

export function seed(value: unknown, name: string): [object: number, triangle: number] {
  const { object, triangle } = check.fields(value, name);
  return [check.index(object, `${name}.object`), check.index(triangle, `${name}.triangle`)];
}

export function seeds(value: unknown, name: string): SetRecord {
  if (!Array.isArray(value)) throw check.wrong(name, "an array of { object, triangle }", value);
  const all = Array.from(value, (one, index) => seed(one, `${name}[${index}]`));
  return triangleSet(
    all.map(([object, triangle]) => ({ object, triangles: [triangle] })),
    name,
  );
}

export function anchor(value: unknown, name: string): AnchorRecord {
  const [object, triangle] = seed(value, name);
  return { object, triangle, weights: check.numbers((value as Fields).barycentric, `${name}.barycentric`, 3) };
}

export const isLabel = (value: unknown): value is number => typeof value === "number" && (value & 0xffff) === value;

export function label(value: unknown, name: string): number {
  if (!isLabel(value)) throw check.wrong(name, "a whole number from 0 to 65535", value);
  return value;
}

/** A list that starts with a number is a point. */
export function pointOrSet(value: unknown, name: string): OperandRecord {
  return typeof check.list(value, name)[0] === "number"
    ? { point: check.numbers(value, name, 3), set: undefined }
    : { point: undefined, set: triangleSet(value, name) };
}

export const whole = (value: unknown, name: string): Whole =>
  check.choice(value, name, ["face", "body", "object", "part"]);

export function region(value: unknown): RegionRecord {
  const { box, lasso, brush, radius } = check.fields(value, "region");
  if ([box, lasso, brush].filter((shape) => shape !== undefined).length !== 1) {
    throw invalid("region must have exactly one of box, lasso and brush");
  }
  const pointsOf = (coordinates: number[]) => check.bytesOf(new Float64Array(coordinates));
  if (box !== undefined) return { kind: "box", points: pointsOf(check.numbers(box, "region.box", 4)), radius: 0 };

  const kind = lasso === undefined ? "brush" : "lasso";
  const points = check.list(kind === "lasso" ? lasso : brush, `region.${kind}`);
  const coordinates: number[] = [];
  for (let index = 0; index < points.length; index++) {
    coordinates.push(...check.numbers(points[index], `region.${kind}[${index}]`, 2));
  }
  const pixels = kind === "lasso" ? 0 : check.length(check.finite(radius, "region.radius"), "region.radius");
  if (pixels > MAX_PIXELS || coordinates.some((coordinate) => Math.abs(coordinate) > MAX_PIXELS)) {
    throw invalid(`a lasso or brush must stay within ${MAX_PIXELS} pixels of the origin`);
  }
  return { kind, points: pointsOf(coordinates), radius: pixels };
}

/** A `Float32Array` passes for doubles, since copying converts it. */
export function rays(value: unknown): Float64Array {
  const kind = check.kindOf(value);
  if (kind !== "Float32Array" && kind !== "Float64Array")
    throw check.wrong("rays", "a Float32Array or a Float64Array", value);
  const count = check.list(value, "rays").length;
  if (count % 6 !== 0) throw invalid(`rays has ${count} numbers, which is not a multiple of 6`);
  return value as Float64Array;
}
