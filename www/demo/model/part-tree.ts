// A model's parts as a tree: the file's nodes where it has them, and otherwise its objects.

import type { Scene } from "raypick";
import type { Model } from "./model.js";

export interface Part {
  readonly name: string;
  /** Its own objects, without its children's. */
  readonly objects: readonly number[];
  readonly children: Part[];
}

export function partsOf(scene: Scene, model: Model): Part[] {
  const tops: Part[] = [];
  const byNode = new Map<number | null, Part>();
  for (const { id, parent, name, objects } of scene.nodes()) {
    const part = { name: name || `Part ${byNode.size}`, objects, children: [] };
    (byNode.get(parent)?.children ?? tops).push(part);
    byNode.set(id, part);
  }
  if (tops.length > 0) return tops;
  return model.objects.map((id) => ({ name: scene.object(id).name || model.name, objects: [id], children: [] }));
}

export function objectsIn(part: Part): number[] {
  // A file may nest deeper than the call stack.
  const below = [part];
  for (const { children } of below) for (const child of children) below.push(child);
  return below.flatMap(({ objects }) => objects);
}
