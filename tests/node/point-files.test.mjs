// Files of points and lines.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { init, Scene } from "raypick";
import { dataFolder, needsData } from "../../scripts/lib/data.mjs";
import { las } from "../support/las.mjs";

await init();

async function loaded(source, options) {
  const [scene, warnings] = [new Scene(), []];
  const bytes = typeof source === "string" ? Buffer.from(source) : source;
  await scene.load(bytes, { onWarning: (warning) => warnings.push(warning), ...options });
  const objects = scene.objects().map(({ id, primitive, triangles, properties, ...info }) => {
    const given = { ...scene.geometry(id), ...(scene.colors(id) && { colors: scene.colors(id) }) };
    const arrays = Object.entries(given).map(([name, values]) => [name, [...values]]);
    const columns = properties.map((name) => [name, [...scene.property(id, name).values]]);
    return { info, primitive, count: triangles, ...Object.fromEntries(arrays), columns: Object.fromEntries(columns) };
  });
  return { scene, objects, ...objects[0], warnings: warnings.join() };
}

const refused = (source, code, message, options) => assert.rejects(loaded(source, options), { code, message });
const kinds = ({ objects }) => objects.map(({ primitive, count }) => `${count} ${primitive}`);
const toMillimetres = (values) => values.map((value) => Math.round(value * 1000) + 0);
const seed = (name) => readFileSync(new URL(`../../fuzz/seeds/${name}`, import.meta.url));

test("public clouds have the points that other readers find", needsData, async () => {
  const folder = join(dataFolder, "points");
  for (const [name, known] of Object.entries(JSON.parse(readFileSync(join(folder, "manifest.json"))))) {
    const { primitive, count, positions, columns, warnings } = await loaded(readFileSync(join(folder, name)));
    assert.deepEqual([primitive, count, warnings], ["points", known.points, ""], name);
    const axes = [0, 1, 2].map((axis) => positions.filter((_, at) => at % 3 === axis).sort((a, b) => a - b));
    const ends = [0, -1].flatMap((end) => axes.map((values) => values.at(end)));
    const expected = [...known.first, ...known.last, ...known.min, ...known.max];
    for (const [at, value] of [...positions.slice(0, 3), ...positions.slice(-3), ...ends].entries())
      assert.ok(Math.abs(value - expected[at]) < 2e-4, `${name}: ${value} for ${expected[at]}`);
    const classes = {};
    for (const value of columns.classification ?? []) classes[value] = (classes[value] ?? 0) + 1;
    assert.deepEqual(classes, known.classes ?? {}, name);
  }
  for (const name of ["simple", "1_4_w_evlr"]) {
    const [plain, packed] = await Promise.all(
      ["las", "laz"].map((end) => loaded(readFileSync(join(folder, `${name}.${end}`)))),
    );
    assert.deepEqual(packed.objects, plain.objects);
  }
});

test("each LAS point format keeps millimetres over 16 km, and its colours and properties", async () => {
  const offset = [665_000, 5_648_000, 200];
  const pointAt = (index) => ({
    at: [index * 160_001, 16_000_000 - index * 159_997, index],
    intensity: 600 * index,
    classification: index % 32,
    color: [index * 257, index * 256, 0],
  });
  const points = Array.from({ length: 100 }, (_, index) => pointAt(index));
  for (let format = 0; format <= 10; format++) {
    const minor = [0, 1, 2, 2, 3, 3][format] ?? 4;
    const cloud = await loaded(las(100, pointAt, { minor, format, extra: format % 3, offset }));
    assert.deepEqual(
      toMillimetres(cloud.positions),
      points.flatMap(({ at }) => at.map((steps, axis) => steps + 1000 * offset[axis])),
    );
    assert.deepEqual(cloud.columns, {
      intensity: points.map(({ intensity }) => intensity),
      classification: points.map(({ classification }) => classification),
    });
    const hasColors = [2, 3, 5, 7, 8, 10].includes(format);
    assert.deepEqual(cloud.colors, hasColors ? points.flatMap((_, index) => [index, index, 0]) : undefined);
    assert.deepEqual([cloud.warnings, cloud.scene.nodes()], ["", []]);
  }
  assert.deepEqual((await loaded(las(1, () => ({ at: [0, 0, 0], color: [255, 7, 0] })))).colors, [255, 7, 0]);
  assert.equal((await loaded(las(1, () => ({ at: [0, 0, 0] })))).colors, undefined);
  assert.match((await loaded(las(2, (index) => ({ at: [index * 4e7, 0, 0] })))).warnings, /span over 16,384/);
});

