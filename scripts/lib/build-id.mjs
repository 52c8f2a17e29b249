// Names for a build, by which its files recognise each other. Each is the version and a hash of the sources.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { root } from "./run.mjs";

const RUST_SOURCES = ["Cargo.toml", "Cargo.lock", "src", "shaders"];

function filesAt(path) {
  if (path === "js/wasm") return [];
  if (statSync(join(root, path)).isFile()) return [path];
  return readdirSync(join(root, path))
    .sort()
    .flatMap((name) => filesAt(`${path}/${name}`));
}

function idOf(sources) {
  const hash = createHash("sha256");
  for (const path of sources.flatMap(filesAt)) hash.update(`${path}\0`).update(readFileSync(join(root, path)));
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  return `${version}+${hash.digest("hex").slice(0, 10)}`;
}

/** The wasm files have an id of their own, so that an edit in `js/` compiles no Rust. */
export const buildIds = () => ({ wasm: idOf(RUST_SOURCES), scripts: idOf([...RUST_SOURCES, "js"]) });
