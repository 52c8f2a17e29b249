// The readers' wasm files, of which a load fetches only those that its model needs.

import { assetUrl } from "../init.js";
import { ASSET_ADVICE, compileWasm } from "../modules.js";
import type { FileFormat, ReaderModule } from "../wasm/readers.js";

const FILES: Record<ReaderModule, [name: string, beside: () => URL]> = {
  plain: ["readers.wasm", () => new URL("./readers.wasm", import.meta.url)],
  gltf: ["readers-gltf.wasm", () => new URL("./readers-gltf.wasm", import.meta.url)],
  draco: ["readers-draco.wasm", () => new URL("./readers-draco.wasm", import.meta.url)],
  "3mf": ["readers-3mf.wasm", () => new URL("./readers-3mf.wasm", import.meta.url)],
  las: ["readers-las.wasm", () => new URL("./readers-las.wasm", import.meta.url)],
};

/** By a format's name or a file's ending. */
const READERS = new Map<string | undefined, ReaderModule>([
  ["glb", "gltf"],
  ["gltf", "gltf"],
  ["3mf", "3mf"],
  ["las", "las"],
  ["laz", "las"],
]);

const modules = new Map<string, Promise<WebAssembly.Module>>();

/** Compiled once and shared by every worker. A failure is forgotten, so that the next load tries again. */
export function compileReader(reader: ReaderModule): Promise<WebAssembly.Module> {
  const [name, beside] = FILES[reader];
  const url = assetUrl(name, beside);
  let module = modules.get(url.href);
  if (!module) {
    module = compileWasm(url, name, ASSET_ADVICE);
    modules.set(url.href, module);
    module.catch(() => modules.delete(url.href));
  }
  return module;
}

/** Fetches the reader that a model's name suggests, while the model's server has yet to answer. */
export function prefetchReader(url: URL, hint: FileFormat | undefined): void {
  if (!url.protocol.startsWith("http")) return;
  const format = hint ?? url.pathname.split(".").pop()?.toLowerCase();
  compileReader(READERS.get(format) ?? "plain");
}

/** A guess that saves a download and a copy. Every reader tells the format itself, and hands on what is not its own. */
export function likelyReader(start: Uint8Array | undefined): ReaderModule {
  const text = new TextDecoder().decode(start?.slice(0, 32));
  if (text.startsWith("LASF")) return "las";
  return /^(glTF|\s*\{)/.test(text) ? "gltf" : text.startsWith("PK\x03\x04") ? "3mf" : "plain";
}
