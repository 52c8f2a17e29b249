// Text files that are cut off, leave something unsaid, or are of another format.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { init, Scene } from "raypick";
import { dataFolder, needsData } from "../../scripts/lib/data.mjs";
import { assertNear, failure } from "../support/assertions.mjs";

await init();

const bytesOf = (text) => Buffer.from(text, "latin1");

async function loaded(text, options) {
  const [scene, warnings] = [new Scene(), []];
  await scene.load(bytesOf(text), { onWarning: (warning) => warnings.push(warning), ...options });
  return { scene, warnings: warnings.join() };
}

/** A row of 100 unit squares. */
const VERTICES = Array.from({ length: 202 }, (_, at) => `${at >> 1} ${at & 1} 0`);
const SQUARES = Array.from({ length: 100 }, (_, at) => [0, 2, 3, 1].map((corner) => 2 * at + corner));
const TRIANGLES = SQUARES.flatMap(([a, b, c, d]) => [
  [a, b, c],
  [a, c, d],
]);
const obj = (faces) =>
  [...VERTICES.map((it) => `v ${it}`), ...faces.map((it) => `f ${it.map((index) => index + 1).join(" ")}`)].join("\n");
const PLY = `ply\nformat ascii 1.0\nelement vertex 202\nproperty float x\nproperty float y\nproperty float z
element face 200\nproperty list uchar int vertex_indices\nend_header
${[...VERTICES, ...TRIANGLES.map((it) => `3 ${it.join(" ")}`)].join("\n")}`;

test("a face whose last index is cut off keeps its number, and is hidden", async () => {
  for (const text of [obj(TRIANGLES), obj(SQUARES), PLY]) {
    assert.equal((await loaded(text)).warnings, "");
    const { scene, warnings } = await loaded(text.slice(0, -1));
    assert.match(warnings, /cut off/);
    assert.equal(scene.object(0).triangles, 200);
    assertNear(scene.measure().area, 99.5, 0.5001);
  }
});

test("an OBJ whose last line is unfinished gives a warning where many vertices are unused", async () => {
  const half = obj(TRIANGLES.slice(0, 100));
  for (const text of [half, `${half} `, `${half}\nusem`, `${obj(TRIANGLES)}\nv 1 2 3`])
    assert.match((await loaded(text)).warnings, /cut off/);
  const line = `l ${Array.from({ length: 100 }, (_, at) => at + 103).join(" ")}`;
  for (const text of [`${half}\n`, `${half}\n${line}`, obj(TRIANGLES.slice(2))])
    assert.equal((await loaded(text)).warnings, "");
});

test("the start of a public OBJ has no false triangle", needsData, async () => {
  const text = readFileSync(join(dataFolder, "models/bench/fandisk.obj"), "latin1").slice(0, 300_000);
  const [cut, sound] = [await loaded(text), await loaded(text.replace(/[^\n]*$/, ""))];
  assert.match(cut.warnings, /cut off/);
  assert.equal(cut.scene.object(0).triangles, sound.scene.object(0).triangles + 1);
  assertNear(cut.scene.measure().area, sound.scene.measure().area);
});

test("an OBJ without usemtl has its library's material, if that has only one", async () => {
  const [red, blue] = ["newmtl red\nKd 1 0 0\n", "newmtl blue\nKd 0 0 1\n"];
  for (const [libraries, color, material] of [
    [[red, ""], "#ff0000", { name: "red" }],
    [[red + blue, blue], "#b9c2cf", undefined],
    [[red, blue], "#b9c2cf", undefined],
  ]) {
    const files = { "a.mtl": bytesOf(libraries[0]), "b.mtl": bytesOf(libraries[1] || red) };
    const { scene, warnings } = await loaded(`mtllib a.mtl b.mtl\n${obj(SQUARES)}`, { files });
    assert.deepEqual([scene.object(0).color, scene.object(0).material, warnings], [color, material, ""]);
  }
});

test("a path in a legacy encoding finds the one file that fits it, and keeps its bytes in a URL", async (context) => {
  const text = `mtllib Möbel\\grün 5%.mtl\nusemtl a\n${obj(SQUARES)}`;
  const red = bytesOf("newmtl a\nKd 1 0 0\n");
  for (const [names, color] of [
    [["Möbel/grün 5%.mtl"], "#ff0000"],
    [["GRÜN 5%.mtl".normalize("NFD"), "grün.mtl"], "#ff0000"],
    [["grün 5%.mtl", "grön 5%.mtl"], "#b9c2cf"],
    [["grun 5%.mtl"], "#b9c2cf"],
  ]) {
    const { scene, warnings } = await loaded(text, { files: Object.fromEntries(names.map((name) => [name, red])) });
    assert.deepEqual([scene.object(0).color, warnings === ""], [color, color === "#ff0000"], names.join());
  }

  const folder = mkdtempSync(join(tmpdir(), "raypick-"));
  context.after(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, "Möbel"));
  writeFileSync(join(folder, "Möbel/grün 5%.mtl"), red);
  writeFileSync(join(folder, "a.obj"), bytesOf(text));
  const site = { "/a.obj": bytesOf(text), "/M%F6bel/gr%FCn%205%25.mtl": red };
  const fetch = async ({ pathname }) => new Response(site[pathname], { status: pathname in site ? 200 : 404 });
  for (const source of [join(folder, "a.obj"), "http://localhost/a.obj"]) {
    const scene = new Scene();
    await scene.load(source, { fetch });
    assert.equal(scene.object(0).color, "#ff0000", source);
  }
});

test("XML of another format is named, and not taken for a server's page", async () => {
  for (const [text, code, message] of [
    ['<?xml version="1.0"?>\n<VTKFile type="PolyData">', "unsupported", /is VTK;/],
    ['<VTKFile><AppendedData encoding="raw">_\0\0\x01\0', "unsupported", /is VTK;/],
    ['<?xml version="1.0"?><!-- arm --><robot name="error">', "unsupported", /<robot/],
    ["<!DOCTYPE html><main><svg/><VTKFile>", "bad-file", /error page/],
    ['<?xml version="1.0"?><Error><Code>AccessDenied</Code></Error>', "bad-file", /error page/],
    ["<h1>Not Found</h1>", "bad-file", /error page/],
  ])
    await assert.rejects(loaded(text), failure(code, message));
});
