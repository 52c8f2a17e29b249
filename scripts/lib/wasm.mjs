// Builds the three wasm files and their glue.

import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { npmProgram, root, run } from "./run.mjs";
import { WASM_TARGET } from "./toolchain.mjs";

/** `inlining` is LLVM's threshold, 5 by default when compiling for size. These are the best for size and speed together. */
const MODULES = [
  { feature: "widget", glue: "core", file: "raypick.wasm", inlining: 15 },
  { feature: "readers", glue: "readers", file: "readers.wasm", inlining: 30 },
  { feature: "draco", glue: "draco", file: "readers-draco.wasm", inlining: 30 },
];
const OPTIMISE = [
  // The first kilobyte is the far end of the stack, and new memory is zero.
  "--low-memory-unused",
  "--zero-filled-memory",
  // V8 optimises a function only between calls, so one that Rust kept apart must stay apart.
  "--one-caller-inline-max-function-size=40",
  // Repeated expressions are what gzip is best at.
  "--skip-pass=local-cse",
  "-Oz",
  "-Oz",
  // Instances of one generic function end up side by side, where gzip sees how alike they are.
  "--reorder-functions-by-name",
  "--strip-producers",
  "--strip-target-features",
];
const glueFolder = join(root, "js", "wasm");
const targetFolder = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");

/** `debug` keeps function names, for a profiler or twiggy, and the messages of panics. */
export async function buildWasm(dist, { debug = false } = {}) {
  mkdirSync(dist, { recursive: true });
  for (const { feature, glue, file, inlining } of MODULES) {
    // A folder each, or every build would overwrite the last one's output and cargo would do all three again.
    const target = join(targetFolder, `wasm-${glue}`);
    const features = ["--no-default-features", "--features", debug ? `${feature},panic-messages` : feature];
    const library = ["--release", "--locked", "--lib", "--crate-type", "cdylib", ...features];
    const tuning = `-Cllvm-args=-inline-threshold=${inlining}`;
    run("cargo", ["rustc", ...library, "--target", WASM_TARGET, "--target-dir", target, "--", tuning]);

    const compiled = join(target, WASM_TARGET, "release", "raypick.wasm");
    const hash = createHash("sha256");
    for (const input of [compiled, new URL(import.meta.url), new URL("shrink.mjs", import.meta.url)])
      hash.update(readFileSync(input));
    const [stamp, stampFile] = [hash.digest("hex"), join(glueFolder, `${glue}.stamp`)];
    if (!existsSync(stampFile) || readFileSync(stampFile, "utf8") !== stamp) {
      await bindAndOptimise(compiled, glue, debug);
      writeFileSync(stampFile, stamp);
    }
    copyFileSync(join(glueFolder, `${glue}_bg.wasm`), join(dist, file));
  }
}

async function bindAndOptimise(compiled, name, debug) {
  run("wasm-bindgen", [
    "--target",
    "web",
    "--omit-default-module-path",
    "--out-dir",
    glueFolder,
    "--out-name",
    name,
    compiled,
  ]);
  const [wasmFile, glueFile] = [join(glueFolder, `${name}_bg.wasm`), join(glueFolder, `${name}.js`)];
  if (!debug) {
    // Imported late, because the packages may only just have been installed.
    const { shrink } = await import("./shrink.mjs");
    const { wasm, glue } = shrink(readFileSync(wasmFile), readFileSync(glueFile, "utf8"));
    writeFileSync(wasmFile, wasm);
    writeFileSync(glueFile, glue);
  }
  run(npmProgram("wasm-opt"), [...OPTIMISE, debug ? "--debuginfo" : "--strip-debug", wasmFile, "-o", wasmFile]);
}
