// 3MF files, through the reader that only they download.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { init, Scene } from "raypick";
import { dataFolder, needsData } from "../../scripts/lib/data.mjs";
import { assertNear, failure } from "../support/assertions.mjs";
import { binaryStl } from "../support/files.mjs";
import { cube, down, knot, quad } from "../support/meshes.mjs";
import { modelXml, objectXml, packed, relationshipsXml, texturedThreeMf, threeMf, zip } from "../support/three-mf.mjs";

await init();

async function loaded(bytes, options) {
  const [scene, warnings] = [new Scene(), []];
  await scene.load(bytes, { onWarning: (warning) => warnings.push(warning), ...options });
  return { scene, warnings };
}
const refuses = (bytes, code, message, options) => assert.rejects(loaded(bytes, options), failure(code, message));
const moved = (x, y, z) => `transform="1 0 0 0 1 0 0 0 1 ${x} ${y} ${z}"`;
const group = (id, components, attributes = "") =>
  `<object id="${id}" ${attributes}><components>${components.map((it) => `<component ${it}/>`).join("")}</components></object>`;
const QUAD = objectXml(1, quad());

test("vertices and triangles keep the file's order, precision and units", async () => {
  const positions = [9, 9, 9, 0.001, 0, 0, 0, 1, 0, 0, 0, -2, 0, 1, 0].map((value) => value + 1e7);
  const mesh = { positions, indices: [3, 1, 2, 1, 1, 4] };
  const { scene, warnings } = await loaded(packed(modelXml(objectXml(1, mesh), undefined, 'unit="inch"')));
  const found = scene.geometry(0);
  assertNear(found.positions, positions, 1e-6);
  assert.deepEqual([[...found.indices], warnings], [mesh.indices, []]);
  assert.deepEqual(scene.nodes(), [{ id: 0, parent: null, name: "", objects: [0], extras: { unit: "inch" } }]);
});

test("objects go depth first in build order, one for each mesh in each placement", async () => {
  const resources = [
    objectXml(5, quad(), 'name="a"'),
    objectXml(2, cube(), 'name="b &amp; &#233;"'),
    objectXml(3, quad(), 'name="never placed"'),
    objectXml(4, { positions: [], indices: [] }, 'name="empty"'),
    group(7, [`objectid="2" ${moved(1, 0, 0)}`, 'objectid="4"', 'objectid="5"'], 'name="inner"'),
    group(1, [`objectid="7" ${moved(10, 0, 0)}`, 'objectid="5"'], 'name="outer"'),
  ];
  const build = '<item objectid="1" transform="0 1 0 -1 0 0 0 0 1 0 0 100"/><item objectid="2"/><item objectid="7"/>';
  const { scene } = await loaded(packed(modelXml(resources.join(""), build)));
  assert.deepEqual(
    scene.objects().map(({ name, node, transform }) => `${name}, ${node}, ${transform.slice(12, 15)}`),
    ["b & é, 2, 0,11,100", "a, 3, 0,10,100", "a, 4, 0,0,100", "b & é, 5, 0,0,0", "b & é, 7, 1,0,0", "a, 8, 0,0,0"],
  );
  assert.deepEqual(
    scene.nodes().map(({ parent, extras }) => parent ?? extras.unit),
    ["millimeter", 0, 1, 1, 0, "millimeter", "millimeter", 6, 6],
  );
});

test("a mirrored placement keeps its outside in front", async () => {
  const build = '<item objectid="1" transform="-2 0 0 0 1 0 0 0 1 5 0 0"/>';
  const { scene } = await loaded(packed(modelXml(objectXml(1, cube()), build)));
  const { frontFacing, normal, point } = scene.raycast(down(6.5, 0.25));
  assert.equal(frontFacing, true);
  assertNear([normal, point], [0, 0, 1, 6.5, 0.25, 1]);
});

