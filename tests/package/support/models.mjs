// Model files, written from the test meshes.

import { binaryStl } from "../../support/files.mjs";
import { unwelded } from "../../support/meshes.mjs";

const triples = (values) =>
  Array.from({ length: values.length / 3 }, (_, row) => [...values.slice(row * 3, row * 3 + 3)]);
const lines = (rows) => `${rows.map((row) => row.join(" ")).join("\n")}\n`;

export const stl = (mesh) => Buffer.from(binaryStl(mesh));

export const obj = ({ positions, indices }) =>
  lines(triples(positions).map((vertex) => ["v", ...vertex])) +
  lines(triples(indices).map((face) => ["f", ...face.map((index) => index + 1)]));

export const ply = ({ positions, indices }) =>
  `ply\nformat ascii 1.0\nelement vertex ${positions.length / 3}\nproperty float x\nproperty float y\nproperty float z\n` +
  `element face ${indices.length / 3}\nproperty list uchar int vertex_indices\nend_header\n` +
  lines([...triples(positions), ...triples(indices).map((face) => [3, ...face])]);

/** The text of a .gltf file, and the bytes of the file that it calls `uri`. */
export function gltf(mesh, uri) {
  const bin = Buffer.from(unwelded(mesh).positions.buffer);
  const text = JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: bin.length / 12, type: "VEC3" }],
    bufferViews: [{ buffer: 0, byteLength: bin.length }],
    buffers: [{ uri, byteLength: bin.length }],
  });
  return { text, bin };
}
