// A caller's mesh arrays as the slices of bytes that src/bindings/upload.rs takes.

import { copyIndices, primitive } from "./arguments.js";
import type { Fields } from "./check.js";
import * as check from "./check.js";
import { invalid } from "./errors.js";
import type { AttributeDescriptor, MeshArray, Semantic } from "./wasm/core.js";

/** A few milliseconds of copying. */
export const SLICE_BYTES = 2 << 20;

/** The optional arrays of `MeshData`. */
const ATTRIBUTES: Readonly<Record<string, AttributeDescriptor>> = {
  colors: { semantic: "color", domain: "vertex", component_type: "u8" },
  triangleColors: { semantic: "triangle-color", domain: "triangle", component_type: "u8" },
  normals: { semantic: "normal", domain: "vertex", component_type: "f32" },
  uvs: { semantic: "uv", domain: "vertex", component_type: "f32" },
};
/** Those that `update` cannot change. */
const FIXED_ATTRIBUTES: typeof ATTRIBUTES = { faces: { semantic: "face", domain: "triangle", component_type: "u32" } };
const ALL_ATTRIBUTES = { ...ATTRIBUTES, ...FIXED_ATTRIBUTES };
const FIXED = ["indices", "winding", ...Object.keys(FIXED_ATTRIBUTES)];
const ARRAY_TYPES = { u8: Uint8Array, u32: Uint32Array, f32: Float32Array };

/** Where slices go: a `MeshUpload` in this module's memory, or a worker. */
export interface Sink {
  begin(array: MeshArray, count: number, descriptor: AttributeDescriptor | undefined): void;
  append(bytes: Uint8Array): void;
}

/** The arrays among a caller's fields, each read once. */
export const meshFields = (fields: Fields): Fields =>
  Object.fromEntries(
    ["primitive", "winding", "positions", "indices", ...Object.keys(ALL_ATTRIBUTES)].map((name) => [
      name,
      fields[name],
    ]),
  );

/** What `update` is to do to a mesh: the arrays to send, and the attributes that null removes. Undefined for nothing. */
export function meshEdit(change: Fields): { arrays: Fields; removed: Semantic[] } | undefined {
  const { positions } = change;
  for (const name of FIXED) {
    if (change[name] !== undefined) throw invalid(`update cannot change "${name}": remove the object and add it anew`);
  }
  let edit: { arrays: Record<string, unknown>; removed: Semantic[] } | undefined;
  if (positions !== undefined) edit = { arrays: { positions }, removed: [] };
  for (const name in ATTRIBUTES) {
    const values = change[name];
    if (values === undefined) continue;
    edit ??= { arrays: {}, removed: [] };
    if (values === null) edit.removed.push((ATTRIBUTES[name] as AttributeDescriptor).semantic);
    else edit.arrays[name] = values;
  }
  return edit;
}

/** Copies `count` values, starting at `start` in `from`, to the start of `to`. */
type Convert<T> = (from: ArrayLike<unknown>, name: string, to: T, start: number, count: number) => void;

/** Yields after each slice, so that a caller can let other tasks run. The bytes are valid only during `append`. */
export function* writeMesh(sink: Sink, mesh: Fields, needsPositions = true): Generator<void> {
  const { positions, indices, winding = "ccw" } = mesh;
  const kind = primitive(mesh);
  if (kind !== "triangles") sink.begin(kind, 0, undefined);
  if (check.choice(winding, "winding", ["ccw", "cw"]) === "cw") sink.begin("cw", 0, undefined);
  if (check.kindOf(positions) === "Float32Array") {
    yield* write(sink, "singles", positions, "positions", Float32Array, copyNumbers);
  } else if (needsPositions || positions !== undefined) {
    yield* write(sink, "doubles", positions, "positions", Float64Array, copyNumbers);
  }
  if (indices !== undefined) yield* write(sink, "indices", indices, "indices", Uint32Array, copyIndices);
  for (const [name, descriptor] of Object.entries(ALL_ATTRIBUTES)) {
    const values = mesh[name];
    if (values === undefined) continue;
    // Other numbers would wrap silently.
    if (descriptor.component_type === "u8" && !/^Uint8(Clamped)?Array$/.test(check.kindOf(values))) {
      throw check.wrong(name, "a Uint8Array", values);
    }
    yield* write<Numbers>(
      sink,
      "attribute",
      values,
      name,
      ARRAY_TYPES[descriptor.component_type],
      descriptor.component_type === "u32" ? (copyIndices as Convert<Numbers>) : copyNumbers,
      descriptor,
    );
  }
}

type Numbers = Float32Array | Float64Array | Uint32Array | Uint8Array;

function* write<T extends Numbers>(
  sink: Sink,
  array: MeshArray,
  value: unknown,
  name: string,
  Type: { new (length: number): T; readonly BYTES_PER_ELEMENT: number },
  convert: Convert<T>,
  descriptor?: AttributeDescriptor,
): Generator<void> {
  const values = check.list(value, name);
  const [total, size] = [values.length, Type.BYTES_PER_ELEMENT];
  const perSlice = SLICE_BYTES / size;
  const converted =
    check.kindOf(values) === check.kindOf(new Type(0)) ? undefined : new Type(Math.min(total, perSlice));
  sink.begin(array, total, descriptor);
  for (let start = 0; start < total; start += perSlice) {
    const count = Math.min(perSlice, total - start);
    if (check.list(values, name).length !== total)
      throw check.wrong(name, `left at ${total} numbers while it is read`, values);
    if (converted) convert(values, name, converted, start, count);
    const slice = converted?.subarray(0, count) ?? (values as T).subarray(start, start + count);
    sink.append(check.bytesOf(slice));
    yield;
  }
}

function copyNumbers(from: ArrayLike<unknown>, name: string, to: Numbers, start: number, count: number): void {
  for (let at = 0; at < count; at++) {
    const value = from[start + at];
    if (typeof value !== "number") throw check.wrong(`${name}[${start + at}]`, "a number", value);
    to[at] = value;
  }
}
