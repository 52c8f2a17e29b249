// The `unit` option, and files of two units in one scene.

import assert from "node:assert/strict";
import { test } from "node:test";
import { init, Scene } from "raypick";
import { assembly } from "../support/assemblies.mjs";
import { assertNear, failure } from "../support/assertions.mjs";
import { binaryStl } from "../support/files.mjs";
import { quad } from "../support/meshes.mjs";
import { modelXml, objectXml, packed } from "../support/three-mf.mjs";

await init();

const BUILD = '<item objectid="1" transform="1 0 0 0 1 0 0 0 1 0 0 3"/>';
const inUnit = (unit) => packed(modelXml(objectXml(1, quad()), BUILD, unit && `unit="${unit}"`));
const GLTF = Buffer.from(assembly([{ mesh: 0, translation: [0, 0, 3] }]));

function watched() {
  const [scene, warnings] = [new Scene(), []];
  const load = (file, unit) => scene.load(file, { unit, onWarning: (warning) => warnings.push(warning) });
  return { scene, warnings, load };
}

test("a file that states its unit is scaled about the origin, by its transforms", async () => {
  for (const [file, unit, scale] of [
    [inUnit("inch"), "millimeter", 25.4],
    [inUnit("foot"), "inch", 12],
    [inUnit("micron"), "centimeter", 1e-4],
    [inUnit(""), "meter", 0.001],
    [inUnit("inch"), undefined, 1],
    [GLTF, "millimeter", 1000],
  ]) {
    const { scene, warnings, load } = watched();
    await load(file, unit);
    assertNear([...scene.object(0).transform], [scale, 0, 0, 0, 0, scale, 0, 0, 0, 0, scale, 0, 0, 0, 3 * scale, 1]);
    assert.deepEqual(warnings, []);
  }
});

test("other files stay as they are, and a unit that is none is named", async () => {
  const { scene, warnings, load } = watched();
  await load(binaryStl(quad()), "inch");
  await load(inUnit("cubit"), "inch");
  assertNear(scene.measure().area, 8);
  assert.match(warnings.join(), /^the model was not scaled: "cubit" is no unit$/);
  await assert.rejects(load(GLTF, "mm"), failure("invalid-argument", /unit/));
});

test("two units in one scene give a warning, for as long as both are there", async () => {
  const { scene, warnings, load } = watched();
  for (const [file, unit] of [[inUnit("")], [binaryStl(quad())], [inUnit("inch"), "millimeter"], [GLTF, "millimeter"]])
    await load(file, unit);
  assert.deepEqual(warnings, []);
  const [inches] = await load(inUnit("inch"));
  assert.match(warnings.splice(0).join(), /inch.*millimeter.*`unit`/);
  for (const { id } of scene.objects()) if (id !== inches) scene.remove(id);
  await load(inUnit("inch"));
  assert.deepEqual(warnings, []);
  await load(GLTF);
  assert.match(warnings.join(), /meter.*inch/);
});
