// The model on show, and loading another from files.

import type { LoadProgress, Scene } from "raypick";
import { isCadPart } from "./cad-part.js";
import { element, setText } from "./dom.js";
import type { Files } from "./files.js";
import { fingerprintOf, sampledFingerprintOf } from "./fingerprint.js";
import type { Scale } from "./format.js";
import { showFailure, showMessage, showWarnings } from "./message.js";

export interface Model extends Scale {
  readonly name: string;
  /** The built-in model has none. */
  readonly file?: File;
  /** The ids that the load gave. They differ from load to load, but an object's place here does not. */
  readonly objects: readonly number[];
  /** Of each object. */
  readonly triangles: readonly number[];
  /** Whether it has faces as a CAD program makes them, and is small enough to work them out unasked. */
  readonly isCad: boolean;
  /** Differs for models that differ anywhere, in the order of their triangles too. */
  readonly fingerprint: string;
  readonly sampledFingerprint: string;
  hasEdge(object: number, id: number): boolean;
}

export const MODEL_NAME = /\.(stl|obj|ply|gltf|glb|3mf)$/i;
const STAGES = { download: "Reading", parse: "Parsing", build: "Building" };
const UNITS: Record<string, string> = {
  micron: "µm",
  millimeter: "mm",
  centimeter: "cm",
  meter: "m",
  inch: "in",
  foot: "ft",
};

/** A 3MF states its unit, and a glTF is in metres. STL, OBJ and PLY do not say. */
function unitOf(scene: Scene, name: string, object: number): string | undefined {
  if (/\.gl(b|tf)$/i.test(name)) return "m";
  const nodes = new Map(scene.nodes().map((node) => [node.id, node]));
  let top = nodes.get(scene.object(object).node ?? -1);
  while (top && top.parent !== null) top = nodes.get(top.parent);
  return UNITS[Object(top?.extras).unit];
}

export function describeModel(scene: Scene, name: string, objects: readonly number[]): Model {
  const infos = objects.map((id) => scene.object(id));
  const sizes = infos.map(({ bounds: [min, max] }) => Math.hypot(max[0] - min[0], max[1] - min[1], max[2] - min[2]));
  const triangles = infos.map((info) => info.triangles);
  return {
    name,
    objects,
    triangles,
    unit: unitOf(scene, name, objects[0] as number),
    isCad: isCadPart(
      scene,
      objects,
      triangles.reduce((sum, count) => sum + count, 0),
    ),
    hasEdge: (object, id) => scene.edge(object, id) !== null,
    size: sizes.filter(Number.isFinite).reduce((most, size) => Math.max(most, size), 0) || 1,
    fingerprint: fingerprintOf(scene, objects),
    sampledFingerprint: sampledFingerprintOf(scene, objects),
  };
}

let current: AbortController | undefined;

function showProgress(name: string, { stage, fraction }: LoadProgress): void {
  element("#loading", HTMLElement).hidden = false;
  element("#progress", HTMLProgressElement).value = fraction;
  setText("#loading-stage", `${STAGES[stage]} ${name}`);
}

/** Adds the model at this path to the scene. Undefined if that fails, or if a later call overtakes it. */
export async function loadModel(scene: Scene, path: string, files: Files): Promise<Model | undefined> {
  const file = files.get(path) as File;
  const folder = path.slice(0, -file.name.length);
  const byName = [...files.values()].map((other) => [other.name, other]);
  const byPath = [...files].flatMap(([at, other]) => (at.startsWith(folder) ? [[at.slice(folder.length), other]] : []));
  current?.abort();
  current = new AbortController();
  const { signal } = current;
  showMessage("");
  showProgress(file.name, { stage: "download", fraction: 0 });
  try {
    const warnings: string[] = [];
    const objects = await scene.load(file, {
      files: Object.fromEntries([...byName, ...byPath]),
      signal,
      onProgress: (progress) => showProgress(file.name, progress),
      onWarning: (warning) => warnings.push(warning),
    });
    showWarnings(file.name, warnings);
    return { ...describeModel(scene, file.name, objects), file };
  } catch (error) {
    if (!signal.aborted) showFailure(`Could not open ${file.name}`, error);
    return undefined;
  } finally {
    if (!signal.aborted) element("#loading", HTMLElement).hidden = true;
  }
}
