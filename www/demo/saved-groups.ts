// Groups as JSON. An object is stored by its place in the load's array, since its id differs from load to load.

import type { Scene } from "raypick";
import type { Group } from "./markup.js";
import type { Model } from "./model.js";

const VERSION = 1;

type Fields = Record<string, unknown>;
const fieldsOf = (value: unknown): Fields => Object(value);
const isIndex = (value: unknown, count: number): value is number =>
  Number.isInteger(value) && (value as number) >= 0 && (value as number) < count;

function triangleCounts(scene: Scene, model: Model): number[] {
  const counts = new Map(scene.objects().map(({ id, triangles }) => [id, triangles]));
  return model.objects.map((id) => counts.get(id) ?? 0);
}

export function writeGroups(groups: readonly Group[], scene: Scene, model: Model): string {
  const places = new Map(model.objects.map((id, place) => [id, place]));
  return JSON.stringify({
    version: VERSION,
    model: { name: model.name, triangles: triangleCounts(scene, model) },
    groups: groups.map(({ name, color, set }) => ({
      name,
      color,
      set: set.map(({ object, triangles }) => ({ object: places.get(object), triangles })),
    })),
  });
}

/** Throws an error that says why the text does not fit the model. */
export function readGroups(text: string, scene: Scene, model: Model): Group[] {
  const { version, model: savedModel, groups } = fieldsOf(parse(text));
  if (typeof version === "number" && version !== VERSION) {
    throw new Error(`it is version ${version}, and this page reads version ${VERSION}`);
  }
  if (version !== VERSION || !Array.isArray(groups)) throw new Error("it is not a file of saved groups");
  const counts = triangleCounts(scene, model);
  const { name, triangles } = fieldsOf(savedModel);
  if (JSON.stringify(triangles) !== JSON.stringify(counts)) {
    throw new Error(`it was saved for another model${typeof name === "string" ? `, ${name}` : ""}`);
  }
  return groups.map((group, place) => readGroup(fieldsOf(group), `group ${place + 1}`, model, counts));
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error("it is not JSON");
  }
}

function readGroup({ name, color, set }: Fields, label: string, model: Model, counts: readonly number[]): Group {
  if (typeof name !== "string") throw new Error(`${label} has no name`);
  if (typeof color !== "string" || !/^#[\da-f]{6}$/i.test(color)) throw new Error(`${label} has no #rrggbb colour`);
  if (!Array.isArray(set)) throw new Error(`${label} has no set of triangles`);
  const entries = set.map(fieldsOf).map(({ object, triangles }) => {
    if (!isIndex(object, counts.length)) throw new Error(`${label} names an object that the model does not have`);
    if (!Array.isArray(triangles) || !triangles.every((triangle) => isIndex(triangle, counts[object] as number))) {
      throw new Error(`${label} names a triangle that the model does not have`);
    }
    return { object: model.objects[object] as number, triangles };
  });
  return { name, color, set: entries };
}
