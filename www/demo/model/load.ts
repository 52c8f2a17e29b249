// Loads a model from files or from the web, and shows the progress.

import type { LoadOptions, LoadProgress, Scene } from "raypick";
import { element, setText } from "../dom.js";
import type { Files } from "../files.js";
import { showFailure, showWarnings } from "../message.js";
import { describeModel, type Model, type Up } from "./model.js";
import { readPlyHeader } from "./ply-header.js";

const STAGES = { download: "Reading", parse: "Parsing", build: "Building" };

/** A failure has been told to the visitor. A load is overtaken by any later one. */
export type Loaded = Model | "failed" | "overtaken";

let current: AbortController | undefined;

export const isLoading = (): boolean => current !== undefined;

export function stopLoading(): void {
  current?.abort();
  current = undefined;
  element("#loading", HTMLElement).hidden = true;
}

function showProgress(name: string, { stage, fraction }: LoadProgress): void {
  element("#loading", HTMLElement).hidden = false;
  element("#progress", HTMLProgressElement).value = fraction;
  setText("#loading-stage", `${STAGES[stage]} ${name}`);
}

/** Adds the model at this path to the scene. */
export function loadModel(scene: Scene, path: string, files: Files): Promise<Loaded> {
  const file = files.get(path) as File;
  const folder = path.slice(0, -file.name.length);
  const byName = [...files.values()].map((other) => [other.name, other]);
  const byPath = [...files].flatMap(([at, other]) => (at.startsWith(folder) ? [[at.slice(folder.length), other]] : []));
  return load(scene, file.name, async () => ({
    file,
    source: file,
    files: Object.fromEntries([...byName, ...byPath]),
  }));
}

/** The same for a model on the web. The files that it refers to are fetched beside it. */
export function fetchModel(scene: Scene, address: string): Promise<Loaded> {
  const name =
    address
      .replace(/[?#].*/, "")
      .split("/")
      .at(-1) || "model";
  return load(scene, name, async (signal) => {
    const source = new URL(address, location.href);
    const response = await fetch(source, { signal });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    // Kept, since a PLY's comments hold the names of its labels.
    const file = new File([await response.blob()], name);
    const fetchOnce: LoadOptions["fetch"] = async (url, init) => {
      if (url.origin !== source.origin) throw new Error("it is not on the model's own server");
      return url.href === source.href ? new Response(file) : fetch(url, init);
    };
    return { file, source, fetch: fetchOnce };
  });
}

type Opening = LoadOptions & { readonly file: File; readonly source: File | URL };

async function load(scene: Scene, name: string, open: (signal: AbortSignal) => Promise<Opening>): Promise<Loaded> {
  stopLoading();
  current = new AbortController();
  const { signal } = current;
  showProgress(name, { stage: "download", fraction: 0 });
  try {
    const warnings: string[] = [];
    const { file, source, ...options } = await open(signal);
    const up = /^comment up ([yz])$/m.exec((await readPlyHeader(file)) ?? "")?.[1] as Up | undefined;
    const objects = await scene.load(source, {
      ...options,
      // A table may begin with a title, which tells nothing.
      format: /\.(xyz|pts|csv)$/i.test(file.name) ? "xyz" : undefined,
      signal,
      onProgress: (progress) => showProgress(file.name, progress),
      onWarning: (warning) => warnings.push(warning),
    });
    // Coordinates that are not finite load, with a warning, so that the rest keep their numbers.
    const refusal = warnings.find((warning) => warning.startsWith("nothing of the model can be shown"));
    if (refusal) {
      for (const object of objects) scene.remove(object);
      throw new Error(refusal);
    }
    showWarnings(file.name, warnings);
    return { ...describeModel(scene, file.name, objects), file, ...(up && { up }) };
  } catch (error) {
    if (signal.aborted) return "overtaken";
    showFailure(`Could not open ${name}`, error);
    return "failed";
  } finally {
    if (!signal.aborted) stopLoading();
  }
}
