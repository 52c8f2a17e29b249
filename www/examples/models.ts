// The examples make their models, so that they need no files.

export interface Arrays {
  positions: Float32Array;
  indices: Uint32Array;
}

/** A rippled ball of radius about 1, with about this many triangles. */
export function ball(triangles: number): Arrays {
  const rows = Math.round(Math.sqrt(triangles / 4));
  const columns = rows * 2;
  const positions = new Float32Array((rows + 1) * columns * 3);
  const indices = new Uint32Array(rows * columns * 6);
  for (let row = 0; row <= rows; row++) {
    const down = (row / rows) * Math.PI;
    const [ring, height] = [Math.sin(down), Math.cos(down)];
    for (let column = 0; column < columns; column++) {
      const around = (column / columns) * 2 * Math.PI;
      const radius = 1 + 0.12 * ring * Math.sin(6 * around + 4 * down);
      const here = row * columns + column;
      positions.set([radius * ring * Math.cos(around), radius * height, radius * ring * Math.sin(around)], here * 3);
      const next = row * columns + ((column + 1) % columns);
      if (row < rows) indices.set([here, next, next + columns, here, next + columns, here + columns], here * 6);
    }
  }
  return { positions, indices };
}

/** The text of an OBJ file: a house 4 wide, 3 high and 3 deep, with its gable towards +z. */
export function houseObj(): string {
  const gable = ["-2 0", "2 0", "2 1.8", "0 3", "-2 1.8"];
  const vertices = [1.5, -1.5].flatMap((z) => gable.map((corner) => `v ${corner} ${z}`));
  const sides = [1, 2, 3, 4, 5].map((corner) => `f ${corner} ${corner + 5} ${(corner % 5) + 6} ${(corner % 5) + 1}`);
  return [...vertices, "f 1 2 3 4 5", "f 10 9 8 7 6", ...sides].join("\n");
}
