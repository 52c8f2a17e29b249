// Writes an indexed mesh in each file format, for tests and benchmarks.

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