test("each part has its own ids, and a slicer's settings give the names", async () => {
  const resources = group(2, [
    'p:path="/3D/Objects/a%20b.model" objectid="1"',
    'p:path="/3d/OTHER.model" objectid="3"',
  ]);
  const build = '<item objectid="2"/><item p:path="/3D/other.model" objectid="1"/>';
  const named = (name) => `<metadata key="name" value="${name}"/>`;
  const settings = `<config><object id="2">${named("Lamp")}<part id="1">${named("Foot")}</part></object></config>`;
  const parts = {
    "3D/Objects/a b.model": modelXml(QUAD, '<item objectid="1"/>'),
    "3D/other.model": modelXml(objectXml(1, cube(), 'name="Shade"') + group(3, ['objectid="1"']), ""),
    "3D/unused.model": "<broken",
  };
  const file = (text) =>
    packed(modelXml(resources, build, 'requiredextensions="p"'), { ...parts, "Metadata/model_settings.config": text });
  const { scene } = await loaded(file(settings));
  assert.deepEqual(
    scene.objects().map(({ name, triangles }) => `${name} ${triangles}`),
    ["Foot 2", "Shade 12", "Shade 12"],
  );
  assert.equal(scene.nodes()[0].name, "Lamp");
  assert.equal((await loaded(file("<config><object"))).scene.objects().length, 3);
});

const PROPERTIES = `<basematerials id="8"><base name="PLA" displaycolor="#FF8000"/><base name="TPU" displaycolor="#0000ff00"/>
  </basematerials><m:colorgroup id="9"><m:color color="#102030FF"/><m:color color="#405060"/></m:colorgroup>
  <m:multiproperties id="10" pids="8 9"><m:multi pindices="1 1"/></m:multiproperties><m:texture2dgroup id="11" texid="1"/>`;

test("a mesh of one base material or colour gives it to its object", async () => {
  for (const [attributes, properties, color, material] of [
    ['pid="8" pindex="0"', [], "#ff8000", "PLA"],
    ['pid="8" pindex="0"', ['p1="1"', 'pid="8" p1="1" p2="1" p3="1"'], "#0000ff", "TPU"],
    ['pid="9" pindex="0"', [], "#102030", undefined],
    ['pid="10" pindex="0"', [], "#405060", "TPU"],
    ['pid="8" pindex="0"', ['p1="1"'], "#ffffff", undefined],
    ["", [], "#b9c2cf", undefined],
  ]) {
    const { scene, warnings } = await loaded(
      packed(modelXml(PROPERTIES + objectXml(1, quad(), attributes, properties))),
    );
    const object = scene.object(0);
    assert.deepEqual([object.color, object.material, warnings], [color, material && { name: material }, []]);
  }
});

test("layers are blended by their alpha, and materials mixed, in linear light", async () => {
  const red =
    '<basematerials id="7"><base name="a" displaycolor="#FF0000"/><base name="b" displaycolor="#00FF00"/></basematerials>';
  const colors = ["#0000FF00", "#0000FF80", "#FFFF00"].map((color) => `<m:color color="${color}"/>`).join("");
  const layers = (attributes, indices) =>
    `<m:multiproperties id="9" ${attributes}><m:multi pindices="${indices}"/></m:multiproperties>`;
  const mixed = (values) =>
    `<m:compositematerials id="9" matid="7" matindices="0 1"><m:composite values="${values}"/></m:compositematerials>`;
  for (const [group, color] of [
    [layers('pids="7 8"', "0 0"), "#ff0000"],
    [layers('pids="7 8"', "0 1"), "#bb00bc"],
    [layers('pids="7 8"', "1"), "#00ff00"],
    [layers('pids="8 8" blendmethods="multiply"', "2 0"), "#000000"],
    [mixed("0.2 0.2"), "#bcbc00"],
    [mixed("0"), "#bcbc00"],
    [mixed("0.5"), "#ff0000"],
  ]) {
    const resources = `${red}<m:colorgroup id="8">${colors}</m:colorgroup>${group}`;
    const { scene, warnings } = await loaded(packed(modelXml(resources + objectXml(1, quad(), 'pid="9" pindex="0"'))));
    assert.deepEqual([scene.object(0).color, warnings], [color, []], group);
  }
});

