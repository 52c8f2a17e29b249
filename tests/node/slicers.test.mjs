// What slicers add to a 3MF: helper volumes, filaments and names.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { init, Scene } from "raypick";
import { dataFolder, needsData } from "../../scripts/lib/data.mjs";
import { assertNear } from "../support/assertions.mjs";
import { cube, down, orthographic } from "../support/meshes.mjs";
import { modelXml, objectXml, packed } from "../support/three-mf.mjs";

await init();

async function loaded(bytes) {
  const scene = new Scene();
  const warnings = [];
  await scene.load(bytes, { onWarning: (warning) => warnings.push(warning) });
  assert.deepEqual(warnings, []);
  return scene;
}

/** One mesh of cubes of volume 8, each 10 further along x. */
function cubes(count) {
  const [{ positions, indices }, places] = [cube(), [...Array(count).keys()]];
  return {
    positions: places.flatMap((place) => [...positions].map((value, at) => (at % 3 ? value : value + 10 * place))),
    indices: places.flatMap((place) => [...indices].map((index) => index + (place * positions.length) / 3)),
  };
}
const metadata = (settings) =>
  Object.entries(settings)
    .map(([key, value]) => `<metadata key="${key}" value="${value}"/>`)
    .join("");
const moved = (x) => `transform="1 0 0 0 1 0 0 0 1 ${x} 0 0"`;
const hitsOf = (scene, count) =>
  Array.from({ length: count }, (_, place) => scene.raycast(down(10 * place + 0.3, 0.1)));
const colorsOf = (scene) => scene.objects().map(({ color }) => color);

/** Each volume is a cube of one mesh. */
function prusa(volumes, { object = {}, config = "", paint = [] } = {}) {
  const listed = volumes.map(
    (it, at) => `<volume firstid="${12 * at}" lastid="${12 * at + 11}">${metadata(it)}</volume>`,
  );
  return packed(modelXml(objectXml(1, cubes(volumes.length), "", paint)), {
    "Metadata/Slic3r_PE_model.config": `<config><object id="1">${metadata(object)}${listed.reverse().join("")}</object></config>`,
    "Metadata/Slic3r_PE.config": config,
  });
}

/** Each part is a component, and all share one mesh. */
function bambu(parts, { object = {}, colors = [], mesh = objectXml(1, cube()) } = {}) {
  const components = parts.map((_, at) => `<component p:path="/3D/a.model" objectid="1" ${moved(10 * at)}/>`).join("");
  const listed = parts.map(
    ({ subtype = "normal_part", ...it }) => `<part id="1" subtype="${subtype}">${metadata(it)}</part>`,
  );
  return packed(modelXml(`<object id="2"><components>${components}</components></object>`, '<item objectid="2"/>'), {
    "3D/a.model": modelXml(mesh, ""),
    "Metadata/model_settings.config": `<config><object id="2">${metadata(object)}${listed.join("")}</object></config>`,
    "Metadata/project_settings.config": JSON.stringify({
      default_filament_colour: ["#123456"],
      filament_colour: colors,
    }),
  });
}

test("PrusaSlicer's helper volumes keep their triangles, and are not hit or measured", async () => {
  const kinds = ["ParameterModifier", "NegativeVolume", "SupportBlocker", "SupportEnforcer", "ModelPart"];
  const scene = await loaded(prusa([{ modifier: 1 }, ...kinds.map((volume_type) => ({ volume_type }))]));
  assert.equal(scene.object(0).triangles, 72);
  assert.deepEqual(
    hitsOf(scene, 6).map((hit) => hit && Math.floor(hit.triangle / 12)),
    [null, null, null, null, null, 5],
  );
  assertNear(scene.measure().volume, 8);
  assertNear(scene.measure([{ object: 0 }]).volume, 8);
  assert.deepEqual(scene.object(0).bounds, [
    [49, -1, -1],
    [51, 1, 1],
  ]);
  assert.equal(scene.geometry(0).indices.length, 72 * 3);
  assert.deepEqual([scene.face({ object: 0, triangle: 3 }).set, scene.grow({ object: 0, triangle: 3 })], [[], []]);
});

test("each of PrusaSlicer's parts in one mesh is a group and a part", async () => {
  const scene = await loaded(prusa([{ name: "base" }, { modifier: 1 }, { name: "lid" }]));
  assert.deepEqual(scene.object(0).groups, [
    { name: "base", start: 0, count: 12 },
    { name: "lid", start: 24, count: 12 },
  ]);
  const view = { projection: orthographic(25, 25, -5, 5), viewport: [0, 0, 500, 500] };
  const taken = (whole) => scene.select({ box: [300, 245, 450, 255] }, view, { whole })[0].triangles;
  const from = (first) => Array.from({ length: 12 }, (_, at) => first + at);
  assert.deepEqual([taken("part"), taken("object")], [from(24), [...from(0), ...from(24)]]);
});

