// The other columns of a file.

import * as check from "./check.js";
import type { Store } from "./store.js";
import { readTexts } from "./text.js";
import type { Property } from "./types.js";

/** In the order of the core's `NumberType`. */
const ARRAYS = [Int8Array, Uint8Array, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array];

export function readProperty(store: Store, object: number, name: string): Property {
  const table = store.ask((core) => core.properties(object));
  const all = readTexts(table.names);
  const row = all.indexOf(name);
  if (row < 0)
    throw check.wrong("name", `one of the properties of object ${object} (${all.join(", ") || "none"})`, name);
  const Type = ARRAYS[table.types[row] as number] as typeof Float64Array;
  const values = check.allocate(Type, (table.bytes[row] as number) / Type.BYTES_PER_ELEMENT);
  store.ask((core) => core.copy_property(object, row, check.bytesOf(values)));
  return { per: table.per_triangle[row] ? "triangle" : "vertex", values };
}
