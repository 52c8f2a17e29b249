// Triangles as a binary STL file.

const [HEADER, FACET] = [84, 50];

/** The normals stay zero, which tells a reader to take them from the winding. */
export function writeStl(corners: Float64Array): Blob {
  const count = corners.length / 9;
  const bytes = new DataView(new ArrayBuffer(HEADER + count * FACET));
  bytes.setUint32(HEADER - 4, count, true);
  corners.forEach((value, at) => {
    bytes.setFloat32(HEADER + Math.floor(at / 9) * FACET + 12 + (at % 9) * 4, value, true);
  });
  return new Blob([bytes], { type: "model/stl" });
}
