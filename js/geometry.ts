// An object's arrays, in the form in which `Scene.add` takes them.

import { PRIMITIVES } from "./arguments.js";
import * as check from "./check.js";
import type { Store } from "./store.js";

export function readGeometry(store: Store, id: number) {
  const { triangles, vertices, primitives } = store.ask((core) => core.object(id));
  const [count, primitive] = [triangles[0] as number, PRIMITIVES[primitives[0] as number]];
  const positions = check.allocate(Float64Array, (vertices[0] as number) * 3);
  let indices = check.allocate(Uint32Array, primitive === "points" ? 0 : count * 3);
  const isIndexed = store.ask((core) => core.copy_geometry(id, positions, indices));
  if (!isIndexed) for (let at = 0; at < indices.length; at++) indices[at] = at;
  if (primitive === "lines") indices = indices.filter((_, at) => at % 3 < 2);
  return { positions, indices };
}
