// Checks that imports run one way. Each function takes source text by path, and returns a line for each fault.

import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { root } from "./run.mjs";

/** The Rust modules that may touch the browser. All the others run under `cargo test`. */
const BROWSER_MODULES = ["render", "dom", "widget", "bindings"];
/** What each folder of `js/` may import, besides itself. The empty name is the files directly in `js/`. */
const JS_USES = { "": ["wasm"], load: ["", "wasm"], widget: ["", "wasm"], element: ["", "widget"], three: [""] };
/** The entry points gather their folders, and `Scene.load` fetches the loader on first use. */
const JS_DOORS = { "js/index.ts": "widget", "js/element.ts": "element", "js/three.ts": "three", "js/scene.ts": "load" };

export function readSources(folder) {
  const paths = readdirSync(join(root, folder), { recursive: true }).map((path) => path.replaceAll("\\", "/"));
  const sources = paths.filter((path) => /\.(rs|tsx?)$/.test(path) && !path.startsWith("wasm/"));
  return Object.fromEntries(
    sources.map((path) => [`${folder}/${path}`, readFileSync(join(root, folder, path), "utf8")]),
  );
}

const captures = (text, pattern) => Array.from(text.matchAll(pattern), (match) => match[1]);

/** A module may use only those that `src/lib.rs` declares before it. */
export function rustFaults({ "src/lib.rs": library, ...files }) {
  const order = captures(library, /^(?:pub )?mod (\w+);/gm);
  return Object.entries(files).flatMap(([path, text]) => {
    const [, own, ...rest] = path.replace(/(\/mod)?\.rs$/, "").split("/");
    const allowed = order.slice(0, order.indexOf(own) + 1);
    const named = captures(text, /\bcrate::(\w+|\{)/g).filter((name) => !allowed.includes(name));
    const escapes = text.includes("super::".repeat(rest.length + 1)) ? ["its crate's root through `super`"] : [];
    const browser = BROWSER_MODULES.includes(own) ? [] : captures(text, /\b(web_sys|js_sys|wasm_bindgen)\b/g);
    return [...named, ...escapes, ...browser].map((name) => `${path} may not use ${name}`);
  });
}

function relativeImports(path, text) {
  const targets = captures(text, /(?:\bfrom |\bimport[ (])"(\.[^"]+)"/g);
  return targets.map((target) => posix.join(posix.dirname(path), target).replace(/\.js$/, ".ts"));
}

/** Folders of `js/` follow the tables above, and no files import each other in a circle. */
export function jsFaults(files) {
  const folderOf = (path) => (path.split("/").length > 2 ? path.split("/")[1] : "");
  const imports = new Map(Object.entries(files).map(([path, text]) => [path, relativeImports(path, text)]));
  const leadsTo = (from, goal, seen = new Set()) =>
    from === goal || (!seen.has(from) && imports.get(from)?.some((next) => leadsTo(next, goal, seen.add(from))));
  return [...imports].flatMap(([path, targets]) => {
    const allowed = [folderOf(path), JS_DOORS[path], ...(JS_USES[folderOf(path)] ?? [])];
    const wrong = targets.filter((target) => !allowed.includes(folderOf(target)) || leadsTo(target, path));
    return wrong.map((target) => `${path} may not import ${target}`);
  });
}

/** The pages use the public package only. */
export const pageFaults = (files) =>
  Object.entries(files).flatMap(([path, text]) =>
    relativeImports(path, text)
      .filter((target) => !target.startsWith("www/"))
      .map((target) => `${path} may not import ${target}`),
  );
