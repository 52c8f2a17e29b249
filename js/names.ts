// Refuses the misspelt names in a caller's object, which would otherwise be ignored and give a wrong answer.

import * as check from "./check.js";
import { invalid } from "./errors.js";
import type * as types from "./types.js";

const FILTER = "side clip cap cutouts objects";
const RAY = `${FILTER} near far threshold` as const;
const PICK = `${FILTER} radius snap snapTo` as const;
const SELECT = `${FILTER} through contained whole` as const;
const STATE = "name transform visible pickable color opacity side size";
const MESH = `${STATE} primitive winding positions indices faces colors triangleColors normals uvs texture` as const;
const LOAD = "format files fetch textures sides unit primitives signal onProgress onWarning";
const WIDGET =
  "tool mode controls orbit limits axes through whole contained label along snap angle brushRadius touchRadius edges xray clip cap format background selectionColor hoverColor markerColor scene view eventSource";
/** Those of `fit`, `init` and `link`. */
const OTHERS = "direction wasm assets materials auto layers";
/** One object may serve several calls, so each lets the others' names pass. */
const SHARED = `${RAY} ${PICK} ${SELECT} ${MESH} ${LOAD} ${WIDGET} ${OTHERS}` as const;

/** What else an `ObjectInfo` or a hit has. */
const RESULT =
  "id triangles bounds node groups parts properties material object triangle polygon vertices barycentric distance point normal frontFacing uv";

type Words<Text, Found = never> = Text extends `${infer First} ${infer Rest}`
  ? Words<Rest, Found | First>
  : Found | Text;
type Options = types.RayOptions & types.PickOptions & types.SelectOptions & types.LoadOptions & types.WidgetOptions;
type Data = types.MeshData & types.ObjectInfo & types.Hit;
/** @internal It fails to compile where a public name is in none of the lists above. */
export type Listed<Name extends Words<typeof SHARED | typeof RESULT> = keyof Options | keyof Data> = Name;

const shared = new Set(SHARED.split(" "));
const ofResults = RESULT.split(" ");

/** How many letters must be added, dropped, changed or swapped, whatever their case. */
function editDistance(from: string, to: string): number {
  const [a, b] = [from.slice(0, 60).toLowerCase(), to.toLowerCase()];
  const width = b.length + 1;
  const table: number[] = [];
  const back = (rows: number, columns: number) => table[table.length - rows * width - columns] as number;
  for (let i = 0; i <= a.length; i++) {
    for (let j = 0; j < width; j++) {
      const isSwap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const changed = a[i - 1] === b[j - 1] ? back(1, 1) : (isSwap ? back(2, 2) : back(1, 1)) + 1;
      table.push(i && j ? Math.min(back(1, 0) + 1, back(0, 1) + 1, changed) : i + j);
    }
  }
  return back(0, 1);
}

export const misspelt = (label: string, name: string, meant: string) =>
  invalid(`${label} has the unknown name ${JSON.stringify(name.slice(0, 60))}: did you mean "${meant}"?`);

/** `judge` throws for a name, or says whether it passes in any object. Undefined and null are an empty object. */
function checker(judge: (name: string, fields: check.Fields, label: string) => boolean) {
  // Callers repeat themselves, so a name is first compared with the last one that passed in its place.
  const passed: string[] = [];
  return (value: unknown, label = "options"): check.Fields => {
    const fields = check.optionalFields(value, label);
    let at = 0;
    if (value) for (const name in fields) if (name === passed[at] || judge(name, fields, label)) passed[at++] = name;
    return fields;
  };
}

/** A result may be passed on, and is known by three of its names. A function may be an event's listener. */
const isPassedOn = (name: string, fields: check.Fields) =>
  (ofResults.includes(name) && ofResults.filter((other) => other in fields).length >= 3) ||
  check.kindOf(fields).endsWith("Event");

/** The check of an object of options: every name must be one of `names`, or one that another call knows. */
export function optionsOf(names: string) {
  const own = names.split(" ");
  return checker((name, fields, label) => {
    if (shared.has(name) || own.includes(name) || name in {}) return true;
    if (isPassedOn(name, fields)) return false;
    const cost = (other: string) =>
      Math.min(editDistance(name, other), name.startsWith(other) || other.startsWith(name) ? 2 : 99) +
      (own.includes(other) ? 0 : 1.5);
    throw misspelt(label, name, [...own, ...shared].sort((a, b) => cost(a) - cost(b))[0] as string);
  });
}

/** The check of data, which may have members of its maker's own: none may look like one of `names` that is missing. */
function recordOf(names: string) {
  const own = names.split(" ");
  return checker((name, fields, label) => {
    if (own.includes(name) || shared.has(name)) return true;
    const alike = own.filter((other) => editDistance(name, other) * 3 <= other.length);
    if (alike[0] && !alike.some((other) => other in fields) && !isPassedOn(name, fields))
      throw misspelt(label, name, alike[0]);
    return !alike[0];
  });
}

export const filterOptions = optionsOf(FILTER);
export const rayOptions = optionsOf(RAY);
export const pickOptions = optionsOf(PICK);
export const selectOptions = optionsOf(SELECT);
export const growOptions = optionsOf("angle clip");
export const segmentOptions = optionsOf("exclude signal");
export const prepareOptions = optionsOf("objects signal onProgress");
export const pathOptions = optionsOf("signal");
export const labelStyle = optionsOf("color visible locked");
export const loadOptions = optionsOf(LOAD);
export const widgetOptions = optionsOf(WIDGET);
export const fitOptions = optionsOf("direction");
export const camera = optionsOf("position target up projection fov");
export const limits = optionsOf("distance polar");
export const change = optionsOf(MESH);
export const view = recordOf("view projection viewport depth");
export const gap = recordOf("from to text");
export const setEntry = recordOf("object triangles edges");

const meshRecord = recordOf(MESH);

export function mesh(value: unknown, label: string): check.Fields {
  const fields = meshRecord(check.fields(value, label), label);
  // Other libraries' words. Without its indices, a mesh would be taken for one that has none.
  const other = ["index", "cells", "triangles"].find((name) => fields[name] && typeof fields[name] === "object");
  if (other && !("indices" in fields)) throw misspelt(label, other, "indices");
  return fields;
}
