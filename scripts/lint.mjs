// npm run lint: formatting, lints, types and the direction of imports.

import { jsFaults, pageFaults, readSources, rustCircles, rustFaults } from "./lib/layers.mjs";
import { buildPackage } from "./lib/package.mjs";
import { attempt, npmProgram, output, run, stop } from "./lib/run.mjs";
import { WASM_TARGET } from "./lib/toolchain.mjs";

const rust = readSources("src");
const faults = [
  ...rustFaults(rust),
  ...rustCircles(rust),
  ...jsFaults(readSources("js")),
  ...pageFaults(readSources("www")),
];
if (faults.length > 0) stop(`imports run the wrong way:\n${faults.join("\n")}`);

// The TypeScript is checked against the glue and declarations that the build makes.
await buildPackage();
if (!output("cargo", ["clippy", "--version"]) || !output("cargo", ["fmt", "--version"])) {
  attempt("rustup", ["component", "add", "clippy", "rustfmt"]);
}

for (const manifest of ["Cargo.toml", "fuzz/Cargo.toml"]) run("cargo", ["fmt", "--check", "--manifest-path", manifest]);
const clippy = (...flags) => run("cargo", ["clippy", ...flags, "--", "-D", "warnings"]);
clippy("--locked", "--all-targets");
clippy("--locked", "--all-targets", "--target", WASM_TARGET);
for (const feature of ["widget", "readers", "gltf", "3mf", "las", "scans"])
  clippy("--locked", "--target", WASM_TARGET, "--no-default-features", "--features", feature);
clippy("--manifest-path", "fuzz/Cargo.toml", "--no-default-features");

run(npmProgram("biome"), ["ci", "--error-on-warnings"]);
// The border's declarations come from Rust, and an unknown name in them would pass for `any`.
run(npmProgram("tsc"), [
  "--ignoreConfig",
  "--noEmit",
  "--strict",
  "--lib",
  "esnext,dom",
  "js/wasm/core.d.ts",
  "js/wasm/readers.d.ts",
  "js/wasm/scans.d.ts",
]);
run(npmProgram("tsc"), ["-p", "www/tsconfig.json"]);
