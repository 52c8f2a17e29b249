// Groups as JSON. An object is stored by its place in the load's array, since its id differs from load to load.

import type { Group } from "./markup.js";
import type { Model } from "./model.js";

const VERSION = 1;

type Fields = Record<string, unknown>;
const fieldsOf = (value: unknown): Fields => Object(value);
const isIndex = (value: unknown, count: number): value is number =>
  Number.isInteger(value) && (value as number) >= 0 && (value as number) < count;

export function writeGroups(groups: readonly Group[], model: Model): string {
  const places = new Map(model.objects.map((id, place) => [id, place]));
  return JSON.stringify({
    version: VERSION,
    model: { name: model.name, triangles: model.triangles, fingerprint: model.fingerprint },
    groups: groups.map(({ name, color, set }) => ({
      name,
      color,
      set: set.map(({ object, triangles }) => ({ object: places.get(object), triangles })),
    })),
  });
}

export interface SavedGroups {
  readonly groups: Group[];
  /** The name of the model that they were saved for, if it has this one's counts but seems to be another. */
  readonly otherModel?: string;
}

/** Throws an error that says why the text does not fit the model. */
export function readGroups(text: string, model: Model): SavedGroups {
  const { version, model: savedModel, groups } = fieldsOf(parse(text));
  if (typeof version === "number" && version !== VERSION) {
    throw new Error(`it is version ${version}, and this page reads version ${VERSION}`);
  }
  if (version !== VERSION || !Array.isArray(groups)) throw new Error("it is not a file of saved groups");
  const { name, triangles, fingerprint } = fieldsOf(savedModel);
  if (JSON.stringify(triangles) !== JSON.stringify(model.triangles)) {
    throw new Error(`it was saved for another model${typeof name === "string" ? `, ${name}` : ""}`);
  }
  // The fingerprint is optional in version 1.
  const isSame = fingerprint === undefined ? name === model.name : fingerprint === model.fingerprint;
  return {
    groups: groups.map((group, place) => readGroup(fieldsOf(group), `group ${place + 1}`, model)),
    otherModel: isSame ? undefined : String(name),
  };
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error("it is not JSON");
  }
}

function readGroup({ name, color, set }: Fields, label: string, model: Model): Group {
  const counts = model.triangles;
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
