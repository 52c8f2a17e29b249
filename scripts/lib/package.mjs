// Builds the npm package into dist/.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { npmProgram, root, run } from "./run.mjs";
import { ensurePackages, ensureRust, ensureWasmBindgen } from "./toolchain.mjs";
import { buildWasm } from "./wasm.mjs";

const ENTRY_POINTS = ["js/index.ts", "js/element.ts", "js/three.ts"];

export async function buildPackage(options) {
  ensureRust();
  ensurePackages();
  ensureWasmBindgen();
  const dist = join(root, "dist");
  rmSync(dist, { recursive: true, force: true });
  await buildWasm(dist, options);

  const { build } = await import("esbuild");
  const common = {
    absWorkingDir: root,
    outdir: dist,
    bundle: true,
    format: "esm",
    target: "es2022",
    minify: true,
    sourcemap: true,
  };
  await build({ ...common, entryPoints: ENTRY_POINTS, splitting: true });
  await build({ ...common, entryPoints: ["js/load/worker.ts"] });
  run(npmProgram("tsc"), ["-p", "tsconfig.json"]);
}
