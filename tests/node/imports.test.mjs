import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { down, quad } from "../support/meshes.mjs";

test("every entry point imports without a DOM and leaves no global behind", async () => {
  const before = Reflect.ownKeys(globalThis);
  const [core, element, three] = await Promise.all(
    ["raypick", "raypick/element", "raypick/three"].map((name) => import(name)),
  );
  assert.deepEqual(Reflect.ownKeys(globalThis), before);
  for (const exported of [core.Widget, element.RayPickElement, three.link]) assert.equal(typeof exported, "function");
});

test("picking works with no DOM", async () => {
  const { init, Scene } = await import("raypick");
  await init();
  const scene = new Scene();
  scene.add(quad());
  assert.equal(scene.raycast(down(-0.5, 0.5)).triangle, 1);
  scene.dispose();
});

test("the built scripts import only each other: neither three.js nor Node's modules", () => {
  const dist = new URL("../../dist/", import.meta.url);
  const imported = readdirSync(dist)
    .filter((name) => name.endsWith(".js"))
    .flatMap((name) => [...readFileSync(new URL(name, dist), "utf8").matchAll(/(?<!")\b(?:from|import\(?)"([^"]+)"/g)])
    .map((match) => match[1]);
  assert.ok(imported.length > 0);
  assert.deepEqual(
    imported.filter((name) => !name.startsWith("./")),
    [],
  );
});
