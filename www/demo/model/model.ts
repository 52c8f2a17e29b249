// The model on show, and what the demo has found out about it.

import type { ObjectInfo, Scene, SceneNode, Vec3 } from "raypick";
import type { Scale } from "../format.js";
import { distance } from "../vectors.js";
import { isCadPart, MOST_TRIANGLES } from "./cad-part.js";
import { fingerprintOf, sampledFingerprintOf } from "./fingerprint.js";
import { nodesFrom, type Outline, outlineOf, PartTree } from "./part-tree.js";
import { propertyName } from "./properties.js";

export type Up = "y" | "z";

export interface Model extends Scale {
  readonly name: string;
  /** A sample has none. */
  readonly file?: File;
  /** The ids that the load gave. They differ from load to load, but an object's place here does not. */
  readonly objects: readonly number[];
  /** Those objects as they were then. */
  readonly infos: readonly ObjectInfo[];
  /** "lines" may have points among them. */
  readonly primitive: ObjectInfo["primitive"];
  /** What one of its `triangles` is called. */
  readonly noun: string;
  /** Of each object. */
  readonly triangles: readonly number[];
  readonly total: number;
  /** Of the box round it, along x, y and z. */
  readonly extent: readonly number[];
  readonly up: Up;
  /** From the model to the camera in the first view, where it has one of its own. */
  readonly direction?: Vec3;
  readonly tree: PartTree;
  /** Whether all of its objects belong to one node, which is then no part of it. */
  readonly isOneNode: boolean;
  /** Whether it has faces as a CAD program makes them. */
  readonly isMachined: boolean;
  /** Whether it is also small enough to work them out unasked. */
  readonly isCad: boolean;
  /** Differs for models that differ anywhere, in the order of their triangles too. */
  readonly fingerprint: string;
  readonly sampledFingerprint: string;
  hasEdge(object: number, id: number): boolean;
}

const NOUNS = { triangles: "triangle", lines: "segment", points: "point" } as const;
const UNITS: Record<string, string> = {
  micron: "µm",
  millimeter: "mm",
  centimeter: "cm",
  meter: "m",
  inch: "in",
  foot: "ft",
};

/** A 3MF states its unit, and a glTF is in metres. STL, OBJ and PLY do not say. */
function unitOf(name: string, top: SceneNode | undefined): string | undefined {
  if (/\.gl(b|tf)$/i.test(name)) return "m";
  return UNITS[Object(top?.extras).unit];
}

/** STL, OBJ and PLY do not say. Slicers take an STL's z as up, and a survey's points have an intensity or a class. */
function upOf(name: string, info: ObjectInfo): Up {
  const isSurvey = info.primitive === "points" && (propertyName(info, "intensity") || propertyName(info, "class"));
  return isSurvey || /\.(stl|3mf|la[sz]|xyz|pts|csv)$/i.test(name) ? "z" : "y";
}

function extentOf(infos: readonly ObjectInfo[]): number[] {
  // An object with nothing to show has a box without size, at its origin.
  const boxes = infos.map(({ bounds }) => bounds).filter(([min, max]) => distance(min, max) > 0);
  return ([0, 1, 2] as const).map((axis) => {
    const low = boxes.reduce((least, [min]) => Math.min(least, min[axis]), Infinity);
    return boxes.reduce((most, [, max]) => Math.max(most, max[axis] - low), 0);
  });
}

export function describeModel(
  scene: Scene,
  name: string,
  objects: readonly number[],
  outline?: readonly Outline[],
): Model {
  const own = new Set(objects);
  const infos = scene.objects().filter(({ id }) => own.has(id));
  const [first] = infos as [ObjectInfo];
  const nodes = nodesFrom(scene, first.node);
  const sizes = infos.map(({ bounds: [min, max] }) => distance(min, max));
  const triangles = infos.map((info) => info.triangles);
  const total = triangles.reduce((sum, count) => sum + count, 0);
  const kinds = new Set(infos.map((info) => info.primitive));
  const primitive = kinds.has("triangles") ? "triangles" : kinds.has("lines") ? "lines" : "points";
  const hasFaces = primitive === "triangles";
  const isMachined = hasFaces && isCadPart(scene, infos, total);
  const fingerprint = fingerprintOf(scene, infos);
  return {
    name,
    objects,
    infos,
    primitive,
    noun: kinds.size > 1 ? "element" : NOUNS[primitive],
    triangles,
    total,
    extent: extentOf(infos),
    up: upOf(name, first),
    unit: unitOf(name, nodes[0]),
    tree: new PartTree(outline ?? outlineOf(nodes, infos, name)),
    isOneNode: infos.length > 1 && first.node !== undefined && infos.every(({ node }) => node === first.node),
    isMachined,
    isCad: isMachined && total <= MOST_TRIANGLES,
    hasEdge: (object, id) => hasFaces && scene.edge(object, id) !== null,
    size: sizes.filter(Number.isFinite).reduce((most, size) => Math.max(most, size), 0) || 1,
    fingerprint,
    sampledFingerprint: hasFaces ? sampledFingerprintOf(scene, infos) : fingerprint,
  };
}
