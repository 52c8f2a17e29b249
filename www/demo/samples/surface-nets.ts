// Meshes the surface where a field is zero, by surface nets (Gibson 1998): a vertex in each cell that it passes through.

import type { Vec3 } from "raypick";

/** Given x and z, the field along y. It is negative inside. */
export type Field = (x: number, z: number) => (y: number) => number;

/** The surface stays open where it leaves the box. */
export function surfaceNet(field: Field, min: Vec3, max: Vec3, cell: number) {
  const [nx, ny, nz] = min.map((low, axis) => Math.ceil(((max[axis] as number) - low) / cell)) as [...Vec3];
  const values = new Float32Array(nx * ny * nz);
  for (let column = 0; column < nx * nz; column++) {
    const along = field(min[0] + Math.floor(column / nz) * cell, min[2] + (column % nz) * cell);
    for (let y = 0; y < ny; y++) values[column * ny + y] = along(min[1] + y * cell);
  }

  const strides = [nz * ny, 1, ny] as const;
  const strideOf = (axis: number) => strides[axis % 3] as number;
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) =>
    strides.reduce((sum, stride, axis) => sum + stride * ((bits >> axis) & 1), 0),
  );
  const valueAt = (at: number) => values[at] as number;

  /** The mean of the points where the surface crosses the cell's edges, within the cell. */
  function crossingIn(at: number): number[] {
    const sum = [0, 0, 0];
    let count = 0;
    for (const [bits, offset] of corners.entries()) {
      for (let axis = 0; axis < 3; axis++) {
        const [from, to] = [valueAt(at + offset), valueAt(at + offset + strideOf(axis))];
        if ((bits >> axis) & 1 || from < 0 === to < 0) continue;
        for (let other = 0; other < 3; other++) {
          sum[other] = (sum[other] as number) + (other === axis ? from / (from - to) : (bits >> other) & 1);
        }
        count++;
      }
    }
    return sum.map((total) => total / count);
  }

  const vertexOf = new Uint32Array(values.length);
  const [positions, indices]: [number[], number[]] = [[], []];
  function addCell(at: number, place: Vec3): void {
    vertexOf[at] = positions.length / 3;
    positions.push(
      ...crossingIn(at).map((share, axis) => (min[axis] as number) + ((place[axis] as number) + share) * cell),
    );
    // A quad crosses each edge whose ends differ, and the other three cells round that edge have come before.
    for (const axis of [0, 1, 2]) {
      const isInside = valueAt(at) < 0;
      if (isInside === valueAt(at + strideOf(axis)) < 0 || !place[(axis + 1) % 3] || !place[(axis + 2) % 3]) continue;
      const [u, v] = [strideOf(axis + (isInside ? 1 : 2)), strideOf(axis + (isInside ? 2 : 1))];
      for (const back of [0, u, u + v, 0, u + v, v]) indices.push(vertexOf[at - back] as number);
    }
  }
  for (let x = 0; x < nx - 1; x++) {
    for (let z = 0; z < nz - 1; z++) {
      for (let y = 0, at = (x * nz + z) * ny; y < ny - 1; y++, at++) {
        let inside = 0;
        for (const offset of corners) if (valueAt(at + offset) < 0) inside++;
        if (inside % 8 > 0) addCell(at, [x, y, z]);
      }
    }
  }
  return { positions, indices };
}
