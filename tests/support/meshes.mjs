// Meshes, cameras and random numbers for tests and benchmarks. It runs in Node and in browsers.

/** A seeded generator of numbers from 0 up to 1 (a 32-bit SplitMix). */
export function seeded(seed) {
  let state = seed | 0;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  };
}

/** The square from (-1, -1) to (1, 1), facing +z. */
export const quad = (z = 0) => ({
  positions: new Float32Array([-1, -1, z, 1, -1, z, 1, 1, z, -1, 1, z]),
  indices: new Uint32Array([0, 1, 2, 0, 2, 3]),
});

/** From -1 to 1, facing outward. Triangles 0 and 1 are the +z face. */
export const cube = () => ({
  positions: new Float32Array([-1, -1, 1, 1, -1, 1, 1, 1, 1, -1, 1, 1, -1, -1, -1, 1, -1, -1, 1, 1, -1, -1, 1, -1]),
  indices: new Uint32Array([
    0, 1, 2, 0, 2, 3, 5, 4, 7, 5, 7, 6, 1, 5, 6, 1, 6, 2, 4, 0, 3, 4, 3, 7, 3, 2, 6, 3, 6, 7, 4, 5, 1, 4, 1, 0,
  ]),
});

/** A sheet of `columns` by `rows` cells, two triangles each. With `wrap` it is closed in both directions. */
export function sheet(columns, rows, pointAt, { wrap = false, Type = Float32Array } = {}) {
  const [across, down] = wrap ? [columns, rows] : [columns + 1, rows + 1];
  const positions = new Type(across * down * 3);
  for (let row = 0; row < down; row++) {
    for (let column = 0; column < across; column++) positions.set(pointAt(column, row), (row * across + column) * 3);
  }
  const indices = new Uint32Array(columns * rows * 6);
  for (let row = 0, next = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, next += 6) {
      const [low, high, right] = [row * across, ((row + 1) % down) * across, (column + 1) % across];
      indices.set([low + column, low + right, high + right, low + column, high + right, high + column], next);
    }
  }
  return { positions, indices };
}

/** A closed tube along a trefoil knot, about 7 across, with about this many triangles. */
export function knot(triangles) {
  const around = Math.max(4, Math.round(Math.sqrt(triangles / 20)));
  const along = Math.round(triangles / 2 / around);
  const centre = (angle) => {
    const radius = 2 + Math.cos(3 * angle);
    return [radius * Math.cos(2 * angle), radius * Math.sin(2 * angle), Math.sin(3 * angle)];
  };
  const frames = Array.from({ length: along }, (_, row) => {
    const angle = (row / along) * 2 * Math.PI;
    const tangent = subtract(centre(angle + 1e-4), centre(angle - 1e-4));
    const side = unit(cross(tangent, [0, 0, 1]));
    return [centre(angle), side, unit(cross(tangent, side))];
  });
  const pointAt = (column, row) => {
    const [[middle, side, up], turn] = [frames[row], (column / around) * 2 * Math.PI];
    const [cos, sin] = [0.55 * Math.cos(turn), 0.55 * Math.sin(turn)];
    return middle.map((value, axis) => value + cos * side[axis] + sin * up[axis]);
  };
  return sheet(around, along, pointAt, { wrap: true });
}

/** The same triangles with three vertices each, as in an STL file. */
export function unwelded({ positions, indices }) {
  const corners = new positions.constructor(indices.length * 3);
  for (let place = 0; place < corners.length; place++)
    corners[place] = positions[indices[Math.floor(place / 3)] * 3 + (place % 3)];
  return { positions: corners };
}

/** A square kilometre of hills with trees, in the order of an aircraft's scan lines. */
export function survey(count) {
  const [random, side, positions] = [seeded(5), Math.ceil(Math.sqrt(count)), new Float32Array(count * 3)];
  for (let point = 0; point < count; point++) {
    const [x, z] = [(point % side) + random(), Math.floor(point / side) + random()].map(
      (at) => (at / side) * 1000 - 500,
    );
    const ground = 40 * Math.sin(x / 130) * Math.cos(z / 90);
    const canopy = Math.max(0, Math.sin(x / 7) * Math.sin(z / 8) - 0.5) * 40;
    positions.set([x, ground + canopy * random(), z], point * 3);
  }
  return { primitive: "points", positions };
}

export const subtract = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
export const unit = (a) => a.map((value) => value / Math.hypot(...a));

export const placement = ([x, y, z], [sx, sy, sz] = [1, 1, 1]) => [sx, 0, 0, 0, 0, sy, 0, 0, 0, 0, sz, 0, x, y, z, 1];

export function lookAt(eye, target, up = [0, 1, 0]) {
  const back = unit(subtract(eye, target));
  const right = unit(cross(up, back));
  const axes = [right, cross(back, right), back];
  return [
    ...[0, 1, 2].flatMap((column) => [...axes.map((axis) => axis[column]), 0]),
    ...axes.map((axis) => -dot(axis, eye)),
    1,
  ];
}

export function perspective(degrees, aspect, near, far) {
  const zoom = 1 / Math.tan((degrees * Math.PI) / 360);
  return [
    zoom / aspect,
    0,
    0,
    0,
    0,
    zoom,
    0,
    0,
    0,
    0,
    (near + far) / (near - far),
    -1,
    0,
    0,
    (2 * near * far) / (near - far),
    0,
  ];
}

export const orthographic = (halfWidth, halfHeight, near, far) =>
  placement([0, 0, (near + far) / (near - far)], [1 / halfWidth, 1 / halfHeight, 2 / (near - far)]);

export const down = (x, y) => ({ origin: [x, y, 5], direction: [0, 0, -1] });
