// Turns the core's tables of nodes into the part trees that callers get.

import { readTexts } from "./text.js";
import type { SceneNode } from "./types.js";
import type { SceneCore } from "./wasm/core.js";

/** Few enough that a table fits in the room that a full memory has left. */
const ROWS_PER_TABLE = 1024;

export function readNodes(core: SceneCore): SceneNode[] {
  const nodes: SceneNode[] = [];
  // A small file can place one node, and its large extras, a million times.
  const parsed = new Map<number, unknown>();
  for (;;) {
    const table = core.nodes_from((nodes.at(-1)?.id ?? -1) + 1, ROWS_PER_TABLE);
    if (table.ids.length === 0) return nodes;
    const names = readTexts(table.names);
    let at = 0;
    table.ids.forEach((id, row) => {
      const [parent, key] = [table.parents[row] as number, table.extras_keys[row] as number];
      const objects = Array.from({ length: table.objects[at++] as number }, () => table.objects[at++] as number);
      if (key && !parsed.has(key)) parsed.set(key, JSON.parse(core.node_extras(id)));
      const extras = key ? { extras: parsed.get(key) } : undefined;
      nodes.push({ id, parent: parent ? parent - 1 : null, name: names[row] as string, objects, ...extras });
    });
  }
}