test("a hit on a textured triangle has the file's uv", async () => {
  const { scene, warnings } = await loaded(texturedThreeMf("image"));
  assertNear(scene.raycast(down(0.5, -0.8)).uv, [0.75, 0.1], 1e-6);
  assert.deepEqual([scene.object(0).color, warnings], ["#ffffff", []]);
});

test("beams that are not required are left out with a warning", async () => {
  const { warnings } = await loaded(packed(modelXml(QUAD.replace("</mesh>", "<b:beamlattice/></mesh>"))));
  assert.match(warnings.join(), /beam lattices/);
});

test("a faulty property gives a warning and the plain colour", async () => {
  for (const attributes of ['pid="11" pindex="0"', 'pid="8" pindex="2"', 'pid="99"']) {
    const { scene, warnings } = await loaded(packed(modelXml(PROPERTIES + objectXml(1, quad(), attributes))));
    assert.equal(scene.object(0).color, "#b9c2cf");
    assert.match(warnings.join(), /colours are left out/);
  }
});

test("a file as other programs save it reads as the clean one", async () => {
  const clean = modelXml(objectXml(1, cube(), 'name="Größe"'));
  const variants = {
    "a byte order mark and CRLF": packed(`\ufeff${clean.replaceAll("\n", "\r\n")}`),
    "UTF-16": packed(Buffer.from(`\ufeff${clean}`, "utf16le")),
    "single quotes and blanks": packed(clean.replaceAll('"', "'").replace(/ ([xyz]|v\d)='(.*?)'/g, "\n\t$1 = ' $2 '")),
    "closing tags and comments": packed(clean.replace(/<(vertex|triangle) (.*?)\/>/g, "<$1 $2></$1><!-- <$1/> -->")),
    "decimal commas": packed(clean.replace(/ ([xyz])="(.*?)"/g, ' $1="$2,0"')),
    "a prefix for the core": packed(clean.replace(/<(\/?)(?=[a-z])/g, "<$1c:").replace("xmlns=", "xmlns:c=")),
    "another extension's elements": packed(clean.replace("<vertices>", '<vertices><q:vertex x="7" y="7" z="7"/>')),
    "no relationships": zip({ "3D/3dmodel.model": clean }),
    "a root with another ending": zip({ "cube.xml": clean, "_rels/.rels": relationshipsXml("/cube.xml") }),
    "bare ampersands": packed(clean.replace("<resources>", '<metadata name="Title">Nuts & bolts&</metadata>$&')),
    "another root": zip({ "Parts\\Main.model": clean, "_rels/.rels": relationshipsXml("parts/main.model") }),
  };
  const content = ({ scene, warnings }) => [scene.objects(), scene.geometry(0), scene.nodes(), warnings];
  const expected = content(await loaded(packed(clean)));
  for (const [name, bytes] of Object.entries(variants)) assert.deepEqual(content(await loaded(bytes)), expected, name);
});

test("the format option counts only where the content does not tell", async () => {
  for (const [bytes, format] of [
    [threeMf(quad()), "stl"],
    [binaryStl(quad()), "3mf"],
  ])
    assert.equal((await loaded(bytes, { format })).scene.object(0).triangles, 2);
  await refuses(zip({ "notes.txt": "hello" }), "unsupported", /holds no 3MF model/, { format: "3mf" });
  await refuses(zip({ "word/document.xml": "<a/>", "_rels/.rels": "<a/>" }), "unsupported", /holds no 3MF model/);
});

