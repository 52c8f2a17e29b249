// A PLY's other columns, in every encoding.

import assert from "node:assert/strict";
import { test } from "node:test";
import { init, Scene } from "raypick";
import { failure } from "../support/assertions.mjs";

await init();
const SETTERS = {
  char: "Int8",
  uchar: "Uint8",
  short: "Int16",
  ushort: "Uint16",
  int: "Int32",
  float: "Float32",
  double: "Float64",
};

/** Each element is its name, its properties as "type name", and its rows. A row's array is a list of ints. */
function ply(format, ...elements) {
  const header = elements.flatMap(([name, properties, rows]) => [
    `element ${name} ${rows.length}`,
    ...properties.map((property) => `property ${property}`),
  ]);
  const bytesOf = (type, value) => {
    const view = new DataView(new ArrayBuffer(globalThis[`${SETTERS[type]}Array`].BYTES_PER_ELEMENT));
    view[`set${SETTERS[type]}`](0, value, format === "binary_little_endian");
    return Buffer.from(view.buffer);
  };
  const body = elements.flatMap(([, properties, rows]) =>
    rows.flatMap((row) => {
      const values = row.flatMap((value, at) =>
        Array.isArray(value)
          ? [["uchar", value.length], ...value.map((index) => ["int", index])]
          : [[properties[at].split(" ")[0], value]],
      );
      return format === "ascii"
        ? Buffer.from(`${values.map(([, value]) => value).join(" ")}\n`)
        : values.map((pair) => bytesOf(...pair));
    }),
  );
  return Buffer.concat([Buffer.from(["ply", `format ${format} 1.0`, ...header, "end_header\n"].join("\n")), ...body]);
}

const XYZ = ["float x", "float y", "float z"];
const CORNERS = [
  [0, 0, 0],
  [1, 0, 0],
  [1, 1, 0],
  [0, 1, 0],
];
const LIST = "list uchar int vertex_indices";

async function propertiesOf(file) {
  const scene = new Scene();
  const [object] = await scene.load(file);
  const read = (name) => [name, scene.property(object, name)];
  return Object.fromEntries(scene.object(scene.instance(object)).properties.map(read));
}

for (const format of ["ascii", "binary_little_endian", "binary_big_endian"]) {
  test(`${format}: columns keep their types, and a polygon's value goes to each of its triangles`, async () => {
    const vertices = CORNERS.map((corner, at) => [0.25 * at, ...corner, 9, 9, 9, -at, 1e15 + at]);
    const columns = ["float quality", ...XYZ, "uchar red", "uchar green", "uchar blue", "char label", "double time"];
    const faces = [
      [[0, 1, 2], 65535, -7],
      [[0, 1, 2, 3], 2, 8],
      [[0, 2, 3], 3, 9],
    ];
    assert.deepEqual(
      await propertiesOf(
        ply(format, ["vertex", columns, vertices], ["face", [LIST, "ushort label", "int flags"], faces]),
      ),
      {
        label: { per: "triangle", values: Uint16Array.of(65535, 2, 2, 3) },
        flags: { per: "triangle", values: Int32Array.of(-7, 8, 8, 9) },
        quality: { per: "vertex", values: Float32Array.of(0, 0.25, 0.5, 0.75) },
        "vertex.label": { per: "vertex", values: Int8Array.of(0, -1, -2, -3) },
        time: { per: "vertex", values: Float64Array.from(CORNERS, (_, at) => 1e15 + at) },
      },
    );
    assert.deepEqual(
      await propertiesOf(ply(format, ["vertex", XYZ, CORNERS], ["face", ["short part", LIST], [[-4, [0, 1, 2]]]])),
      {
        part: { per: "triangle", values: Int16Array.of(-4) },
      },
    );
  });
}

test("a text's values that their declared type cannot hold are kept as they are", async () => {
  const faces = [7, 300, -1, "nan"].map((label) => [[0, 1, 2], label]);
  assert.deepEqual(await propertiesOf(ply("ascii", ["vertex", XYZ, CORNERS], ["face", [LIST, "uchar label"], faces])), {
    label: { per: "triangle", values: Float64Array.of(7, 300, -1, NaN) },
  });
});

test("an unknown name is refused with those that there are", async () => {
  const scene = new Scene();
  await scene.load(ply("ascii", ["vertex", XYZ, CORNERS], ["face", [LIST, "uchar label"], [[[0, 1, 2], 1]]]));
  assert.throws(() => scene.property(0, "Label"), failure("invalid-argument", /\(label\), not "Label"/));
});
