// Builds the three wasm files and their glue.

import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { npmProgram, root, run } from "./run.mjs";
import { WASM_TARGET } from "./toolchain.mjs";

const MODULES = [
  { feature: "widget", glue: "core", file: "raypick.wasm" },
  { feature: "readers", glue: "readers", file: "readers.wasm" },
  { feature: "draco", glue: "draco", file: "readers-draco.wasm" },
];
const OPTIMISE = ["-O3", "--strip-producers", "--strip-target-features"];

/** `names` keeps function names in the modules, for a profiler or twiggy. */
export function buildWasm(dist, { names = false } = {}) {
  const glueFolder = join(root, "js", "wasm");
  for (const { feature, glue, file } of MODULES) {
    // A folder each, or every build would overwrite the last one's output and cargo would do all three again.
    const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", `wasm-${glue}`);
    const flags = ["--release", "--locked", "--lib", "--no-default-features", "--features", feature];
    run("cargo", ["build", ...flags, "--target", WASM_TARGET, "--target-dir", target]);

    const compiled = join(target, WASM_TARGET, "release", "raypick.wasm");
    const options = [...OPTIMISE, names ? "--debuginfo" : "--strip-debug"];
    const stamp = createHash("sha256").update(readFileSync(compiled)).update(options.join()).digest("hex");
    const [optimised, stampFile] = [join(target, file), join(glueFolder, `${glue}.stamp`)];
    if (!existsSync(optimised) || !existsSync(stampFile) || readFileSync(stampFile, "utf8") !== stamp) {
      run("wasm-bindgen", [
        "--target",
        "web",
        "--omit-default-module-path",
        "--out-dir",
        glueFolder,
        "--out-name",
        glue,
        compiled,
      ]);
      run(npmProgram("wasm-opt"), [...options, join(glueFolder, `${glue}_bg.wasm`), "-o", optimised]);
      writeFileSync(stampFile, stamp);
    }
    mkdirSync(dist, { recursive: true });
    copyFileSync(optimised, join(dist, file));
  }
}
