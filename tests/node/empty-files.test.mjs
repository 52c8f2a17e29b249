// Files that have nothing to show, or not all that they list.

import assert from "node:assert/strict";
import { test } from "node:test";
import { init, Scene } from "raypick";
import { gltf, obj, ply, stl } from "../package/support/models.mjs";
import { las } from "../support/las.mjs";
import { down, quad } from "../support/meshes.mjs";
import { modelXml, packed, threeMf } from "../support/three-mf.mjs";

await init();

const bytesOf = (file) => (typeof file === "string" ? Buffer.from(file) : file);
const rowsOf = (positions) =>
  Array.from({ length: positions.length / 3 }, (_, at) => positions.slice(at * 3, at * 3 + 3));

function textStl({ positions, indices }) {
  const corners = indices.map((index) => `vertex ${rowsOf(positions)[index].join(" ")}\n`);
  const facets = rowsOf(corners).map((three) => `facet normal 0 0 1\nouter loop\n${three.join("")}endloop\nendfacet\n`);
  return `solid part\n${facets.join("")}endsolid part\n`;
}

function embeddedGltf(mesh) {
  const { text, bin } = gltf({ ...mesh, positions: Float32Array.from(mesh.positions) }, "BIN");
  return text.replace("BIN", `data:;base64,${bin.toString("base64")}`);
}

const xyz = ({ positions }) => `${rowsOf(positions).join("\n").replaceAll(",", " ")}\n`;
const NOTHING = { positions: [], indices: [] };
const WITHOUT_GEOMETRY = {
  "a binary STL": stl(NOTHING),
  "a text STL": textStl(NOTHING),
  "a PLY": ply(NOTHING),
  "a glTF": '{ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{}] }',
  "a glTF of nothing but its version": '{ "asset": { "version": "2.0" } }',
  "a 3MF": packed(modelXml("", "")),
  "a LAS": las(0),
};

async function assertRefused(file, options, error) {
  const scene = new Scene();
  scene.add(quad());
  await assert.rejects(scene.load(bytesOf(file), options), error);
  assert.deepEqual([scene.objects().length, scene.raycast(down(-0.5, 0.5)).object, scene.add(quad())], [1, 0, 1]);
}

test("a file of no bytes is called empty, whatever format it is said to have", async () => {
  for (const format of [undefined, "stl", "obj", "ply", "gltf", "3mf", "las", "xyz"]) {
    await assertRefused("", { format }, { code: "bad-file", message: "the file is empty" });
  }
  await assertRefused(new Blob([" \r\n"]), {}, { code: "bad-file", message: "the file is empty" });
});

for (const [kind, file] of Object.entries(WITHOUT_GEOMETRY)) {
  test(`${kind} without geometry is refused`, () =>
    assertRefused(file, {}, { code: "no-triangles", message: /^the file has no triangles/ }));
}

test("an OBJ without a vertex may be cut off, and 3MF has no NaN", async () => {
  await assertRefused("# exported\no part\n", {}, { code: "bad-file", message: /ends without an OBJ vertex/ });
  const spoilt = threeMf({ positions: Array(9).fill(Number.NaN), indices: [0, 1, 2] });
  await assertRefused(spoilt, {}, { code: "bad-file", message: /x="NaN" is not a number/ });
});

async function loaded(file) {
  const [scene, warnings] = [new Scene(), []];
  await scene.load(bytesOf(file), { onWarning: (warning) => warnings.push(warning) });
  return { scene, warnings };
}

const [positions, indices] = [[...quad().positions], [...quad().indices]];
const CAUSE = "a coordinate that is NaN or infinite";
const WRITERS = { "binary STL": stl, "text STL": textStl, OBJ: obj, PLY: ply, glTF: embeddedGltf };

for (const [format, write] of Object.entries(WRITERS)) {
  test(`${format}: a warning counts the triangles that are not finite`, async () => {
    assert.deepEqual((await loaded(write({ positions, indices }))).warnings, []);
    const partly = await loaded(write({ positions: positions.with(3, Number.NaN), indices }));
    assert.deepEqual(partly.warnings, [`1 of 2 triangles was left out, since it has ${CAUSE}`]);
    assert.equal(partly.scene.raycast(down(-0.5, 0.5)).triangle, 1);
    const wholly = await loaded(write({ positions: positions.map(() => Number.NaN), indices }));
    assert.deepEqual(wholly.warnings, [`nothing of the model can be shown: each of its 2 triangles has ${CAUSE}`]);
  });
}

test("points and lines that are not finite are counted too", async () => {
  const spoilt = (count) => positions.map((value, at) => (at >= 12 - 3 * count ? Number.NaN : value));
  for (const write of [xyz, ply]) {
    const warningsWith = async (count) => (await loaded(write({ positions: spoilt(count), indices: [] }))).warnings;
    assert.deepEqual(await warningsWith(2), [`2 of 4 points were left out, since they have ${CAUSE}`]);
    assert.deepEqual(await warningsWith(4), [`nothing of the model can be shown: each of its 4 points has ${CAUSE}`]);
  }
  const { warnings } = await loaded("v 0 0 0\nv 1 inf 0\nl 1 2\n");
  assert.deepEqual(warnings, [`nothing of the model can be shown: its only line has ${CAUSE}`]);
});
