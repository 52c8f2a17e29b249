// Triangles as an STL file.

const [HEADER, FACET] = [84, 50];
/** Rounding may move a corner by these shares of its triangle's size and of its model's. */
const [OF_TRIANGLE, OF_MODEL] = [1e-4, 1e-6];
const FACETS_AT_ONCE = 4096;

/** Whether a binary file's 32-bit floats keep the shape. Far from the origin they do not. */
export function fitsBinary(corners: Float64Array, modelSize: number): boolean {
  for (let first = 0; first < corners.length; first += 9) {
    let [error, size] = [0, 0];
    for (let at = 0; at < 9; at++) {
      const value = corners[first + at] as number;
      error = Math.max(error, Math.abs(Math.fround(value) - value));
      size = Math.max(size, Math.abs(value - (corners[first + ((at + 3) % 9)] as number)));
    }
    if (error > modelSize * OF_MODEL || (size > 0 && error > size * OF_TRIANGLE)) return false;
  }
  return true;
}

export function writeTextStl(corners: Float64Array): Blob {
  const vertex = (at: number) => `vertex ${corners[at]} ${corners[at + 1]} ${corners[at + 2]}\n`;
  const parts: Blob[] = [];
  for (let first = 0; first < corners.length; first += 9 * FACETS_AT_ONCE) {
    let text = "";
    for (let at = first; at < Math.min(corners.length, first + 9 * FACETS_AT_ONCE); at += 9) {
      text += `facet normal 0 0 0\nouter loop\n${vertex(at)}${vertex(at + 3)}${vertex(at + 6)}endloop\nendfacet\n`;
    }
    parts.push(new Blob([text]));
  }
  return new Blob(["solid selection\n", ...parts, "endsolid selection\n"], { type: "model/stl" });
}

/** The normals stay zero, which tells a reader to take them from the winding. */
export function writeBinaryStl(corners: Float64Array): Blob {
  const count = corners.length / 9;
  const bytes = new DataView(new ArrayBuffer(HEADER + count * FACET));
  bytes.setUint32(HEADER - 4, count, true);
  corners.forEach((value, at) => {
    bytes.setFloat32(HEADER + Math.floor(at / 9) * FACET + 12 + (at % 9) * 4, value, true);
  });
  return new Blob([bytes], { type: "model/stl" });
}
