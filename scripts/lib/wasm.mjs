// Builds the four wasm files and their glue: cargo, then wasm-bindgen, then wasm-opt.

import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { npmProgram, output, root, run, start, stop } from "./run.mjs";
import { WASM_TARGET } from "./toolchain.mjs";

const MODULES = [
  { feature: "widget", glue: "core", file: "raypick.wasm" },
  { feature: "readers", glue: "readers", file: "readers.wasm" },
  { feature: "draco", glue: "draco", file: "readers-draco.wasm" },
  { feature: "3mf", glue: "three-mf", file: "readers-3mf.wasm" },
];
const OPTIMISE = [
  "-Os",
  // V8 optimises a function only between calls, so one that Rust kept apart must stay apart.
  "--one-caller-inline-max-function-size=40",
  "--strip-producers",
];
const glueFolder = join(root, "js", "wasm");
const targetFolder = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");

/** A panic names its source file. These flags keep the builder's folders out of that name. */
function pathRemapping() {
  const metadata = output("cargo", ["metadata", "--locked", "--format-version=1", "--filter-platform", WASM_TARGET]);
  if (!metadata) stop("cargo could not fetch the dependencies; `cargo fetch --locked` says why");
  const crates = JSON.parse(metadata).packages.filter(({ source }) => source);
  const registries = new Set(crates.map((crate) => dirname(dirname(crate.manifest_path))));
  const prefixes = [`${output("rustc", ["--print", "sysroot"])}=rust`, ...[...registries].map((at) => `${at}=crates`)];
  return prefixes.map((prefix) => `--remap-path-prefix=${prefix}`);
}

/**
 * `names` keeps the functions' names, for a profiler or twiggy. `quick` compiles incrementally and leaves out wasm-opt,
 * for a person who is editing.
 */
export async function buildWasm(dist, buildId, { names = false, quick = false } = {}) {
  mkdirSync(dist, { recursive: true });
  const profile = quick ? "quick" : "release";
  const rustflags = `target.${WASM_TARGET}.rustflags=${JSON.stringify(pathRemapping())}`;
  // Link-time optimisation takes one core each.
  const builds = MODULES.map(async ({ feature, glue, file }) => {
    // A folder each, or every build would overwrite the last one's output and cargo would do them all again.
    const target = join(targetFolder, `wasm-${glue}`);
    const library = ["--locked", "--lib", "--crate-type", "cdylib", "--no-default-features", "--features", feature];
    const settings = ["--profile", profile, "--target", WASM_TARGET, "--target-dir", target, "--config", rustflags];
    const env = { RAYPICK_BUILD: `${file} ${buildId}` };
    if (!(await start("cargo", ["rustc", ...library, ...settings], { env }))) return false;

    const compiled = join(target, WASM_TARGET, profile, "raypick.wasm");
    const optimise = quick ? undefined : [...OPTIMISE, names ? "--debuginfo" : "--strip-debug"];
    const stamp = createHash("sha256").update(readFileSync(compiled)).update(String(optimise)).digest("hex");
    const [stampFile, bound] = [join(glueFolder, `${glue}.stamp`), join(glueFolder, `${glue}_bg.wasm`)];
    if (!existsSync(stampFile) || readFileSync(stampFile, "utf8") !== stamp) {
      const into = ["--out-dir", glueFolder, "--out-name", glue];
      run("wasm-bindgen", ["--target", "web", "--omit-default-module-path", ...into, compiled]);
      if (optimise) run(npmProgram("wasm-opt"), [...optimise, bound, "-o", bound]);
      writeFileSync(stampFile, stamp);
    }
    copyFileSync(bound, join(dist, file));
    return true;
  });
  if ((await Promise.all(builds)).includes(false)) stop("the Rust code does not compile");
  writeLayout(join(glueFolder, "core_bg.wasm"));
}

/** The offsets of the block in `src/bindings/block.rs`, which the compiler has put into a custom section. */
function writeLayout(wasm) {
  const [section] = WebAssembly.Module.customSections(new WebAssembly.Module(readFileSync(wasm)), "raypick-layout");
  const entries = Buffer.from(section).toString("latin1").match(/.{32}/gs);
  const constants = entries.map(
    (entry) => `export const ${entry.slice(0, 31).trim().toUpperCase()} = ${entry.charCodeAt(31)};`,
  );
  writeFileSync(join(glueFolder, "layout.ts"), `${constants.join("\n")}\n`);
}
