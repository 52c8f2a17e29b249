// A mesh and its columns as a binary PLY file.

import type { ObjectInfo } from "raypick";

export interface Column {
  readonly name: string;
  readonly per: "vertex" | "triangle";
  readonly values: ArrayLike<number>;
  /** By default, the first that holds every value exactly. */
  readonly type?: PlyType;
}

export interface PlyMesh {
  readonly primitive: ObjectInfo["primitive"];
  readonly positions: Float64Array;
  readonly indices: Uint32Array;
  /** r, g, b for each vertex. */
  readonly colors?: Uint8Array;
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
  /** The parts of a list have none. */
  readonly name?: string;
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

/** A CSV's headings may have blanks and any letters, which a PLY's names may not. No two of an element are the same. */
function declare(fields: readonly Field[]): string[] {
  const taken = new Set<string>();
  return fields.flatMap(({ type, name }) => {
    if (name === undefined) return [];
    let word = name.replace(/[^!-~]/g, "_").replace(/end_header/gi, "end-header") || "_";
    while (taken.has(word)) word += "_";
    taken.add(word);
    return `property ${type} ${word}`;
  });
}

const interleaved = (names: readonly (string | undefined)[], type: PlyType, values: ArrayLike<number>): Field[] =>
  names.map((name, start) => ({ name, type, values, start, stride: names.length }));

/** Coordinates are doubles where floats would change one. Each comment must be one line of ASCII. */
export function writePly(
  { primitive, positions, indices, colors }: PlyMesh,
  columns: readonly Column[],
  comments: readonly string[],
): Blob {
  const fieldsPer = (per: Column["per"]): Field[] =>
    columns
      .filter((column) => (primitive === "points" ? "vertex" : column.per) === per)
      .map(({ name, values, type = exactType(values) }) => ({ name, type, values, start: 0, stride: 1 }));
  const ofVertices = [
    ...interleaved(["x", "y", "z"], exactType(positions, ["float"]), positions),
    ...(colors ? interleaved(["red", "green", "blue"], "uchar", colors) : []),
    ...fieldsPer("vertex"),
  ];
  const elements = [{ name: "vertex", count: positions.length / 3, lists: [] as string[], fields: ofVertices }];
  if (primitive === "lines") {
    const fields = [...interleaved(["vertex1", "vertex2"], "int", indices), ...fieldsPer("triangle")];
    elements.push({ name: "edge", count: indices.length / 2, lists: [], fields });
  } else if (primitive === "triangles") {
    const listLength: Field = { type: "uchar", values: [3], start: 0, stride: 0 };
    const fields = [
      listLength,
      ...interleaved([undefined, undefined, undefined], "int", indices),
      ...fieldsPer("triangle"),
    ];
    elements.push({
      name: "face",
      count: indices.length / 3,
      lists: ["property list uchar int vertex_indices"],
      fields,
    });
  }
  const header = [
    "ply",
    "format binary_little_endian 1.0",
    ...comments.map((comment) => `comment ${comment}`),
    ...elements.flatMap(({ name, count, lists, fields }) => [`element ${name} ${count}`, ...lists, ...declare(fields)]),
    "end_header\n",
  ];
  return new Blob([header.join("\n"), ...elements.flatMap(({ count, fields }) => writeRows(count, fields))]);
}
