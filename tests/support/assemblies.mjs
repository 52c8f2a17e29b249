// glTF files with a part tree.

/** Mesh 0 is a square from -1 to 1. Mesh 1 has two primitives: that square, and another 3 further along x. */
export function assembly(nodes, roots = [0], more = {}) {
  const square = (x) => [-1, -1, 1, -1, 1, 1, -1, -1, 1, 1, -1, 1].flatMap((at, i) => (i % 2 ? [at, 0] : [at + x]));
  const bytes = Buffer.from(Float32Array.from([...square(0), ...square(3)]).buffer);
  const primitive = (POSITION) => ({ attributes: { POSITION } });
  return JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: roots }],
    nodes,
    meshes: [{ primitives: [primitive(0)] }, { name: "pair", primitives: [primitive(0), primitive(1)] }],
    accessors: [0, 72].map((byteOffset) => ({
      bufferView: 0,
      byteOffset,
      componentType: 5126,
      count: 6,
      type: "VEC3",
    })),
    bufferViews: [{ buffer: 0, byteLength: bytes.length }],
    buffers: [{ uri: `data:application/octet-stream;base64,${bytes.toString("base64")}`, byteLength: bytes.length }],
    ...more,
  });
}
