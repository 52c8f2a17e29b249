// Checks each kind of argument and lays it out as src/bindings/arguments.rs reads it.

import { block } from "./block.js";
import type { Fields } from "./check.js";
import * as check from "./check.js";
import { parseColor } from "./colors.js";
import { invalid } from "./errors.js";
import type { Ray } from "./types.js";

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
const GL_DEPTH = [-1, 1];
const SIDES = ["both", "front", "back"];
const MAX_PLANES = 6;
/** Far beyond any screen, and small enough that squaring keeps sub-pixel precision. */
const MAX_PIXELS = 1e12;

export function pushRay(into: number[], ray: unknown): void {
  const { origin, direction } = check.fields(ray, "ray");
  check.numbers(into, origin, "ray.origin", 3);
  check.numbers(into, direction, "ray.direction", 3);
}

/** `pushRay` and `send` in one, without allocating. Returns false for a ray that needs a closer look. */
export function sendPlainRay(ray: Ray | undefined): boolean {
  const origin = ray?.origin;
  const direction = ray?.direction;
  if (origin?.length !== 3 || direction?.length !== 3) return false;
  const x = origin[0];
  const y = origin[1];
  const z = origin[2];
  const dx = direction[0];
  const dy = direction[1];
  const dz = direction[2];
  if (typeof x !== "number" || typeof y !== "number" || typeof z !== "number") return false;
  if (typeof dx !== "number" || typeof dy !== "number" || typeof dz !== "number") return false;
  const numbers = block();
  numbers[0] = x;
  numbers[1] = y;
  numbers[2] = z;
  numbers[3] = dx;
  numbers[4] = dy;
  numbers[5] = dz;
  return true;
}

export function pushClientPoint(into: number[], point: unknown): void {
  const { clientX, clientY } = check.fields(point, "point");
  into.push(check.finite(clientX, "point.clientX"), check.finite(clientY, "point.clientY"));
}

export function pushView(into: number[], value: unknown): void {
  const { view = IDENTITY, projection, viewport, depth = GL_DEPTH } = check.fields(value, "view");
  check.numbers(into, view, "the view matrix", 16);
  check.numbers(into, projection, "the projection matrix", 16);
  check.numbers(into, viewport, "the viewport", 4);
  check.numbers(into, depth, "the view's depth", 2);
}

export function pushPlanes(into: number[], clip: unknown = []): void {
  const planes = check.list(clip, "clip");
  const count = planes.length;
  if (count > MAX_PLANES) throw invalid(`clip has ${count} planes; the limit is ${MAX_PLANES}`);
  into.push(count);
  for (let place = 0; place < count; place++) {
    check.numbers(into, planes[place], `clip[${place}]`, 4);
    if (!into.slice(-4, -1).some(Boolean)) throw invalid(`clip[${place}] has a zero normal`);
  }
}

/** Returns the `objects`, which travel apart. */
export function pushFilter(into: number[], { side = "both", clip, objects }: Fields): Uint8Array | undefined {
  into.push(check.choice(side, "side", SIDES));
  pushPlanes(into, clip);
  if (objects === undefined) return undefined;
  const given = check.list(objects, "objects");
  const ids = check.allocate(Uint32Array, given.length);
  copyIndices(given, "objects", ids, 0, ids.length);
  return check.bytesOf(ids);
}

export function pushRayOptions(into: number[], options: unknown): Uint8Array | undefined {
  const fields = check.optionalFields(options, "options");
  const { near = 0, far = Infinity } = fields;
  into.push(check.length(near, "near"), check.length(far, "far"));
  return pushFilter(into, fields);
}

/** `unset` stands for a radius or snap distance that is not given. */
export function pushReach(into: number[], { radius, snap }: Fields, unset: number): void {
  into.push(radius === undefined ? unset : check.length(radius, "radius"));
  into.push(snap === undefined ? unset : check.length(snap, "snap"));
}

/** The part of an object's state that only JavaScript keeps. */
export interface Labels {
  name?: string;
  color?: string;
}

export function pushChange(into: number[], { name, transform, visible, pickable, color }: Fields): Labels {
  const labels: Labels = {};
  const given = (value: unknown) => into.push(Number(value !== undefined)) > 0 && value !== undefined;
  if (name !== undefined) labels.name = check.text(name, "name");
  if (given(transform)) check.numbers(into, transform, "transform", 16);
  if (given(visible)) into.push(Number(check.flag(visible, "visible")));
  if (given(pickable)) into.push(Number(check.flag(pickable, "pickable")));
  if (given(color)) {
    into.push(...parseColor(color, "color"));
    labels.color = color as string;
  }
  return labels;
}

/** Copies `count` whole numbers, starting at `start` in `from`, to the start of `to`. */
export function copyIndices(
  from: ArrayLike<unknown>,
  name: string,
  to: Uint32Array,
  start: number,
  count: number,
): void {
  for (let place = 0; place < count; place++) {
    const value = from[start + place];
    to[place] = check.isIndex(value) ? value : check.index(value, `${name}[${start + place}]`);
  }
}

/** For each entry its object, its number of triangles, and those. */
export function encodeSet(set: unknown, name: string): Uint8Array {
  if (!Array.isArray(set)) throw check.wrong(name, "an array of { object, triangles }", set);
  const entries = [];
  let total = 0;
  for (let place = 0; place < set.length; place++) {
    const label = `${name}[${place}]`;
    const { object, triangles } = check.fields(set[place], label);
    const listed = check.list(triangles, `${label}.triangles`);
    entries.push({ object: check.index(object, `${label}.object`), listed, count: listed.length, label });
    total += 2 + listed.length;
  }
  const numbers = check.allocate(Uint32Array, total);
  let start = 0;
  for (const { object, listed, count, label } of entries) {
    numbers.set([object, count], start);
    copyIndices(listed, `${label}.triangles`, numbers.subarray(start + 2), 0, count);
    start += 2 + count;
  }
  return check.bytesOf(numbers);
}

export function encodeRegion(region: unknown): [kind: number, points: Uint8Array, radius: number] {
  const { box, lasso, brush, radius } = check.fields(region, "region");
  const shapes = [box, lasso, brush];
  if (shapes.filter((shape) => shape !== undefined).length !== 1) {
    throw invalid("region must have exactly one of box, lasso and brush");
  }
  const kind = shapes.findIndex((shape) => shape !== undefined);
  const coordinates: number[] = [];
  if (box !== undefined) check.numbers(coordinates, box, "region.box", 4);
  else {
    const name = lasso === undefined ? "region.brush" : "region.lasso";
    const points = check.list(shapes[kind], name);
    for (let place = 0; place < points.length; place++)
      check.numbers(coordinates, points[place], `${name}[${place}]`, 2);
  }
  const reach = brush === undefined ? 0 : check.length(check.finite(radius, "region.radius"), "region.radius");
  if (box === undefined && (reach > MAX_PIXELS || coordinates.some((value) => Math.abs(value) > MAX_PIXELS))) {
    throw invalid(`a lasso or brush must stay within ${MAX_PIXELS} pixels of the origin`);
  }
  return [kind, check.bytesOf(new Float64Array(coordinates)), reach];
}

/** A `Float32Array` passes for doubles, since copying converts it. */
export function checkRays(rays: unknown): Float64Array {
  const kind = check.kindOf(rays);
  if (kind !== "Float32Array" && kind !== "Float64Array")
    throw check.wrong("rays", "a Float32Array or a Float64Array", rays);
  const count = check.list(rays, "rays").length;
  if (count % 6 !== 0) throw invalid(`rays has ${count} numbers, which is not a multiple of 6`);
  return rays as Float64Array;
}
