import * as check from "./check.js";
import { invalid, makeError, messageOf } from "./errors.js";
import { checkBuild, compileWasm, requireWasm } from "./modules.js";
import { optionsOf } from "./names.js";
import { installedFile, resolveUrl, URL_SCHEME } from "./platform.js";
import { host } from "./traps.js";
import instantiate, { block_address, start } from "./wasm/core.js";

const ADVICE = "Serve the package's raypick.wasm there, or say where it is with the `wasm` option of init()";

let loading: Promise<void> | undefined;
let loaded: { readonly memory: WebAssembly.Memory; readonly blockAddress: number } | undefined;
let assetFolder: URL | undefined;

/** Loads the wasm module. Safe to call many times, also at once. Needs no argument in browsers, bundlers, workers or Node. */
export async function init(options?: {
  /** The core module, where it is not beside the package's script. */
  wasm?: string | URL | BufferSource | WebAssembly.Module;
  /** A folder that holds the package's `.wasm` files and `worker.js`, for a bundler that does not copy them. */
  assets?: string | URL;
}): Promise<void> {
  const { wasm, assets } = optionsOf("wasm assets")(options);
  if (assets !== undefined) {
    if (!isLocation(assets)) throw check.wrong("assets", "a URL", assets);
    assetFolder = resolveUrl(String(assets).replace(/\/?$/, "/"));
  }
  // A failure is forgotten, so that the next call tries again.
  loading ??= load(wasm).catch((error) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

/** @internal */
export const isLocation = (value: unknown): value is string | URL =>
  typeof value === "string" || check.kindOf(value) === "URL";

/**
 * @internal
 * Bundlers copy a file that is written as `new URL("./name", import.meta.url)`, so each caller spells its own out.
 */
export function assetUrl(name: string, beside: () => URL): URL {
  if (assetFolder) return new URL(name, assetFolder);
  // Older Vite serves the scripts from its cache in development, and leaves the other files where npm put them.
  const href = beside().href.replace("/node_modules/.vite/deps/", "/node_modules/raypick/dist/");
  if (URL_SCHEME.test(href)) return new URL(href);
  // Next.js, and webpack with `url: "relative"`, make a look-alike of a URL that holds only a path on the site.
  const { location } = globalThis;
  // A server has no site to ask, and a worker that was started from a blob: has only its origin.
  if (!location) return installedFile(name) ?? resolveUrl(href);
  return location.protocol === "blob:" ? new URL(href, location.origin) : resolveUrl(href);
}

async function load(wasm: unknown): Promise<void> {
  requireWasm();
  const source = wasm ?? assetUrl("raypick.wasm", () => new URL("./raypick.wasm", import.meta.url));
  const given = isLocation(source) ? await compileWasm(resolveUrl(source), "raypick.wasm", ADVICE) : source;
  const code = given instanceof WebAssembly.Module ? given : check.bufferSource(given, "wasm");
  if (!code) throw check.wrong("wasm", "a URL, bytes or a WebAssembly.Module", wasm);
  try {
    const module = code instanceof Uint8Array ? await WebAssembly.compile(code as Uint8Array<ArrayBuffer>) : code;
    const { memory } = await instantiate({ module_or_path: checkBuild(module, "raypick.wasm") });
    start(host);
    loaded = { memory, blockAddress: block_address() };
  } catch (cause) {
    throw invalid(`the \`wasm\` module is not this version's raypick.wasm, or cannot run here: ${messageOf(cause)}`);
  }
}

/** @internal */
export function requireInit(): NonNullable<typeof loaded> {
  if (!loaded) throw makeError("not-initialized", "raypick is not loaded yet: call `await init()` first");
  return loaded;
}
