// Small textured models and their images. It runs in Node and in browsers.

const base64 = (bytes) => btoa(String.fromCharCode(...bytes));
export const dataUri = (bytes) => `data:application/octet-stream;base64,${base64(bytes)}`;

/** The square from -1 to 1, with an image upright on it. `members` are laid over the glTF's own. */
export function texturedGltf(image, material = {}, members = {}) {
  const corners = [-1, -1, 1, -1, 1, 1, -1, -1, 1, 1, -1, 1];
  const values = [0, 1, 2, 3, 4, 5].flatMap((corner) => {
    const [x, y] = corners.slice(2 * corner);
    return [x, y, 0, (x + 1) / 2, (1 - y) / 2];
  });
  const accessor = { bufferView: 0, componentType: 5126, count: 6 };
  return JSON.stringify({
    asset: { version: "2.0" },
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 }, metallicFactor: 0 }, ...material }],
    textures: [{ source: 0 }],
    images: [{ uri: image }],
    accessors: [
      { ...accessor, type: "VEC3" },
      { ...accessor, type: "VEC2", byteOffset: 12 },
    ],
    bufferViews: [{ buffer: 0, byteLength: 120, byteStride: 20 }],
    buffers: [{ byteLength: 120, uri: dataUri(new Uint8Array(Float32Array.from(values).buffer)) }],
    ...members,
  });
}

/** The same square, in the material "paint". */
export const texturedObj = (library) =>
  `mtllib ${library}\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 1 1\nvt 0 1\nvt 0 0\nvt 1 0\n` +
  "usemtl paint\nf 1/3 2/4 3/1 4/2\n";

export const texturedPly = (image) =>
  `ply\nformat ascii 1.0\ncomment TextureFile ${image}\nelement vertex 4\nproperty float x\nproperty float y\n` +
  "property float z\nelement face 1\nproperty list uchar int vertex_indices\nproperty list uchar float texcoord\n" +
  "end_header\n-1 -1 0\n1 -1 0\n1 1 0\n-1 1 0\n4 0 1 2 3 8 0 0 1 0 1 1 0 1\n";

/** From the top left, row by row. */
export const QUARTERS = ["red", "green", "blue", "yellow"];

/** Only in a browser. */
export function quartersImage({ type = "image/png", colors = ["#f00", "#0f0", "#00f", "#ff0"], size = [16, 16] } = {}) {
  const [canvas, [width, height]] = [new OffscreenCanvas(...size), size.map((side) => side / 2)];
  const context = canvas.getContext("2d");
  for (const [place, color] of colors.entries()) {
    context.fillStyle = color;
    context.fillRect((place % 2) * width, (place >> 1) * height, width, height);
  }
  return canvas.convertToBlob({ type });
}

/** The same picture, since browsers do not write AVIF. */
export const QUARTERS_AVIF =
  "data:image/avif;base64,AAAAIGZ0eXBhdmlmAAAAAGF2aWZtaWYxbWlhZk1BMUEAAADrbWV0YQAAAAAAAAAhaGRscgAAAAAAAAAAcGljdAAAAAAAAAAAAAAAAAAAAAAOcGl0bQAAAAAAAQAAAB5pbG9jAAAAAEQAAAEAAQAAAAEAAAETAAAANAAAAChpaW5mAAAAAAABAAAAGmluZmUCAAAAAAEAAGF2MDFDb2xvcgAAAABqaXBycAAAAEtpcGNvAAAAFGlzcGUAAAAAAAAAEAAAABAAAAAQcGl4aQAAAAADCAgIAAAADGF2MUOBIAAAAAAAE2NvbHJuY2x4AAEADQAGgAAAABdpcG1hAAAAAAAAAAEAAQQBAoMEAAAAPG1kYXQSAAoIOAz/2kBDQaQyJkXgmMEwkkkkygAAAQCxVEFTRSh0+xnJt3q+B0qBewXQnGQZdVRg";
