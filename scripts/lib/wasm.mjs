// Builds the wasm files and their glue: cargo, then wasm-bindgen, then wasm-opt.

import { createHash } from "node:crypto";
import { copyFileSync, cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { npmProgram, output, root, start, stop } from "./run.mjs";
import { ensureWasmBindgen, WASM_TARGET } from "./toolchain.mjs";

const CORE = { feature: "widget", glue: "core", file: "raypick.wasm" };
const ON_DEMAND = [
  { feature: "readers", glue: "readers", file: "readers.wasm" },
  { feature: "gltf", glue: "gltf", file: "readers-gltf.wasm" },
  { feature: "draco", glue: "draco", file: "readers-draco.wasm" },
  { feature: "3mf", glue: "three-mf", file: "readers-3mf.wasm" },
  { feature: "las", glue: "las", file: "readers-las.wasm" },
  { feature: "scans", glue: "scans", file: "scans.wasm" },
];
const MODULES = [CORE, ...ON_DEMAND];
const OPTIMISE = [
  "-Os",
  // V8 optimises a function only between calls, so one that Rust kept apart must stay apart.
  "--one-caller-inline-max-function-size=40",
  // Rust puts the stack first, so nothing lies at the lowest addresses, and offsets can be folded into loads.
  "--low-memory-unused",
  // The functions of one module are alike, and so compress better side by side.
  "--reorder-functions-by-name",
  "--strip-producers",
];
const glueFolder = join(root, "js", "wasm");
const targetFolder = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");

/**
 * `names` keeps the functions' names, for a profiler or twiggy. `quick` compiles incrementally, with little
 * optimisation and without wasm-opt, and puts all the modules but the core into each of their files. The last build of each kind is
 * kept, and serves until one of its inputs changes.
 */
export async function buildWasm(dist, buildId, { names = false, quick = false } = {}) {
  const built = join(targetFolder, "wasm-built", quick ? "quick" : names ? "names" : "release");
  const [version, versionFile] = [versionOfInputs(buildId), `${built}.version`];
  if (!existsSync(versionFile) || readFileSync(versionFile, "utf8") !== version) {
    for (const stale of [versionFile, built]) rmSync(stale, { recursive: true, force: true });
    await buildModules(built, buildId, { names, quick });
    writeFileSync(versionFile, version);
  }
  cpSync(built, glueFolder, { recursive: true });
  mkdirSync(dist, { recursive: true });
  for (const { glue, file } of MODULES) copyFileSync(join(built, `${glue}_bg.wasm`), join(dist, file));
  writeLayout(join(dist, CORE.file));
}

/** `buildId` stands for the Rust sources and the crates. */
function versionOfInputs(buildId) {
  const files = ["scripts/lib/wasm.mjs", ".cargo/config.toml", "node_modules/binaryen/package.json"];
  const flags = Object.entries(process.env).filter(([name]) => /RUSTFLAGS$|^CARGO_PROFILE_/.test(name));
  const texts = files.map((path) => readFileSync(join(root, path), "utf8"));
  const inputs = [buildId, output("rustc", ["-vV"]), flags.sort(), texts];
  return createHash("sha256").update(JSON.stringify(inputs)).digest("hex");
}

async function buildModules(built, buildId, { names, quick }) {
  ensureWasmBindgen();
  const profile = quick ? "quick" : "release";
  const rustflags = `target.${WASM_TARGET}.rustflags=${JSON.stringify(pathRemapping())}`;
  const optimise = [...OPTIMISE, names ? "--debuginfo" : "--strip-debug"];

  /**
   * Compiles each group of modules as one. All share their dependencies in this folder, but each overwrites the last
   * one's output, so they take turns.
   */
  async function buildIn(folder, groups) {
    const [target, optimised] = [join(targetFolder, folder), []];
    const settings = ["--profile", profile, "--target", WASM_TARGET, "--target-dir", target, "--config", rustflags];
    const compiled = join(target, WASM_TARGET, profile, "raypick.wasm");
    for (const modules of groups) {
      const features = ["--no-default-features", "--features", modules.map(({ feature }) => feature).join()];
      const library = ["--locked", "--lib", "--crate-type", "cdylib", ...features];
      const env = { RAYPICK_BUILD: [...modules.map(({ file }) => file), buildId].join(" ") };
      if (!(await start("cargo", ["rustc", ...library, ...settings], { env }))) return [false];
      for (const { glue } of modules) {
        const binding = ["--target", "web", "--omit-default-module-path", "--out-dir", built, "--out-name", glue];
        if (!(await start("wasm-bindgen", [...binding, compiled]))) return [false];
        const bound = join(built, `${glue}_bg.wasm`);
        if (!quick) optimised.push(start(npmProgram("wasm-opt"), [...optimise, bound, "-o", bound]));
      }
    }
    return Promise.all(optimised);
  }

  // Link-time optimisation uses one processor, so a release's core is built beside the others.
  const separately = ON_DEMAND.map((module) => [module]);
  const builds = quick
    ? [buildIn("wasm-core", [[CORE], ON_DEMAND])]
    : [buildIn("wasm-core", [[CORE]]), buildIn("wasm-readers", separately)];
  if ((await Promise.all(builds)).flat().includes(false)) stop("the Rust code could not be built");
}

/** A panic names its source file. These flags keep the builder's folders out of that name. */
function pathRemapping() {
  const metadata = output("cargo", ["metadata", "--locked", "--format-version=1", "--filter-platform", WASM_TARGET]);
  if (!metadata) stop("cargo could not fetch the dependencies; `cargo fetch --locked` says why");
  const crates = JSON.parse(metadata).packages.filter(({ source }) => source);
  const registries = new Set(crates.map((crate) => dirname(dirname(crate.manifest_path))));
  const prefixes = [`${output("rustc", ["--print", "sysroot"])}=rust`, ...[...registries].map((at) => `${at}=crates`)];
  return prefixes.map((prefix) => `--remap-path-prefix=${prefix}`);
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