test("Bambu Studio's keep their objects and names, also where they share a part's mesh", async () => {
  const kinds = ["modifier_part", "normal_part", "negative_part", "support_blocker", "support_enforcer", "normal_part"];
  const scene = await loaded(bambu(kinds.map((subtype, name) => ({ subtype, name }))));
  assert.deepEqual(
    scene.objects().map(({ name, triangles }) => [name, triangles]),
    kinds.map((_, at) => [`${at}`, 12]),
  );
  assert.deepEqual(
    scene.nodes().map(({ name }) => name),
    ["", "0", "1", "2", "3", "4", "5"],
  );
  assert.deepEqual(
    hitsOf(scene, 6).map((hit) => hit?.object),
    [undefined, 1, undefined, undefined, undefined, 5],
  );
  assertNear(scene.measure().volume, 16);
});

test("Cura's support blocker is not hit", async () => {
  const objects = ["True", "False"].map((value, at) => {
    const settings = `<metadatagroup><metadata name="cura:anti_overhang_mesh">${value}</metadata></metadatagroup>`;
    return objectXml(at + 1, cube()).replace("<mesh>", `${settings}<mesh>`);
  });
  const scene = await loaded(
    packed(modelXml(objects.join(""), `<item objectid="1"/><item objectid="2" ${moved(10)}/>`)),
  );
  assert.deepEqual(
    hitsOf(scene, 2).map((hit) => hit?.object),
    [undefined, 1],
  );
});

test("a part has its filament's colour, or else its object's, or else the first", async () => {
  const [parts, colors] = [
    [{}, { extruder: 3 }, { extruder: 0 }, { extruder: 9 }],
    ["#0A2FC8", "#F5D000FF", "#102030"],
  ];
  assert.deepEqual(colorsOf(await loaded(bambu(parts, { colors, object: { extruder: 2 } }))), [
    "#f5d000",
    "#102030",
    "#f5d000",
    "#0a2fc8",
  ]);
  assert.deepEqual(colorsOf(await loaded(bambu([{}], { colors }))), ["#0a2fc8"]);
  const mesh = `<m:colorgroup id="5"><m:color color="#405060"/></m:colorgroup>${objectXml(1, cube(), 'pid="5" pindex="0"')}`;
  assert.deepEqual(colorsOf(await loaded(bambu([{}], { colors, mesh }))), ["#405060"]);
});

test("PrusaSlicer's colour is the extruder's, or else the filament's, and a helper's does not count", async () => {
  const config = '; extruder_colour = #0A2FC8;""\r\n; filament_colour = #FF8000;#F5D000\r\n';
  for (const [volumes, object, color] of [
    [[{}], {}, "#0a2fc8"],
    [[{}], { extruder: 2 }, "#f5d000"],
    [[{ volume_type: "SupportBlocker" }, { extruder: 2 }], {}, "#f5d000"],
    [[{}, { extruder: 2 }], {}, "#ffffff"],
  ])
    assert.deepEqual(colorsOf(await loaded(prusa(volumes, { object, config }))), [color]);
});

test("a painted triangle has the filament that covers most of it", async () => {
  const colors = ["#000001", "#000002", "#000003", "#000004"];
  const painted = (attribute) => Array(12).fill(attribute);
  for (const [code, color] of [
    ["8", 2],
    ["0C", 3],
    ["1C", 4],
    ["88843", 2],
    ["80003", 1],
    ["0C0C80C3", 3],
    ["x", 1],
  ]) {
    const mesh = objectXml(1, cube(), "", painted(`paint_color="${code}"`));
    assert.deepEqual(colorsOf(await loaded(bambu([{}], { colors, mesh }))), [colors[color - 1]], code);
  }
  const options = {
    config: `; extruder_colour = ${colors.join(";")}`,
    paint: painted('slic3rpe:mmu_segmentation="8"'),
  };
  assert.deepEqual(colorsOf(await loaded(prusa([{}], options))), [colors[1]]);
});

test("faulty settings give a warning, and the model", async () => {
  const [scene, warnings] = [new Scene(), []];
  const file = packed(modelXml(objectXml(1, cube())), { "Metadata/model_settings.config": "<config><object" });
  await scene.load(file, { onWarning: (warning) => warnings.push(warning) });
  assert.match(warnings.join(), /slicer's settings are faulty/);
  assertNear(scene.measure().volume, 8);
});

test("the public files give their bodies alone", needsData, async () => {
  for (const [name, objects] of [
    ["prusa", 1],
    ["bambu", 5],
  ]) {
    const scene = await loaded(join(dataFolder, `cases/${name}-helper-volumes.3mf`));
    assert.equal(scene.objects().length, objects);
    assertNear(scene.measure().volume, 8000, 1e-6);
    for (let x = 95.5; x < 145; x += 2) {
      for (const hit of scene.raycastAll({ origin: [x, 110.25, 50], direction: [0, 0, -1] }))
        assert.ok(hit.object === 0 && hit.triangle < 12, `${name} at ${x}`);
    }
  }
});