test("a LAS that is cut off, or a LAZ that counts too many points, is refused", async () => {
  const file = las(10, (index) => ({ at: [index, 0, 0] }));
  for (const end of [4, 100, 227, file.length - 1]) await refused(file.subarray(0, end), "bad-file", /cut off/);
  const huge = seed("las/format-3.laz");
  huge.writeUInt32LE(50_000_001, 107);
  await refused(huge, "too-large", /50000000 points/);
});

test("a damaged LAZ is a bad file or keeps its count, and the next load works", async () => {
  let state = 1;
  const random = (limit) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % limit;
  };
  for (const name of ["las/format-3.laz", "las/format-7.laz"]) {
    const whole = await loaded(seed(name));
    const start = seed(name).readUInt32LE(96);
    await refused(seed(name).subarray(0, start + 100), "bad-file", /cut off/);
    for (let round = 0; round < 6; round++) {
      const file = seed(name);
      file[start + random(file.length - start)] ^= 1 + random(255);
      const outcome = await loaded(file).then(
        ({ count }) => count,
        ({ code }) => code,
      );
      assert.ok([whole.count, "bad-file"].includes(outcome), `${name}, round ${round}: ${outcome}`);
    }
    assert.deepEqual((await loaded(seed(name))).objects, whole.objects);
  }
});

const CORNERS = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";

test("an OBJ gives its lines and points after its triangles, if it has none or all are asked for", async () => {
  const thin = "p 4 -3\ng wire\nl 1 2/1 \\\n 4\nl 3 4\n";
  assert.deepEqual(kinds(await loaded(`${CORNERS}${thin}f 1 2 3\n`)), ["1 triangles"]);
  assert.deepEqual(kinds(await loaded(CORNERS + thin)), ["3 lines", "2 points"]);
  const all = await loaded(`${CORNERS}${thin}f 1 2 3\n`, { primitives: "all" });
  assert.deepEqual(kinds(all), ["1 triangles", "3 lines", "2 points"]);
  assert.deepEqual(all.objects[1].indices, [0, 1, 1, 3, 2, 3]);
  assert.deepEqual(
    all.objects[1].info.groups.map(({ name, count }) => [name, count]),
    [["wire", 3]],
  );
  assert.deepEqual(all.objects[2].positions, [0, 0, 1, 1, 0, 0]);
  for (const faulty of ["l 1 9\n", "p x\n"]) {
    assert.deepEqual(kinds(await loaded(`${CORNERS}${faulty}f 1 2 3\n`)), ["1 triangles"]);
    await refused(`${CORNERS}${faulty}f 1 2 3\n`, "bad-file", /line 5/, { primitives: "all" });
  }
  await refused(CORNERS, "invalid-argument", /primitives/, { primitives: "points" });
});

test("an OBJ's lines have the colours of their materials", async () => {
  const files = { "a.mtl": Buffer.from("newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n") };
  const text = `mtllib a.mtl\n${CORNERS}usemtl red\nf 1 2 3\nusemtl blue\nl 1 4\n`;
  const { objects } = await loaded(text, { files, primitives: "all" });
  assert.deepEqual(
    objects.map(({ info }) => [info.material.name, info.color]),
    [
      ["red", "#ff0000"],
      ["blue", "#0000ff"],
    ],
  );
});

