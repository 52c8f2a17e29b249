// Labels in a PLY file: a `label` property, and for each label a line such as `comment label 3 #009e73 locked "Molar"`.

import type { Scene } from "raypick";
import { formatCount } from "../format.js";
import type { Model, Up } from "../model/model.js";
import { readPlyHeader } from "../model/ply-header.js";
import { bytesOf } from "../palette.js";
import { defaultStyle, isSameStyle, LAST_LABEL, type LabelStyle, type LabelWork } from "./labelling.js";
import { hasMoreLooks, readLooks } from "./ply-source.js";
import { type Column, writePly } from "./ply-writer.js";
import { worldMeshOf } from "./world-mesh.js";

/** CloudCompare puts `scalar_` before a name. */
const PROPERTY = /^(scalar_)?label$/i;
const COMMENT =
  /^comment label (\d+) (#[\da-f]{6})( locked)?( hidden)? ("(?:[ !#-[\]-~]|\\["\\bfnrt]|\\u[\da-f]{4})*")$/gm;
/** All but printable ASCII, and the word that some readers look for anywhere in a header. */
const UNSAFE = /[^ -~]|(?<=end)_(?=header)/gi;

function commentOf(label: number, { name, color, visible, locked }: LabelStyle): string {
  const text = JSON.stringify(name).replace(UNSAFE, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return `label ${label} ${color}${locked ? " locked" : ""}${visible ? "" : " hidden"} ${text}`;
}

function stylesIn(header: string, used: ReadonlySet<number>): Map<number, LabelStyle> {
  const styles = new Map<number, LabelStyle>();
  for (const [, digits, color = "", locked, hidden, text = ""] of header.matchAll(COMMENT)) {
    const [label, style] = [Number(digits), { name: JSON.parse(text), color, visible: !hidden, locked: !!locked }];
    if (label <= LAST_LABEL && !(used.has(label) && isSameStyle(style, defaultStyle(label)))) styles.set(label, style);
  }
  return styles;
}

function labelsIn(values: Uint16Array): Set<number> {
  const isUsed = new Uint8Array(LAST_LABEL + 1);
  for (let at = 0; at < values.length; at++) isUsed[values[at] as number] = 1;
  return new Set([...isUsed.keys()].filter((label) => label > 0 && isUsed[label]));
}

/** Undefined if the model's file has no labels. */
export async function readLabelledPly(
  scene: Scene,
  { objects: [object = 0], file, triangles, primitive }: Model,
): Promise<{ work: LabelWork; warning?: string } | undefined> {
  const name = scene.object(object).properties.find((one) => PROPERTY.test(one));
  if (!name || !file || triangles.length > 1) return undefined;
  const { per, values: given } = scene.property(object, name);
  let values: Uint16Array = new Uint16Array(given.length);
  let [strays, example] = [0, 0];
  for (let at = 0; at < given.length; at++) {
    const value = given[at] as number;
    if ((value & LAST_LABEL) === value) values[at] = value;
    else if (strays++ === 0) example = Number(value.toPrecision(7));
  }
  if (per === "vertex" && primitive !== "points") {
    values = (primitive === "lines" ? bySegment : byTriangle)(values, scene.geometry(object).indices);
  }
  const styles = stylesIn((await readPlyHeader(file)) ?? "", labelsIn(values));
  const warning = `"${name}" has ${formatCount(strays, "value")}, such as ${example}, that cannot be a label: a whole number from 0 to 65,535. Those places have no label.`;
  return { work: { values, styles }, ...(strays > 0 && { warning }) };
}

const bySegment = (labels: Uint16Array, indices: Uint32Array): Uint16Array =>
  new Uint16Array(indices.length / 2).map((_, segment) => labels[indices[2 * segment] as number] as number);

/** A triangle takes the label that two of its corners share, or else its first corner's. */
function byTriangle(labels: Uint16Array, indices: Uint32Array): Uint16Array {
  const at = (corner: number) => labels[indices[corner] as number] as number;
  return new Uint16Array(indices.length / 3).map((_, triangle) => {
    const first = 3 * triangle;
    return at(first + 1) === at(first + 2) ? at(first + 1) : at(first);
  });
}

/** Several objects become one mesh, in which each face has its object's place, and its colour unless the vertices have one. */
function objectColumns(scene: Scene, { objects, triangles, total }: Model, hasColors: boolean): Column[] {
  if (objects.length === 1) return [];
  const rows = objects.map((object, place) => [...(hasColors ? [] : bytesOf(scene.object(object).color)), place]);
  return [...(hasColors ? [] : ["red", "green", "blue"]), "object"].map((name, column) => {
    const values = new Uint32Array(total);
    let start = 0;
    for (const [place, count] of triangles.entries()) {
      values.fill(rows[place]?.[column] as number, start, start + count);
      start += count;
    }
    return { name, per: "triangle", values };
  });
}

/** The whole model, with its properties and vertex colours, and the face colours and normals of a PLY that it came from. */
export async function writeLabelledPly(
  scene: Scene,
  model: Model,
  { values, styles }: LabelWork,
  up: Up,
): Promise<{ content: Blob; warning?: string }> {
  const { objects, file } = model;
  const [object = 0] = objects;
  let mesh = worldMeshOf(scene, model);
  const properties = objects.length === 1 ? scene.object(object).properties : [];
  const columns: Column[] = [
    ...objectColumns(scene, model, mesh.colors !== undefined),
    ...properties
      .filter((name) => !PROPERTY.test(name) && !/^alpha$/i.test(name))
      .map((name) => ({ name, ...scene.property(object, name) })),
    { name: "label", per: "triangle", values, type: "ushort" },
  ];
  let warning: string | undefined;
  try {
    const header = file && (await readPlyHeader(file));
    if (header && hasMoreLooks(header)) {
      columns.unshift(...(await readLooks(file, header)));
      mesh = { ...mesh, colors: undefined };
    }
    const mayHaveMore = model.primitive === "triangles" && file && !/\.stl$/i.test(file.name);
    if (header ? /^comment TextureFile/im.test(header) : mayHaveMore) {
      warning = `Saved. Any textures or colours of single faces of ${model.name} are not in the PLY.`;
    }
  } catch {
    warning = `Saved with its labels, but with no normals or face colours: ${model.name} could not be read again.`;
  }
  const listed = [...new Set([...labelsIn(values), ...styles.keys()])].sort((a, b) => a - b);
  const comments = listed.map((label) => commentOf(label, styles.get(label) ?? defaultStyle(label)));
  return { content: writePly(mesh, columns, [`up ${up}`, ...comments]), warning };
}
