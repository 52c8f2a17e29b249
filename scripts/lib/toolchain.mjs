// Finds, or else installs, what the build needs. Programs go to a per-user cache, so a new clone does not build them again.

import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { attempt, executable, isExecutable, onPath, output, root, run, stop } from "./run.mjs";

export const WASM_TARGET = "wasm32-unknown-unknown";
const cache = process.env.RAYPICK_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "raypick");
/** The matched pair on conda-forge, for a machine whose rustup cannot fetch the wasm target. */
const CONDA_RUST = ["rust=1.96.0", "rust-std-wasm32-unknown-unknown=1.96.0"];
/** Later versions, and this one's dependencies without its lock file, need a newer Rust than this crate does. */
const WASM_PACK = "0.13.1";

function prependPath(folder) {
  process.env.PATH = `${folder}${delimiter}${process.env.PATH}`;
}

export function ensurePackages() {
  const { devDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  if (Object.keys(devDependencies).every((name) => existsSync(join(root, "node_modules", name)))) return;
  run("npm", ["ci", "--include=dev", "--ignore-scripts"]);
}

/** Puts conda-forge's packages on the PATH, if micromamba is at hand. Returns whether `program` is then there. */
export function fromConda(program, packages = [program]) {
  const prefix = join(cache, `conda-${program}`);
  const installed = () => isExecutable(join(prefix, "bin", program));
  if (!installed() && onPath("micromamba"))
    attempt("micromamba", ["create", "-qy", "-p", prefix, "-c", "conda-forge", ...packages]);
  if (installed()) prependPath(join(prefix, "bin"));
  return installed();
}

/** Without optimisation, which would take minutes and save seconds. */
function fromCrates(program, crate, version, flags) {
  const prefix = join(cache, `${program}-${version}`);
  if (!isExecutable(join(prefix, "bin", executable(program)))) {
    console.log(`Building ${crate}, once.`);
    const options = { cwd: homedir(), env: { CARGO_PROFILE_DEV_DEBUG: "false" } };
    run("cargo", ["install", crate, "--version", version, "--debug", ...flags, "--root", prefix], options);
  }
  prependPath(join(prefix, "bin"));
}

export function ensureRust() {
  if (!onPath("cargo")) stop("building needs Rust 1.88 or later: install it with rustup");
  const hasTarget = () => existsSync(output("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]) ?? "");
  if (hasTarget() || (attempt("rustup", ["target", "add", WASM_TARGET]) && hasTarget())) return;
  if (!fromConda("rustc", CONDA_RUST)) stop(`install Rust's wasm target: rustup target add ${WASM_TARGET}`);
}

export function ensureWasmBindgen() {
  const [, version] = /name = "wasm-bindgen"\r?\nversion = "(.+)"/.exec(readFileSync(join(root, "Cargo.lock"), "utf8"));
  if (output("wasm-bindgen", ["--version"])?.split(" ")[1] === version) return;
  // Its default feature is TLS, for a test driver on another machine.
  fromCrates("wasm-bindgen", "wasm-bindgen-cli", version, ["--no-default-features"]);
}

export function ensureWasmPack() {
  ensureWasmBindgen();
  if (!onPath("wasm-pack") && !fromConda("wasm-pack")) fromCrates("wasm-pack", "wasm-pack", WASM_PACK, ["--locked"]);
}
