// Runs in the test page. Makes images and glTF files with materials, and compares what they show with picks.

export const [RED, GREEN, BLUE, YELLOW, WHITE, BLACK, CLEAR] = [
  [255, 0, 0, 255],
  [0, 255, 0, 255],
  [0, 0, 255, 255],
  [255, 255, 0, 255],
  [255, 255, 255, 255],
  [0, 0, 0, 255],
  [0, 0, 0, 0],
];

export function imageOf(width, height, colorAt) {
  const image = new ImageData(width, height);
  for (let at = 0; at < width * height; at++) image.data.set(colorAt(at % width, Math.floor(at / width)), at * 4);
  return image;
}

export function canvasOf(image) {
  const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

/** Red and green above blue and yellow. */
export const quarters = (size = 16) =>
  imageOf(size, size, (x, y) => [RED, GREEN, BLUE, YELLOW][(x >= size / 2) + 2 * (y >= size / 2)]);
/** The middles of a quad's quarters in the usual view, in that order. */
export const quartersShown = () => [0, 1, 2, 3].map((at) => colorAt(75 + 50 * (at & 1), 75 + 25 * (at & 2))).join(" ");

/** One round hole in the middle. */
export const holed = (color, size = 32) =>
  imageOf(size, size, (x, y) => (Math.hypot(x + 0.5 - size / 2, y + 0.5 - size / 2) < size * 0.35 ? CLEAR : color));

/** Lays an image upright on the square from (-1, -1) to (1, 1), so many times each way. */
export function mapped(mesh, times = 1) {
  const { positions } = mesh;
  const uvAt = (_, at) => (times * (1 + positions[(at >> 1) * 3 + (at & 1)] * (at & 1 ? -1 : 1))) / 2;
  return { ...mesh, uvs: Float32Array.from({ length: (positions.length / 3) * 2 }, uvAt) };
}

export function ball(rows = 24) {
  const mesh = sheet(rows * 2, rows, (column, row) => {
    const [around, up] = [(column / rows) * Math.PI, (row / rows - 0.5) * Math.PI];
    return [Math.sin(around) * Math.cos(up), Math.sin(up), Math.cos(around) * Math.cos(up)];
  });
  return { ...mesh, normals: mesh.positions };
}

/** An unlit material, whose pixels are exactly its colours. */
export const unlit = (pbrMetallicRoughness, rest) => ({
  pbrMetallicRoughness,
  extensions: { KHR_materials_unlit: {} },
  ...rest,
});

/** A glTF with a node for each part: a mesh with `material`, and maybe `matrix`. Texture n has image n and sampler n. */
export function gltfOf(parts, images = [], samplers = []) {
  const file = { asset: { version: "2.0" }, buffers: [], bufferViews: [], accessors: [] };
  const accessorOf = (values, type, Type = Float32Array) => {
    if (!values) return undefined;
    const bytes = new Uint8Array(Type.from(values).buffer);
    const buffer =
      file.buffers.push({
        byteLength: bytes.length,
        uri: `data:;base64,${btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))}`,
      }) - 1;
    file.bufferViews.push({ buffer, byteLength: bytes.length });
    const count = values.length / (Number(type.at(-1)) || 1);
    return (
      file.accessors.push({ bufferView: buffer, type, count, componentType: Type === Float32Array ? 5126 : 5125 }) - 1
    );
  };
  file.meshes = parts.map((part, material) => {
    const attributes = {
      POSITION: accessorOf(part.positions, "VEC3"),
      NORMAL: accessorOf(part.normals, "VEC3"),
      TEXCOORD_0: accessorOf(part.uvs, "VEC2"),
      TEXCOORD_1: accessorOf(part.secondUvs, "VEC2"),
      COLOR_0: accessorOf(part.rgba, "VEC4"),
    };
    return { primitives: [{ attributes, material, indices: accessorOf(part.indices, "SCALAR", Uint32Array) }] };
  });
  const rest = {
    materials: parts.map(({ material }) => material),
    nodes: parts.map(({ matrix }, mesh) => ({ mesh, matrix })),
    scenes: [{ nodes: [...parts.keys()] }],
    images: images.map((image) => ({ uri: canvasOf(image).toDataURL() })),
    textures: images.map((_, source) => ({ source, sampler: source })),
    samplers: images.map((_, at) => samplers[at] ?? {}),
  };
  return new Blob([JSON.stringify({ ...file, ...rest })]);
}

export const pngOf = (image) => new Promise((done) => canvasOf(image).toBlob(done));

/** Empties the scene, loads a file, and waits for its picture. */
export async function show(file, options) {
  for (const { id } of scene.objects()) scene.remove(id);
  const ids = await scene.load(file, options);
  await frames();
  return ids;
}

/**
 * Compares the widget's picture with picks at each pixel where those agree, for `margin` pixels around. `nameFor` gives
 * a hit's colour. Returns the count of each colour, and the pixels that are wrong.
 */
export async function comparePicksWithPicture(nameFor, { margin = 0, ...options }) {
  await frames();
  const [data, { view }, counts] = [picture(), widget, { wrong: [] }];
  const [, , width, height] = view.viewport;
  const nameAt = (x, y) => {
    const hit = scene.pick(x, y, view, options);
    return hit ? nameFor(hit) : "clear";
  };
  const across = width + 1;
  const corners = Array.from({ length: across * (height + 1) }, (_, at) =>
    nameAt(at % across, Math.floor(at / across)),
  );
  const reach = Array.from({ length: 2 + 2 * margin }, (_, at) => at - margin);
  const steps = reach.flatMap((up) => reach.map((right) => up * across + right));
  for (let place = 0; place < width * height; place++) {
    const [x, y] = [place % width, height - 1 - Math.floor(place / width)];
    const name = nameAt(x + 0.5, y + 0.5);
    if (steps.some((step) => corners[y * across + x + step] !== name)) continue;
    counts[name] = (counts[name] ?? 0) + 1;
    // The tip of a silhouette can reach one sample of a pixel and none of its corners.
    if (name === "clear" ? data[place * 4 + 3] > 128 : nameOf(data.subarray(place * 4)) !== name)
      counts.wrong.push(`${x} ${y} is ${data.subarray(place * 4, place * 4 + 4)}, not ${name}`);
  }
  return counts;
}