test("an OBJ of only vertices is a cloud, unless it shows that it is cut off", async () => {
  const cloud = await loaded("v 0 0 0 1 0 0\nv 1 2 3 0 0 1\n");
  assert.deepEqual([kinds(cloud), cloud.colors, cloud.warnings], [["2 points"], [255, 0, 0, 0, 0, 255], ""]);
  for (const cut of [`${CORNERS}vt 0 0\n`, `${CORNERS}vn 0 0 1\n`, `# Vertices: 9\n# Faces: 12\n${CORNERS}`])
    await refused(cut, "bad-file", /cut off/);
  assert.equal((await loaded(`# Faces: 0\n${CORNERS}`)).count, 4);
  assert.match((await loaded(CORNERS.trim())).warnings, /may be cut off/);
});

test("a PLY gives its points, or its edges", async () => {
  const ply = (elements, rows) =>
    `ply\nformat ascii 1.0\nelement vertex 3\n${["x", "y", "z", "label"].map((name) => `property float ${name}\n`).join("")}` +
    `${elements}end_header\n0 0 0 5\n1 0 0 6\n0 1 0 7\n${rows}`;
  const faces = (count) => `element face ${count}\nproperty list uchar int vertex_indices\n`;
  const edges = "element edge 2\nproperty int vertex1\nproperty int vertex2\nproperty uchar crease\n";
  const cloud = await loaded(ply(faces(0), ""));
  assert.deepEqual([kinds(cloud), cloud.columns], [["3 points"], { label: [5, 6, 7] }]);
  const lines = await loaded(ply(edges, "0 1 8\n2 1 9\n"));
  assert.deepEqual([lines.indices, lines.columns], [[0, 1, 2, 1], { crease: [8, 9], label: [5, 6, 7] }]);
  const both = ply(edges + faces(1), "0 1 8\n2 1 9\n3 0 1 2\n");
  assert.deepEqual(kinds(await loaded(both)), ["1 triangles"]);
  assert.deepEqual(kinds(await loaded(both, { primitives: "all" })), ["1 triangles", "2 lines"]);
  await refused(ply(faces(1), ""), "bad-file", /cut off/);
  await refused(ply(edges, "0 1 8\n2 3 9\n"), "bad-file", /range of the 3 vertices/);
});

test("a glTF's lines and points come after all its triangles, and belong to their nodes", async () => {
  const file = JSON.parse(seed("gltf/modes.gltf"));
  assert.deepEqual(kinds(await loaded(JSON.stringify(file))), ["1 triangles", "1 triangles"]);
  const all = await loaded(JSON.stringify(file), { primitives: "all" });
  assert.deepEqual(kinds(all), ["1 triangles", "1 triangles", "3 points", "1 lines", "3 lines", "2 lines"]);
  const [points, ...lines] = all.objects.slice(2);
  assert.deepEqual(
    [points.positions, points.colors],
    [
      [0, 0, 1, 0, 0, 0, 1, 0, 0],
      [0, 0, 255, 0, 0, 0, 255, 0, 0],
    ],
  );
  assert.deepEqual(
    lines.map(({ indices }) => indices),
    [
      [3, 0],
      [3, 0, 0, 1, 1, 3],
      [3, 0, 0, 1],
    ],
  );
  assert.equal(lines[0].info.color, "#00ff00");
  const owners = () => all.scene.nodes().map(({ name, objects }) => `${name} ${objects}`);
  assert.deepEqual(owners(), ["mixed 0,2", "wires 3,4,5", "solid 1"]);
  assert.deepEqual(
    all.objects.map(({ info }) => info.node),
    [0, 2, 0, 1, 1, 1],
  );
  for (const id of [0, 3, 4, 5]) all.scene.remove(id);
  assert.deepEqual(owners(), ["mixed 2", "solid 1"]);
  file.scenes[0].nodes = [1];
  assert.deepEqual(kinds(await loaded(JSON.stringify(file))), ["1 lines", "3 lines", "2 lines"]);
});

