// The model on show, and replacing it with a file's.

import type { LoadProgress, Scene } from "raypick";
import { element, setText } from "./dom.js";
import { showFailure, showMessage } from "./message.js";

export interface Model {
  readonly name: string;
  /** The ids that the load gave. They differ from load to load, but an object's place here does not. */
  readonly objects: readonly number[];
}

const MODEL_NAME = /\.(stl|obj|ply|gltf|glb)$/i;
const STAGES = { download: "Reading", parse: "Parsing", build: "Building" };

let current: AbortController | undefined;

function showProgress(name: string, { stage, fraction }: LoadProgress): void {
  element("#loading", HTMLElement).hidden = false;
  element("#progress", HTMLProgressElement).value = fraction;
  setText("#loading-stage", `${STAGES[stage]} ${name}`);
}

/** Adds the model among these files to the scene. Undefined if that fails, or if a later call overtakes it. */
export async function loadModel(scene: Scene, chosen: readonly File[]): Promise<Model | undefined> {
  const file = chosen.find(({ name }) => MODEL_NAME.test(name)) ?? chosen[0];
  if (!file) return undefined;
  current?.abort();
  current = new AbortController();
  const { signal } = current;
  showMessage("");
  showProgress(file.name, { stage: "download", fraction: 0 });
  try {
    const objects = await scene.load(file, {
      files: Object.fromEntries(chosen.map((other) => [other.name, other])),
      signal,
      onProgress: (progress) => showProgress(file.name, progress),
      onWarning: (warning) => showMessage(`${file.name}: ${warning}`),
    });
    return { name: file.name, objects };
  } catch (error) {
    if (!signal.aborted) showFailure(`Could not open ${file.name}`, error);
    return undefined;
  } finally {
    if (!signal.aborted) element("#loading", HTMLElement).hidden = true;
  }
}
