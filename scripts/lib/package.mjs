// Builds the npm package into dist/.

import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildIds } from "./build-id.mjs";
import { npmProgram, root, run } from "./run.mjs";
import { ensurePackages, ensureRust } from "./toolchain.mjs";
import { buildWasm } from "./wasm.mjs";

const ENTRY_POINTS = ["js/index.ts", "js/element.ts", "js/three.ts"];

/** The options are those of `buildWasm`. A quick build also leaves out the declarations. */
export async function buildPackage(options = {}) {
  ensureRust();
  ensurePackages();
  const dist = join(root, "dist");
  rmSync(dist, { recursive: true, force: true });
  const { wasm, scripts } = buildIds();
  await buildWasm(dist, wasm, options);
  writeFileSync(
    join(root, "js/wasm/build-id.ts"),
    `export const WASM_BUILD = "${wasm}";\nexport const SCRIPT_BUILD = "${scripts}";\n`,
  );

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
  if (!options.quick) run(npmProgram("tsc"), ["-p", "tsconfig.json"]);
}
