// Model files for tests and benchmarks: an indexed mesh in each format, and a few small models.

import { cube, unwelded } from "./meshes.mjs";

/** Joins text that would be too long for one string. */
function encodeLines(head, count, lineAt, tail = "") {
  const [encoder, chunks] = [new TextEncoder(), []];
  for (let start = 0; start < count; start += 20_000) {
    chunks.push(
      encoder.encode(
        Array.from({ length: Math.min(20_000, count - start) }, (_, line) => lineAt(start + line)).join(""),
      ),
    );
  }
  return concat([encoder.encode(head), ...chunks, encoder.encode(tail)]);
}

function concat(chunks) {
  const bytes = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  chunks.reduce((offset, chunk) => bytes.set(chunk, offset) ?? offset + chunk.length, 0);
  return bytes;
}

const vertexTexts = ({ positions }) =>
  Array.from({ length: positions.length / 3 }, (_, vertex) =>
    [0, 1, 2].map((axis) => positions[vertex * 3 + axis].toFixed(6)).join(" "),
  );

export function binaryStl({ positions, indices }) {
  const count = indices.length / 3;
  const view = new DataView(new ArrayBuffer(84 + 50 * count));
  view.setUint32(80, count, true);
  for (let corner = 0; corner < indices.length; corner++) {
    const start = 96 + 50 * Math.floor(corner / 3) + 12 * (corner % 3);
    for (let axis = 0; axis < 3; axis++) view.setFloat32(start + 4 * axis, positions[indices[corner] * 3 + axis], true);
  }
  return new Uint8Array(view.buffer);
}

export function asciiStl(mesh) {
  const texts = vertexTexts(mesh);
  const vertex = (corner) => `vertex ${texts[mesh.indices[corner]]}\n`;
  const facet = (t) =>
    `facet normal 0.000000 0.000000 1.000000\nouter loop\n${vertex(3 * t)}${vertex(3 * t + 1)}${vertex(3 * t + 2)}endloop\nendfacet\n`;
  return encodeLines("solid mesh\n", mesh.indices.length / 3, facet, "endsolid mesh\n");
}

export function obj(mesh) {
  const [texts, { indices }] = [vertexTexts(mesh), mesh];
  const face = (t) => `f ${indices[3 * t] + 1} ${indices[3 * t + 1] + 1} ${indices[3 * t + 2] + 1}\n`;
  return concat([
    encodeLines("", texts.length, (vertex) => `v ${texts[vertex]}\n`),
    encodeLines("", indices.length / 3, face),
  ]);
}

export function binaryPly({ positions, indices }) {
  const count = indices.length / 3;
  const vertices = `element vertex ${positions.length / 3}\nproperty float x\nproperty float y\nproperty float z\n`;
  const header = `ply\nformat binary_little_endian 1.0\n${vertices}element face ${count}\nproperty list uchar int vertex_indices\nend_header\n`;
  const faces = new DataView(new ArrayBuffer(13 * count));
  for (let face = 0; face < count; face++) {
    faces.setUint8(13 * face, 3);
    for (let corner = 0; corner < 3; corner++)
      faces.setInt32(13 * face + 1 + 4 * corner, indices[3 * face + corner], true);
  }
  return concat([
    new TextEncoder().encode(header),
    new Uint8Array(Float32Array.from(positions).buffer),
    new Uint8Array(faces.buffer),
  ]);
}

export const WRITERS = { "Binary STL": binaryStl, "ASCII STL": asciiStl, OBJ: obj, "Binary PLY": binaryPly };

/** A plate of 20 by 20 by 4 with a hole of 5 through its middle, as an OBJ file. */
export function plateWithHole() {
  const directions = Array.from({ length: 32 }, (_, step) =>
    [Math.cos, Math.sin].map((of) => of((step * Math.PI) / 16)),
  );
  const hole = (z) => directions.map(([x, y]) => [2.5 * x, 2.5 * y, z]);
  const rim = (z) => directions.map((way) => [...way.map((part) => (10 * part) / Math.max(...way.map(Math.abs))), z]);
  const vertices = [hole(0), rim(0), rim(4), hole(4)].flat();
  const faces = vertices.map((_, at) => {
    const next = at - (at % 32) + ((at + 1) % 32);
    return [at, next, next + 32, at + 32].map((vertex) => (vertex % 128) + 1);
  });
  const lines = [...vertices.map((xyz) => `v ${xyz.join(" ")}`), ...faces.map((face) => `f ${face.join(" ")}`)];
  return lines.join("\n");
}

/** The bytes of the buffer that `boxesGltf` names. */
export const BOX_BUFFER = unwelded(cube()).positions.buffer;

/** A .gltf whose nodes place a cube as mesh 0. */
export const boxesGltf = (nodes, uri) =>
  JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes,
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 36, type: "VEC3" }],
    bufferViews: [{ buffer: 0, byteLength: BOX_BUFFER.byteLength }],
    buffers: [{ uri, byteLength: BOX_BUFFER.byteLength }],
  });

export const PUMP_NODES = [
  { name: "Pump", children: [1, 2] },
  { name: "Housing", mesh: 0 },
  { name: "Rotor", children: [3] },
  { name: "Shaft", mesh: 0, scale: [0.3, 0.3, 0.3] },
];
