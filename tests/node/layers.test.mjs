// The lint's check of import directions finds each kind of fault.

import assert from "node:assert/strict";
import { test } from "node:test";
import { jsFaults, pageFaults, rustCircles, rustFaults } from "../../scripts/lib/layers.mjs";

test("Rust modules use only earlier ones, and only the last ones use the browser", () => {
  const faults = rustFaults({
    "src/lib.rs": "pub mod geom;\npub mod scene;\nmod bindings;",
    "src/geom/ray.rs": "use super::Plane; use crate::scene::Scene;",
    "src/geom/mod.rs": "use super::scene;",
    "src/scene/set.rs": "use crate::geom::Ray; use js_sys::Array;",
    "src/bindings/scene.rs": "use crate::scene::Scene; use js_sys::Array;",
  });
  assert.deepEqual(faults, [
    "src/geom/ray.rs may not use scene",
    "src/geom/mod.rs may not use its crate's root through `super`",
    "src/scene/set.rs may not use js_sys",
  ]);
});

test("the folders of `query` use only earlier ones, and none of its re-exports", () => {
  const faults = rustFaults({
    "src/lib.rs": "pub mod query;",
    "src/query/mod.rs": "mod filter;\nmod ray;\nmod pick;",
    "src/query/filter.rs": "use super::ray::Hit;",
    "src/query/ray/cast.rs": "use super::hit; use crate::query::filter::Filter; use super::super::pick::snap;",
    "src/query/pick/snap.rs": "use crate::query::ray::cast; use crate::query::Hit;",
  });
  assert.deepEqual(faults, [
    "src/query/filter.rs may not use ray",
    "src/query/ray/cast.rs may not use pick",
    "src/query/pick/snap.rs may not use Hit",
  ]);
});

test("the files of a Rust module make no circle", () => {
  const faults = rustCircles({
    "src/query/mod.rs": "pub use pick::{Radii, pick};",
    "src/query/pick.rs": "use super::snap::snap;\nuse super::{hit, nearby};",
    "src/query/snap.rs": "use super::{Hit, Radii};",
    "src/query/nearby.rs": "use super::hit::Hit;",
    "src/query/hit.rs": "",
  });
  assert.deepEqual(faults, [
    "src/query/pick.rs and src/query/snap.rs are in a circle",
    "src/query/snap.rs and src/query/pick.rs are in a circle",
  ]);
});

test("TypeScript imports follow the folders' order and make no circle", () => {
  const faults = jsFaults({
    "js/index.ts": 'export { Widget } from "./widget/widget.js";',
    "js/store.ts": 'const late = import("./load/load.js");',
    "js/widget/a.ts": 'import { b } from "./b.js"; import { store } from "../store.js";',
    "js/widget/b.ts": 'import "./a.js";',
  });
  assert.deepEqual(faults, [
    "js/store.ts may not import js/load/load.ts",
    "js/widget/a.ts may not import js/widget/b.ts",
    "js/widget/b.ts may not import js/widget/a.ts",
  ]);
});

test("pages do not reach into the package's source", () => {
  const page = 'import { a } from "./dom.js"; import { b } from "../../js/store.js"; import { c } from "raypick";';
  assert.deepEqual(pageFaults({ "www/demo/main.ts": page }), ["www/demo/main.ts may not import js/store.ts"]);
});
