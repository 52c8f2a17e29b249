// The model on show, and loading another from files.

import type { LoadProgress, Scene } from "raypick";
import { element, setText } from "./dom.js";
import type { Files } from "./files.js";
import { showFailure, showMessage, showWarnings } from "./message.js";

export interface Model {
  readonly name: string;
  /** The ids that the load gave. They differ from load to load, but an object's place here does not. */
  readonly objects: readonly number[];
  /** Of each object. */
  readonly triangles: readonly number[];
  /** Tells models apart that have the same counts. */
  readonly fingerprint: string;
}

export const MODEL_NAME = /\.(stl|obj|ply|gltf|glb|3mf)$/i;
const STAGES = { download: "Reading", parse: "Parsing", build: "Building" };
const SAMPLES = 32;

/** The fingerprint is the area and a weighted sum of some triangles' corners, so it changes with their order too. */
export function describeModel(scene: Scene, name: string, objects: readonly number[]): Model {
  const triangles = objects.map((id) => scene.object(id).triangles);
  const samples = Array.from({ length: SAMPLES }, (_, sample) => {
    const share = (sample + 0.5) / SAMPLES;
    const place = Math.floor(share * objects.length);
    return { object: objects[place] as number, triangles: [Math.floor(share * (triangles[place] as number))] };
  });
  const sum = scene.corners(samples).reduce((total, value, at) => total + (value || 0) * Math.sqrt(at + 1), 0);
  const { area } = scene.measure(objects.map((object) => ({ object })));
  return { name, objects, triangles, fingerprint: `${area.toPrecision(8)} ${sum.toPrecision(8)}` };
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
    return describeModel(scene, file.name, objects);
  } catch (error) {
    if (!signal.aborted) showFailure(`Could not open ${file.name}`, error);
    return undefined;
  } finally {
    if (!signal.aborted) element("#loading", HTMLElement).hidden = true;
  }
}
