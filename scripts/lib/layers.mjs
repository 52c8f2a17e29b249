// Checks that imports run one way. Each function takes source text by path, and returns a line for each fault.

import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { root } from "./run.mjs";

/** The Rust modules that may touch the browser. All the others run under `cargo test`. */
const BROWSER_MODULES = ["render", "dom", "widget", "bindings"];
/** The Rust modules whose own files and folders have an order. */
const ORDERED_MODULES = ["query"];
/** What each folder of `js/` may import, besides itself. The empty name is the files directly in `js/`. */
const JS_USES = { "": ["wasm"], load: ["", "wasm"], widget: ["", "wasm"], element: ["", "widget"], three: [""] };
/** The entry points gather their folders, and `Scene.load` calls the loader. */
const JS_DOORS = { "js/index.ts": "widget", "js/element.ts": "element", "js/three.ts": "three", "js/scene.ts": "load" };

export function readSources(folder) {
  const paths = readdirSync(join(root, folder), { recursive: true }).map((path) => path.replaceAll("\\", "/"));
  const sources = paths.filter((path) => /\.(rs|tsx?)$/.test(path) && !path.startsWith("wasm/"));
  return Object.fromEntries(
    sources.map((path) => [`${folder}/${path}`, readFileSync(join(root, folder, path), "utf8")]),
  );
}

const captures = (text, pattern) => Array.from(text.matchAll(pattern), (match) => match[1]);

const modulesOf = (text = "") => captures(text, /^(?:pub )?mod (\w+);/gm);
const laterThan = (own, order, names) => names.filter((name) => !order.slice(0, order.indexOf(own) + 1).includes(name));

/** A module may use only those that `src/lib.rs` declares before it, and likewise within those of `ORDERED_MODULES`. */
export function rustFaults({ "src/lib.rs": library, ...files }) {
  return Object.entries(files).flatMap(([path, text]) => {
    const [, own, ...rest] = path.replace(/(\/mod)?\.rs$/, "").split("/");
    const named = laterThan(own, modulesOf(library), captures(text, /\bcrate::(\w+|\{)/g));
    if (ORDERED_MODULES.includes(own) && rest.length > 0) {
      const sibling = new RegExp(`(?:\\bcrate::${own}::|${"super::".repeat(rest.length)})(\\w+|\\{)`, "g");
      named.push(...laterThan(rest[0], modulesOf(files[`src/${own}/mod.rs`]), captures(text, sibling)));
    }
    const escapes = text.includes("super::".repeat(rest.length + 1)) ? ["its crate's root through `super`"] : [];
    const browser = BROWSER_MODULES.includes(own) ? [] : captures(text, /\b(web_sys|js_sys|wasm_bindgen)\b/g);
    return [...named, ...escapes, ...browser].map((name) => `${path} may not use ${name}`);
  });
}

const leadsTo = (imports, from, goal, seen = new Set()) =>
  from === goal || (!seen.has(from) && imports.get(from)?.some((next) => leadsTo(imports, next, goal, seen.add(from))));

/** No files of one Rust module use each other in a circle, also not through what `mod.rs` re-exports. */
export function rustCircles(files) {
  const imports = new Map();
  for (const [path, text] of Object.entries(files).filter(([path]) => !path.endsWith("/mod.rs"))) {
    const folder = posix.dirname(path);
    const reexports = [...(files[`${folder}/mod.rs`] ?? "").matchAll(/\buse (\w+)::([^;]+);/g)];
    const fileOf = (name) =>
      `${folder}/${reexports.find((match) => match[2].match(/\w+/g)?.includes(name))?.[1] ?? name}.rs`;
    const names = captures(text, /^use super::(\w+|\{[^;]+)/gm).flatMap((used) => used.match(/\w+/g));
    imports.set(
      path,
      [...new Set(names.map(fileOf))].filter((target) => target in files && target !== path),
    );
  }
  return [...imports].flatMap(([path, targets]) =>
    targets.filter((target) => leadsTo(imports, target, path)).map((target) => `${path} and ${target} are in a circle`),
  );
}

function relativeImports(path, text) {
  const targets = captures(text, /(?:\bfrom |\bimport[ (])"(\.[^"]+)"/g);
  return targets.map((target) => posix.join(posix.dirname(path), target).replace(/\.js$/, ".ts"));
}

/** Folders of `js/` follow the tables above, and no files import each other in a circle. */
export function jsFaults(files) {
  const folderOf = (path) => (path.split("/").length > 2 ? path.split("/")[1] : "");
  const imports = new Map(Object.entries(files).map(([path, text]) => [path, relativeImports(path, text)]));
  return [...imports].flatMap(([path, targets]) => {
    const allowed = [folderOf(path), JS_DOORS[path], ...(JS_USES[folderOf(path)] ?? [])];
    const wrong = targets.filter((target) => !allowed.includes(folderOf(target)) || leadsTo(imports, target, path));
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
