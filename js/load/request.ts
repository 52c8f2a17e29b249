// Checks the arguments of `Scene.load`.

import * as args from "../arguments.js";
import type { Fields } from "../check.js";
import * as check from "../check.js";
import { isLocation } from "../init.js";
import * as names from "../names.js";
import { type Fetch, resolveUrl } from "../platform.js";
import { checkTexture } from "../texture.js";
import type { LoadProgress } from "../types.js";
import { meshFields } from "../upload.js";
import type { StateRecord } from "../wasm/core.js";
import type { FileFormat } from "../wasm/readers.js";
import { GivenFiles } from "./given-files.js";
import { FORMATS } from "./protocol.js";
import { inMemory, type Location } from "./sources.js";

export interface LoadRequest {
  readonly input:
    | { readonly location: Location }
    | { readonly mesh: Fields; readonly state: StateRecord; readonly texture: ImageBitmapSource | undefined };
  readonly hint: FileFormat | undefined;
  readonly files: GivenFiles;
  readonly fetch: Fetch | undefined;
  /** False also where images cannot be decoded, as in Node. */
  readonly textures: boolean;
  readonly allPrimitives: boolean;
  readonly followsSides: boolean;
  readonly unit: string | undefined;
  readonly signal: AbortSignal | undefined;
  onProgress(progress: LoadProgress): void;
  onWarning(message: string): void;
}

export function checkRequest(source: unknown, options: unknown): LoadRequest {
  const fields = names.loadOptions(options);
  const { format, files: given, fetch, textures, sides, primitives, unit, signal, onProgress, onWarning } = fields;
  // Other calls know these two names, but not with such values.
  if (typeof fields.texture === "boolean") throw names.misspelt("options", "texture", "textures");
  if (fields.side === "file") throw names.misspelt("options", "side", "sides");
  if (fetch !== undefined && typeof fetch !== "function") throw check.wrong("fetch", "a function", fetch);
  const files = new GivenFiles(given);
  return {
    input: checkInput(source),
    hint: format === undefined ? undefined : check.choice(format, "format", FORMATS),
    files,
    fetch: fetch as Fetch | undefined,
    textures: check.optional(textures, "textures", check.flag) !== false && typeof createImageBitmap === "function",
    allPrimitives: primitives !== undefined && check.choice(primitives, "primitives", ["all"]) === "all",
    followsSides: sides !== undefined && check.choice(sides, "sides", ["both", "file"]) === "file",
    unit: unit === undefined ? undefined : check.choice(unit, "unit", ["millimeter", "centimeter", "meter", "inch"]),
    signal: check.optional(signal, "signal", check.signal),
    onProgress: check.callback(onProgress ?? (() => {}), "onProgress"),
    onWarning: check.callback(onWarning ?? ((message: string) => console.warn(`raypick: ${message}`)), "onWarning"),
  };
}

function checkInput(source: unknown): LoadRequest["input"] {
  const location = isLocation(source) && source !== "" ? resolveUrl(source) : inMemory(source, "source");
  if (location) return { location };
  if ((source as Fields | null | undefined)?.positions === undefined) {
    throw check.wrong("source", "a URL, a Blob, bytes or an object with positions", source);
  }
  const mesh = meshFields(names.mesh(source, "source"));
  return { state: args.meshState(source as Fields), mesh, texture: checkTexture((source as Fields).texture, mesh) };
}