test("a table gives the same points however it is saved", async () => {
  const rows = [
    [665187.522, 5648349.895, 241.767, -1200, 117, 73, 49],
    [665180.366, 5648347.104, -0.5, 900, 74, 59, 255],
  ];
  const table = (separator, order = [0, 1, 2, 3, 4, 5, 6], end = "\n") =>
    rows.map((row) => order.map((column) => row[column]).join(separator) + end).join("");
  for (const text of [
    table(" "),
    table(", ", undefined, ",\r\n"),
    table(" ", [0, 1, 2, 4, 5, 6, 3]),
    table("\t").replaceAll(".", ","),
    table(" ").replaceAll(".", ","),
    `2\n${table(" ")}`,
    table(" ").replace(/^(?=.)/gm, "1\n"),
    `# scan 1 2 3\n//X,Y,Z,Intensity,R,G,B\n2\n${table(",")}`,
    `\ufeffsep=;\nSite 4;;\n;;\nX [m];Y [m];Z [m];Intensity;Red;Green;Blue;\n${table(";", undefined, ";\n").replaceAll(".", ",")}`,
    `b,Northing,Easting,Elevation,r,g,i,code\n${table(",", [6, 1, 0, 2, 4, 5, 3], ',"oak, old"\n')}`,
    Buffer.from(`\ufeff${table(",").replace(/[^,\n]+/g, (field) => `"${field.replace(".", ",")}"`)}`, "utf16le"),
  ]) {
    const { positions, colors, columns, warnings } = await loaded(text);
    assert.deepEqual(
      [toMillimetres(positions), colors, columns, warnings],
      [
        toMillimetres(rows.flatMap((row) => row.slice(0, 3))),
        rows.flatMap((row) => row.slice(4)),
        { intensity: [-1200, 900] },
        "",
      ],
      String(text),
    );
  }
  const { scene } = await loaded("x y z class time\n0 0 0 2 245383.123456\n");
  assert.deepEqual(scene.property(0, "classification").values, Uint8Array.of(2));
  assert.deepEqual(scene.property(0, "time").values, Float64Array.of(245383.123456));
});

test("a table whose columns are in doubt says why", async () => {
  const listed = await loaded("101,1.5,2.5,3.5,OAK\n107,4.5,5.5,6.5,ELM\n");
  assert.deepEqual([listed.positions, listed.columns], [[1.5, 2.5, 3.5, 4.5, 5.5, 6.5], { id: [101, 107] }]);
  assert.match(listed.warnings, /first column was taken for an id/);
  const bytes = await loaded("1.5 2.5 3.5 10 20 30 40\n");
  assert.deepEqual([bytes.colors, bytes.columns["column 7"]], [undefined, [40]]);
  assert.match(bytes.warnings, /add a header/);
  await refused("7 1.5 2.5 3.5\n3 1.5 2.5 3.5\n", "bad-file", /line 1: the first column may be x or an id/);
  await refused("x,y,z\n1,5,2,5,3,5\n", "bad-file", /line 2: .* decimal commas need quotes/);
  await refused("x,y,z\n1,2,3\n#N/A,5,6\n", "bad-file", /line 3: .*#N\/A/);
  await refused("x,y,z,X\n1,2,3,4\n", "bad-file", /two columns for x/);
  await refused("1.5;2.5;3.5\n1,234;2.5;3.5\n", "bad-file", /line 2: .*decimal points/);
  await refused("1 2 3\n4 5 6\n7", "bad-file", /line 3: .*cut off/);
  await refused("3\n1 2 3\n4 5 6\n", "bad-file", /1 of the points .* missing/);
  await refused("year,sales,costs\n2020,5,3\n", "unsupported", /names no columns x, y and z/);
});
