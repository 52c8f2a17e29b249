// A mesh and its columns as a binary PLY file.

export interface Column {
  readonly name: string;
  readonly per: "vertex" | "triangle";
  readonly values: ArrayLike<number>;
  /** By default, the first that holds every value exactly. */
  readonly type?: PlyType;
}

export interface PlyMesh {
  readonly positions: Float64Array;
  readonly indices: Uint32Array;
}

const TYPES = {
  uchar: { size: 1, write: DataView.prototype.setUint8, round: (value: number) => value & 0xff },
  ushort: { size: 2, write: DataView.prototype.setUint16, round: (value: number) => value & 0xffff },
  int: { size: 4, write: DataView.prototype.setInt32, round: (value: number) => value | 0 },
  float: { size: 4, write: DataView.prototype.setFloat32, round: Math.fround },
  double: { size: 8, write: DataView.prototype.setFloat64, round: (value: number) => value },
};
type PlyType = keyof typeof TYPES;

/** Row `n` has `values[n * stride + start]`. */
interface Field {
  readonly type: PlyType;
  readonly values: ArrayLike<number>;
  readonly start: number;
  readonly stride: number;
}

const ROWS_AT_ONCE = 1 << 16;

function exactType(values: ArrayLike<number>, choices = Object.keys(TYPES) as PlyType[]): PlyType {
  const holdsAll = (type: PlyType) => {
    const { round } = TYPES[type];
    for (let at = 0; at < values.length; at++) {
      if (!Object.is(round(values[at] as number), values[at])) return false;
    }
    return true;
  };
  return choices.find(holdsAll) ?? "double";
}

function writeRows(count: number, fields: readonly Field[]): Blob[] {
  const rowSize = fields.reduce((sum, { type }) => sum + TYPES[type].size, 0);
  const parts: Blob[] = [];
  for (let first = 0; first < count; first += ROWS_AT_ONCE) {
    const rows = Math.min(ROWS_AT_ONCE, count - first);
    const bytes = new DataView(new ArrayBuffer(rows * rowSize));
    let offset = 0;
    for (const { type, values, start, stride } of fields) {
      const { size, write } = TYPES[type];
      for (let row = 0; row < rows; row++) {
        write.call(bytes, row * rowSize + offset, values[(first + row) * stride + start] as number, true);
      }
      offset += size;
    }
    parts.push(new Blob([bytes]));
  }
  return parts;
}

/** Coordinates are doubles where floats would change one. Each comment must be one line of ASCII. */
export function writePly(
  { positions, indices }: PlyMesh,
  columns: readonly Column[],
  comments: readonly string[],
): Blob {
  const triple = (type: PlyType, values: ArrayLike<number>) =>
    [0, 1, 2].map((start) => ({ type, values, start, stride: 3, name: "xyz"[start] }));
  const fieldsPer = (per: Column["per"]) =>
    columns
      .filter((column) => column.per === per)
      .map(({ name, values, type = exactType(values) }) => ({ name, type, values, start: 0, stride: 1 }));
  const ofVertices = [...triple(exactType(positions, ["float"]), positions), ...fieldsPer("vertex")];
  const ofFaces = fieldsPer("triangle");
  const declare = ({ type, name }: { type: PlyType; name?: string }) => `property ${type} ${name}`;
  const header = [
    "ply",
    "format binary_little_endian 1.0",
    ...comments.map((comment) => `comment ${comment}`),
    `element vertex ${positions.length / 3}`,
    ...ofVertices.map(declare),
    `element face ${indices.length / 3}`,
    "property list uchar int vertex_indices",
    ...ofFaces.map(declare),
    "end_header\n",
  ];
  const listLength: Field = { type: "uchar", values: [3], start: 0, stride: 0 };
  return new Blob([
    header.join("\n"),
    ...writeRows(positions.length / 3, ofVertices),
    ...writeRows(indices.length / 3, [listLength, ...triple("int", indices), ...ofFaces]),
  ]);
}