test("a faulty file is refused with its cause", async () => {
  const [good, model] = [threeMf(quad()), modelXml(QUAD)];
  const beams = 'xmlns:b="http://schemas.microsoft.com/3dmanufacturing/beamlattice/2017/02" requiredextensions="b"';
  const across = { "3D/b.model": modelXml(group(1, ['p:path="/3D/3dmodel.model" objectid="1"'])) };
  for (const [bytes, code, message] of [
    [packed(modelXml(group(1, ['objectid="1"']))), "bad-file", /object 1.*cycle/],
    [packed(modelXml(group(1, ['objectid="2"']) + group(2, ['objectid="1"']))), "bad-file", /cycle/],
    [packed(modelXml(group(1, ['p:path="/3D/b.model" objectid="1"'])), across), "bad-file", /cycle/],
    [packed(modelXml(QUAD, '<item objectid="2"/>')), "bad-file", /object 2.*no such object/],
    [packed(modelXml(QUAD, '<item objectid="1" p:path="/x.model"/>')), "bad-file", /no part "\/x.model"/],
    [packed(modelXml(QUAD + QUAD)), "bad-file", /two objects have the id 1/],
    [packed(modelXml(QUAD, '<item objectid="1" transform="1 0 0"/>')), "bad-file", /is not 12 numbers/],
    [packed(modelXml(QUAD, `<item objectid="1" ${moved("1e999", 0, 0)}/>`)), "bad-file", /not finite/],
    [packed(model.replace('v2="1"', 'v2="4"')), "bad-file", /3dmodel.model, line 6: v2="4" .* 4 vertices/],
    [packed(model.replace('x="1"', 'x="1mm"')), "bad-file", /x="1mm" is not a number/],
    [packed(model.slice(0, -10)), "bad-file", /XML/],
    [packed("<html/>"), "bad-file", /no model element/],
    [good.subarray(0, -30), "bad-file", /cut off/],
    [packed(model, {}, () => ({ crc: 1 })), "bad-file", /damaged/],
    [packed(model, {}, () => ({ flags: 1 })), "unsupported", /encrypted/],
    [packed(modelXml(QUAD, undefined, beams)), "unsupported", /beamlattice/],
    [packed(modelXml(QUAD, "")), "no-triangles", /no triangles/],
  ])
    await refuses(bytes, code, message);
});

test("an archive past the limit is refused by its directory, and no part outgrows its entry", async () => {
  const stages = [];
  const onProgress = ({ stage, fraction }) => stage !== "download" && fraction > 0 && stages.push(stage);
  const huge = packed(modelXml(QUAD), { a: "", b: "" }, (path) => (path.length === 1 ? { size: 1.1e9 } : {}));
  await refuses(huge, "too-large", /bytes after decompression/, { onProgress });
  assert.deepEqual(stages, []);
  for (const size of [1000, 1.9e9]) {
    const lying = packed(modelXml(QUAD + " ".repeat(1e6)), {}, (path) => (path.endsWith("model") ? { size } : {}));
    await refuses(lying, "bad-file", /not of the size/);
  }
});

test("components and elements that multiply or nest past the limits are refused", async () => {
  const chain = (length, width) =>
    Array.from({ length }, (_, at) => group(at + 1, Array(width).fill(`objectid="${at + 2}"`))).join("") +
    group(length + 1, []);
  await refuses(packed(modelXml(chain(40, 2))), "too-large", /placed nodes/);
  await refuses(packed(modelXml(chain(10_001, 1))), "too-large", /levels of nodes/);
  await refuses(packed(modelXml("<a>".repeat(1000))), "too-large", /levels of XML/);
});

test("a large mesh arrives whole, with rising progress", async () => {
  const [mesh, shares] = [knot(80_000), []];
  const onProgress = ({ stage, fraction }) => stage === "parse" && shares.push(fraction);
  const { positions, indices } = (await loaded(threeMf(mesh), { onProgress })).scene.geometry(0);
  assert.deepEqual(indices, Uint32Array.from(mesh.indices));
  assert.ok(positions.every((value, place) => Math.abs(value - mesh.positions[place]) < 1e-12));
  assert.ok(shares[1] > 0 && shares[1] < 1 && shares.at(-1) === 1, String(shares));
});

test("every public file gives its figures", needsData, async () => {
  const folder = join(dataFolder, "looks");
  for (const [name, { objects, triangles, area }] of Object.entries(
    JSON.parse(readFileSync(join(folder, "3mf.json"))),
  )) {
    const { scene, warnings } = await loaded(join(folder, name));
    const found = scene.measure(scene.objects().map(({ id }) => ({ object: id })));
    assert.deepEqual([scene.objects().length, found.triangles, warnings], [objects, triangles, []], name);
    assertNear(found.area / area, 1, 1e-6, name);
  }
});
