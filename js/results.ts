// Turns the core's records into the results that callers get.

import { PRIMITIVES, SIDES } from "./arguments.js";
import { vectorAt } from "./block.js";
import { readTexts } from "./text.js";
import type { ObjectInfo, Primitive, TriangleSet } from "./types.js";
import type { ObjectTable, SceneCore, SetRecord } from "./wasm/core.js";

/** Few enough that a table fits in the room that a full memory has left. */
const ROWS_PER_TABLE = 1024;
const NO_EDGES = new Uint32Array();

export function readSet({ objects, counts, triangles, edges = NO_EDGES }: SetRecord): TriangleSet {
  let [end, pair] = [0, 0];
  return Array.from(counts, (count, index) => {
    end += count;
    const entry = { object: objects[index] as number, triangles: toArray(triangles, end - count, count) };
    if (edges[pair] !== entry.object) return entry;
    const own = [];
    for (; edges[pair] === entry.object; pair += 2) own.push(edges[pair + 1] as number);
    return { ...entry, edges: own };
  });
}

/** Several times as fast as `Array.from`, which goes through an iterator. */
export function toArray(numbers: Uint32Array, start: number, count: number): number[] {
  const array = new Array<number>(count);
  for (let index = 0; index < count; index++) array[index] = numbers[start + index] as number;
  return array;
}

export function readObjects(core: SceneCore): ObjectInfo[] {
  const rows: ObjectInfo[] = [];
  for (let before = -1; rows.length > before; ) {
    before = rows.length;
    rows.push(...readRows(core, core.objects_from((rows.at(-1)?.id ?? -1) + 1, ROWS_PER_TABLE)));
  }
  return rows;
}

export const readObject = (core: SceneCore, id: number): ObjectInfo => readRows(core, core.object(id))[0] as ObjectInfo;

function readRows(core: SceneCore, table: ObjectTable): ObjectInfo[] {
  const [names, cssColors] = [readTexts(table.names), readTexts(table.css_colors)];
  const { bounds, transforms } = table;
  const materials = readMaterials(table);
  return Array.from(table.ids, (id, row) => {
    const material = materials[(table.materials[row] as number) - 1];
    const transform = [];
    for (let index = 0; index < 16; index++) transform.push(transforms[row * 16 + index] as number);
    return {
      id,
      name: names[row] as string,
      color: cssColors[row] || `#${(table.colors[row] as number).toString(16).padStart(6, "0")}`,
      primitive: PRIMITIVES[table.primitives[row] as number] as Primitive,
      triangles: table.triangles[row] as number,
      visible: table.visible[row] !== 0,
      pickable: table.pickable[row] !== 0,
      opacity: table.opacities[row],
      side: SIDES[table.sides[row] as number],
      bounds: [vectorAt(bounds, row * 6), vectorAt(bounds, row * 6 + 3)],
      transform,
      ...(table.groups[row] ? readGroups(core, id) : { groups: [] }),
      properties: table.properties[row] ? readTexts(core.properties(id).names) : [],
      ...(table.primitives[row] ? { size: table.sizes[row] } : undefined),
      ...(table.nodes[row] ? { node: table.nodes[row] - 1 } : undefined),
      ...(material && { material }),
    };
  });
}

function readMaterials(table: ObjectTable): ObjectInfo["material"][] {
  const extras = readTexts(table.material_extras);
  return readTexts(table.material_names).map((name, row) =>
    extras[row] ? { name, extras: JSON.parse(extras[row]) } : { name },
  );
}

function readGroups(core: SceneCore, id: number): Pick<ObjectInfo, "groups" | "parts"> {
  const table = core.groups(id);
  const partNames = readTexts(table.part_names);
  const parts = new Map<number, { name: string; groups: number[] }>();
  const groups = readTexts(table.names).map((name, row) => {
    const first = table.parts[row] as number;
    if (first === row) parts.set(row, { name: partNames[row] || name, groups: [] });
    parts.get(first)?.groups.push(row);
    return { name, start: table.starts[row] as number, count: table.counts[row] as number };
  });
  return { groups, parts: [...parts.values()] };
}
