// The wasm file that has `segment` and `path`, which is fetched on first use.

import { assetUrl } from "./init.js";
import { ASSET_ADVICE, compileWasm } from "./modules.js";
import { host } from "./traps.js";
import { set_scan_module } from "./wasm/core.js";
import instantiate, { MeshCopy, start } from "./wasm/scans.js";

let loading: Promise<void> | undefined;

/** A failure is forgotten, so that the next call tries again. */
export function loadScans(): Promise<void> {
  loading ??= load().catch((error) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

async function load(): Promise<void> {
  const url = assetUrl("scans.wasm", () => new URL("./scans.wasm", import.meta.url));
  await instantiate({ module_or_path: await compileWasm(url, "scans.wasm", ASSET_ADVICE) });
  start(host);
  set_scan_module({ copy: (header) => new MeshCopy(header) });
}
