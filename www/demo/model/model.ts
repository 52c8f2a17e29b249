// The model on show, and loading another from files.

import type { LoadOptions, LoadProgress, ObjectInfo, Scene } from "raypick";
import { element, setText } from "../dom.js";
import type { Files } from "../files.js";
import type { Scale } from "../format.js";
import { showFailure, showMessage, showWarnings } from "../message.js";
import { isCadPart } from "./cad-part.js";
import { fingerprintOf, sampledFingerprintOf } from "./fingerprint.js";

export interface Model extends Scale {
  readonly name: string;
  /** The built-in model has none. */
  readonly file?: File;
  /** The ids that the load gave. They differ from load to load, but an object's place here does not. */
  readonly objects: readonly number[];
  /** "lines" may have points among them. */
  readonly primitive: ObjectInfo["primitive"];
  /** What one of its `triangles` is called. */
  readonly noun: string;
  /** Of each object. */
  readonly triangles: readonly number[];
  /** Whether it has faces as a CAD program makes them, and is small enough to work them out unasked. */
  readonly isCad: boolean;
  /** Differs for models that differ anywhere, in the order of their triangles too. */
  readonly fingerprint: string;
  readonly sampledFingerprint: string;
  hasEdge(object: number, id: number): boolean;
}

export const MODEL_NAME = /\.(stl|obj|ply|gltf|glb|3mf|la[sz]|xyz|pts|csv)$/i;
const NOUNS = { triangles: "triangle", lines: "segment", points: "point" } as const;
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
  const kinds = new Set(infos.map((info) => info.primitive));
  const primitive = kinds.has("triangles") ? "triangles" : kinds.has("lines") ? "lines" : "points";
  const hasFaces = primitive === "triangles";
  const fingerprint = fingerprintOf(scene, objects);
  return {
    name,
    objects,
    primitive,
    noun: kinds.size > 1 ? "element" : NOUNS[primitive],
    triangles,
    unit: unitOf(scene, name, objects[0] as number),
    isCad:
      hasFaces &&
      isCadPart(
        scene,
        objects,
        triangles.reduce((sum, count) => sum + count, 0),
      ),
    hasEdge: (object, id) => hasFaces && scene.edge(object, id) !== null,
    size: sizes.filter(Number.isFinite).reduce((most, size) => Math.max(most, size), 0) || 1,
    fingerprint,
    sampledFingerprint: hasFaces ? sampledFingerprintOf(scene, objects) : fingerprint,
  };
}

let current: AbortController | undefined;

function showProgress(name: string, { stage, fraction }: LoadProgress): void {
  element("#loading", HTMLElement).hidden = false;
  element("#progress", HTMLProgressElement).value = fraction;
  setText("#loading-stage", `${STAGES[stage]} ${name}`);
}

/** Adds the model at this path to the scene. Undefined if that fails, or if a later call overtakes it. */
export function loadModel(scene: Scene, path: string, files: Files): Promise<Model | undefined> {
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
export function fetchModel(scene: Scene, address: string): Promise<Model | undefined> {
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

async function load(
  scene: Scene,
  name: string,
  open: (signal: AbortSignal) => Promise<Opening>,
): Promise<Model | undefined> {
  current?.abort();
  current = new AbortController();
  const { signal } = current;
  showMessage("");
  showProgress(name, { stage: "download", fraction: 0 });
  try {
    const warnings: string[] = [];
    const { file, source, ...options } = await open(signal);
    const objects = await scene.load(source, {
      ...options,
      // A table may begin with a title, which tells nothing.
      format: /\.(xyz|pts|csv)$/i.test(file.name) ? "xyz" : undefined,
      signal,
      onProgress: (progress) => showProgress(file.name, progress),
      onWarning: (warning) => warnings.push(warning),
    });
    showWarnings(file.name, warnings);
    return { ...describeModel(scene, file.name, objects), file };
  } catch (error) {
    if (!signal.aborted) showFailure(`Could not open ${name}`, error);
    return undefined;
  } finally {
    if (!signal.aborted) element("#loading", HTMLElement).hidden = true;
  }
}
