// A caller's mesh arrays as the slices of bytes that src/bindings/draft.rs takes.

import { copyIndices } from "./arguments.js";
import type { Fields } from "./check.js";
import * as check from "./check.js";

export const Field = { singles: 0, doubles: 1, indices: 2, colors: 3, polygons: 4, nodes: 5, order: 6 } as const;

/** A few milliseconds of copying, and a whole number of every kind of value, the 112-byte nodes too. */
export const SLICE_BYTES = 112 << 14;

/** Where slices go: a `Draft` in this module's memory, or a worker. */
export interface Sink {
  begin(field: number, bytes: number): void;
  append(field: number, bytes: Uint8Array): void;
}

/** Copies `count` values, starting at `start` in `from`, to the start of `to`. */
type Convert<T> = (from: ArrayLike<unknown>, name: string, to: T, start: number, count: number) => void;

/** Yields after each slice, so that a caller can let the page breathe. The bytes are valid only during `append`. */
export function* writeMesh(sink: Sink, { positions, indices, colors }: Fields): Generator<void> {
  if (check.kindOf(positions) === "Float32Array") {
    yield* write(sink, Field.singles, positions, "positions", Float32Array, copyNumbers);
  } else yield* write(sink, Field.doubles, positions, "positions", Float64Array, copyNumbers);
  if (indices !== undefined) yield* write(sink, Field.indices, indices, "indices", Uint32Array, copyIndices);
  if (colors !== undefined) {
    if (!/^Uint8(Clamped)?Array$/.test(check.kindOf(colors))) throw check.wrong("colors", "a Uint8Array", colors);
    yield* write(sink, Field.colors, colors, "colors", Uint8Array, copyNumbers);
  }
}

type Numbers = Float32Array | Float64Array | Uint32Array | Uint8Array;

function* write<T extends Numbers>(
  sink: Sink,
  field: number,
  value: unknown,
  name: string,
  Type: { new (length: number): T; readonly BYTES_PER_ELEMENT: number },
  convert: Convert<T>,
): Generator<void> {
  const values = check.list(value, name);
  const [total, size] = [values.length, Type.BYTES_PER_ELEMENT];
  const perSlice = SLICE_BYTES / size;
  const converted =
    check.kindOf(values) === check.kindOf(new Type(0)) ? undefined : new Type(Math.min(total, perSlice));
  sink.begin(field, total * size);
  for (let start = 0; start < total; start += perSlice) {
    const count = Math.min(perSlice, total - start);
    if (check.list(values, name).length !== total)
      throw check.wrong(name, `left at ${total} numbers while it is read`, values);
    if (converted) convert(values, name, converted, start, count);
    const slice = converted?.subarray(0, count) ?? (values as T).subarray(start, start + count);
    sink.append(field, check.bytesOf(slice));
    yield;
  }
}

function copyNumbers(from: ArrayLike<unknown>, name: string, to: Numbers, start: number, count: number): void {
  for (let place = 0; place < count; place++) {
    const value = from[start + place];
    if (typeof value !== "number") throw check.wrong(`${name}[${start + place}]`, "a number", value);
    to[place] = value;
  }
}
