// Groups as JSON. An object is stored by its place in the load's array, since its id differs from load to load.

import type { Model } from "../model/model.js";
import { type Group, newId } from "./groups.js";

const VERSION = 1;

type Fields = Record<string, unknown>;
const fieldsOf = (value: unknown): Fields => Object(value);
const isIndex = (value: unknown, count: number): value is number =>
  Number.isInteger(value) && (value as number) >= 0 && (value as number) < count;

/** Only the browser's storage has the ids of groups, and those of the `deleted` ones, by which tabs agree. */
export function writeGroups(groups: readonly Group[], model: Model, deleted?: readonly string[]): string {
  const places = new Map(model.objects.map((id, place) => [id, place]));
  return JSON.stringify({
    version: VERSION,
    model: { name: model.name, triangles: model.triangles, fingerprint: model.fingerprint },
    groups: groups.map(({ id, name, color, set }) => ({
      id: deleted && id,
      name,
      color,
      set: set.map(({ object, triangles, edges }) => ({ object: places.get(object), triangles, edges })),
    })),
    deleted,
  });
}

export interface SavedGroups {
  readonly groups: Group[];
  readonly deleted: readonly string[];
  /** Of the model that they were saved for. */
  readonly modelName?: string;
  /** That model has this one's counts, but seems to be another. */
  readonly isForeign?: boolean;
}

/** Throws an error that says why the text does not fit the model. */
export function readGroups(text: string, model: Model, source: "file" | "stored"): SavedGroups {
  const { version, model: savedModel, groups, deleted } = fieldsOf(parse(text));
  if (typeof version === "number" && version !== VERSION) {
    throw new Error(`it is version ${version}, and this page reads version ${VERSION}`);
  }
  if (version !== VERSION || !Array.isArray(groups)) throw new Error("it is not a file of saved groups");
  const { name, triangles, fingerprint } = fieldsOf(savedModel);
  if (JSON.stringify(triangles) !== JSON.stringify(model.triangles)) {
    throw new Error(`it was saved for another model${typeof name === "string" ? `, ${name}` : ""}`);
  }
  // The fingerprint is optional in version 1.
  const isSame =
    fingerprint === undefined
      ? name === model.name
      : fingerprint === model.fingerprint || fingerprint === model.sampledFingerprint;
  return {
    groups: groups.map(fieldsOf).map((group, place) => ({
      id: source === "file" ? newId() : String(group.id ?? place),
      ...readGroup(group, `group ${place + 1}`, model),
    })),
    deleted: Array.isArray(deleted) ? deleted.map(String) : [],
    modelName: String(name),
    isForeign: !isSame,
  };
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error("it is not JSON");
  }
}

function readGroup({ name, color, set }: Fields, label: string, model: Model): Omit<Group, "id"> {
  const counts = model.triangles;
  if (typeof name !== "string") throw new Error(`${label} has no name`);
  if (typeof color !== "string" || !/^#[\da-f]{6}$/i.test(color)) throw new Error(`${label} has no #rrggbb colour`);
  if (!Array.isArray(set)) throw new Error(`${label} has no set of triangles`);
  const entries = set.map(fieldsOf).map(({ object, triangles, edges = [] }) => {
    if (!isIndex(object, counts.length)) throw new Error(`${label} names an object that the model does not have`);
    if (!Array.isArray(triangles) || !triangles.every((triangle) => isIndex(triangle, counts[object] as number))) {
      throw new Error(`${label} names a triangle that the model does not have`);
    }
    const id = model.objects[object] as number;
    const isEdge = (side: unknown) => isIndex(side, 3 * (counts[object] as number)) && model.hasEdge(id, side);
    if (!Array.isArray(edges) || !edges.every(isEdge))
      throw new Error(`${label} names an edge that the model does not have`);
    return { object: id, triangles, ...(edges.length > 0 && { edges }) };
  });
  return { name, color, set: entries };
}
