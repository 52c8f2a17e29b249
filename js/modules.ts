// Compiles the package's wasm files, and makes sure that each is the one that these scripts were built with.

import { makeError, RaypickError } from "./errors.js";
import { fetchOk, nodeModule, unreachable, unreadable } from "./platform.js";
import { WASM_BUILD } from "./wasm/build-id.js";

export const ASSET_ADVICE =
  "Serve the package's dist folder whole, or say where its files are with the `assets` option of init()";

/** A module with one function, whose one local is a SIMD vector. */
const SIMD_PROBE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 6, 1, 4, 1, 1, 123, 11];

export function requireWasm(): void {
  if (globalThis.WebAssembly?.validate(new Uint8Array(SIMD_PROBE))) return;
  const lacking = globalThis.WebAssembly ? "WebAssembly SIMD" : "WebAssembly, or has it turned off";
  throw makeError("unsupported", `this browser is too old for raypick: it has no ${lacking}`);
}

/** Words for a file of another build than the scripts. Those of early releases do not tell theirs. */
export const mismatch = (found: string | undefined, wanted: string): string =>
  `it is from another build of raypick (${found?.slice(0, 100) ?? "an older one, or none"}), and does not match these scripts (${wanted})`;

/** Throws the words of a mismatch. */
export function checkBuild(module: WebAssembly.Module, name: string): WebAssembly.Module {
  const [section] = WebAssembly.Module.customSections(module, "raypick-build");
  const found = section && new TextDecoder().decode(section);
  // One module of a quick build has several names.
  const words = found?.split(" ") ?? [];
  if (!words.includes(name) || !words.includes(WASM_BUILD)) throw new Error(mismatch(found, `${name} ${WASM_BUILD}`));
  return module;
}

/** `advice` says what to do if the file is missing, is not WebAssembly or is not this build's `name`. */
export async function compileWasm(url: URL, name: string, advice: string): Promise<WebAssembly.Module> {
  try {
    return checkBuild(await compile(url), name);
  } catch (cause) {
    // Where nothing has answered, the file may well be in its place.
    const unanswered = unreachable(url, cause instanceof RaypickError ? cause.cause : cause);
    if (unanswered) throw unanswered;
    const reason = (cause instanceof RaypickError ? cause : unreadable(url, cause)).message;
    throw new RaypickError("fetch-failed", `${reason}. ${advice}`, { cause });
  }
}

async function compile(url: URL): Promise<WebAssembly.Module> {
  const fs = url.protocol === "file:" && nodeModule("fs");
  if (fs) return WebAssembly.compile(new Uint8Array(await fs.promises.readFile(url)));
  const response = await fetchOk(url);
  const type = response.headers.get("content-type");
  if (type?.includes("html")) throw "the server answered with an HTML page";
  // Streaming is faster and lets the browser cache the compiled code, but insists on this type.
  const streams = type === "application/wasm";
  return streams ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}
