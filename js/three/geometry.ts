// Reads a three.js mesh's faces and vertices, numbered as its Raycaster numbers them.

import type { BufferAttribute, InterleavedBufferAttribute, Mesh } from "three";
import * as check from "../check.js";
import { invalid } from "../errors.js";
import { forEachSegment, modeOf, morphedPosition, primitiveOf, RESTART } from "./primitives.js";

export type Attribute = BufferAttribute | InterleavedBufferAttribute;

/** The part of a mesh's geometry that one object shows. */
export interface DrawnGeometry {
  readonly mesh: Mesh;
  /** Pairs of start and end, counted in indices, or in vertices where there are none. */
  readonly ranges: readonly number[];
  readonly vertexCount: number;
  /** Skinned or morphed, so that its vertices are not those of others with the same geometry. */
  readonly isDeformed: boolean;
}

/** Groups count only under an array of materials, and with `materials` only where theirs is visible. */
export function drawnRanges(mesh: Mesh, materials: boolean): number[] {
  const { geometry, material } = mesh;
  const mode = modeOf(mesh);
  const [step, isJoined] = [mode === "triangles" ? 3 : mode === "lines" ? 2 : 1, mode === "strip" || mode === "loop"];
  const { drawRange, groups } = geometry;
  const first = Math.max(0, drawRange.start);
  const last = Math.min((geometry.index ?? geometry.getAttribute("position")).count, drawRange.start + drawRange.count);
  const ranges: number[] = [];
  const take = (start: number, end: number) => {
    const whole = Math.floor((end - start) / step) * step;
    if (!(whole > Number(isJoined))) return;
    if (ranges.at(-1) === start && !isJoined) ranges[ranges.length - 1] = start + whole;
    else ranges.push(start, start + whole);
  };
  if (!Array.isArray(material)) take(first, last);
  else {
    for (const { start, count, materialIndex = 0 } of groups) {
      const own = material[materialIndex];
      if (own && (own.visible || !materials)) take(Math.max(first, start), Math.min(last, start + count));
    }
  }
  return ranges;
}

/** Faces and segments that are not drawn must keep their numbers, so they are put on one more vertex, which is NaN. */
function hasGaps({ mesh, ranges }: DrawnGeometry): boolean {
  const mode = modeOf(mesh);
  if (mode === "points") return false;
  // An index may restart a strip.
  return ranges.length > 2 || ranges[0] !== 0 || mode === "lines" || (mode !== "triangles" && !!mesh.geometry.index);
}

/** Or that of the numbers of segments, or of points. */
function faceCount({ mesh, ranges, vertexCount }: DrawnGeometry): number {
  const [mode, end] = [modeOf(mesh), ranges.reduce((highest, at) => Math.max(highest, at))];
  if (mode === "triangles") return Math.floor(end / 3);
  return mode === "points" ? vertexCount : mode === "loop" ? end : end - 1;
}

const pairsOf = (ranges: readonly number[]) =>
  Array.from({ length: ranges.length / 2 }, (_, pair) => ranges.slice(2 * pair, 2 * pair + 2) as [number, number]);

/** Gives the vertex at a place in the index of points or a line. */
function vertexReader({ mesh, vertexCount }: DrawnGeometry): (place: number) => number {
  if (!mesh.geometry.index) return (place) => place;
  const { array } = inMemory(mesh.geometry.index, mesh);
  const restart = 256 ** array.BYTES_PER_ELEMENT - 1;
  return (place) => {
    const vertex = array[place] as number;
    if (vertex === restart) return RESTART;
    if (!(vertex < vertexCount)) throw faulty(mesh, `has the index ${vertex} but only ${vertexCount} vertices`);
    return vertex;
  };
}

function readSegments(drawn: DrawnGeometry): Uint32Array {
  const indices = check.allocate(Uint32Array, faceCount(drawn) * 2).fill(drawn.vertexCount);
  for (const range of pairsOf(drawn.ranges)) {
    forEachSegment(drawn.mesh, range, vertexReader(drawn), (number, from, to) => {
      indices[2 * number] = from;
      indices[2 * number + 1] = to;
    });
  }
  return indices;
}

/** Points have none: each has its vertex's number, with an index too. */
export function readIndices(drawn: DrawnGeometry): Uint32Array | undefined {
  const { mesh, ranges, vertexCount } = drawn;
  if (!mesh.isMesh) return primitiveOf(mesh) === "lines" ? readSegments(drawn) : undefined;
  const source = mesh.geometry.index && inMemory(mesh.geometry.index, mesh);
  const indices = check.allocate(Uint32Array, faceCount(drawn) * 3).fill(vertexCount);
  for (let pair = 0; pair < ranges.length; pair += 2) {
    const [start, stop] = [ranges[pair] as number, ranges[pair + 1] as number];
    // A range may start in the middle of a face, and then has that face's number.
    const shift = start % 3;
    for (let at = start; at < stop; at++) {
      const vertex = source ? (source.array[at] as number) : at;
      if (!(vertex < vertexCount)) throw faulty(mesh, `has the index ${vertex} but only ${vertexCount} vertices`);
      indices[at - shift] = vertex;
    }
  }
  return indices;
}

/** Points that are not drawn are NaN. */
export function readPositions(drawn: DrawnGeometry): Float32Array | Float64Array {
  const { mesh, ranges, vertexCount } = drawn;
  const all = readVertices(drawn);
  if (primitiveOf(mesh) !== "points" || (!mesh.geometry.index && String(ranges) === `0,${vertexCount}`)) return all;
  const Type = check.kindOf(all) === "Float32Array" ? Float32Array : Float64Array;
  const positions = check.allocate<Float32Array | Float64Array>(Type, all.length).fill(Number.NaN);
  const vertexAt = vertexReader(drawn);
  for (const [start, end] of pairsOf(ranges)) {
    for (let place = start; place < end; place++) {
      const first = 3 * vertexAt(place);
      if (first >= 0) for (let at = first; at < first + 3; at++) positions[at] = all[at] as number;
    }
  }
  return positions;
}

function readVertices(drawn: DrawnGeometry): Float32Array | Float64Array {
  const { mesh, vertexCount, isDeformed } = drawn;
  const attribute = inMemory(mesh.geometry.getAttribute("position"), mesh);
  const { array, itemSize } = attribute;
  const isSingle = !isDeformed && check.kindOf(array) === "Float32Array";
  if (isSingle && itemSize === 3 && !("data" in attribute) && !hasGaps(drawn)) {
    return (array as Float32Array).subarray(0, vertexCount * 3);
  }
  const length = (vertexCount + Number(hasGaps(drawn))) * 3;
  const positions = check.allocate<Float32Array | Float64Array>(isSingle ? Float32Array : Float64Array, length);
  const point = mesh.position.clone();
  try {
    for (let vertex = 0; vertex < vertexCount; vertex++) {
      // three.js's own accessors know strides, normalised integers, half floats, morphs and skins.
      if (!isDeformed) point.fromBufferAttribute(attribute, vertex);
      else if (mesh.isMesh) mesh.getVertexPosition(vertex, point);
      else morphedPosition(mesh, vertex, point);
      if (itemSize < 3) point.z = 0;
      point.toArray(positions, vertex * 3);
    }
  } catch {
    throw faulty(mesh, "has a skin or morph target that is not complete");
  }
  return positions.fill(Number.NaN, vertexCount * 3);
}

/** Undefined where the geometry has none for each vertex, or has freed them. */
export function readUvs(drawn: DrawnGeometry, name = "uv"): Float32Array | undefined {
  const { mesh, vertexCount } = drawn;
  const attribute = mesh.geometry.attributes[name];
  if (!mesh.isMesh || !attribute?.array || attribute.count < vertexCount || attribute.itemSize < 2) return undefined;
  const { array, itemSize } = attribute;
  if (check.kindOf(array) === "Float32Array" && itemSize === 2 && !("data" in attribute) && !hasGaps(drawn)) {
    return (array as Float32Array).subarray(0, vertexCount * 2);
  }
  const uvs = check.allocate(Float32Array, (vertexCount + Number(hasGaps(drawn))) * 2);
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    uvs[vertex * 2] = attribute.getX(vertex);
    uvs[vertex * 2 + 1] = attribute.getY(vertex);
  }
  return uvs;
}

/** Undefined where the vertices' colours have no alpha. */
export function readAlphas(drawn: DrawnGeometry): Uint8Array | undefined {
  const { mesh, vertexCount } = drawn;
  const attribute = mesh.geometry.attributes.color;
  if (!attribute?.array || attribute.count < vertexCount || attribute.itemSize !== 4) return undefined;
  const alphas = check.allocate(Uint8ClampedArray, vertexCount + Number(hasGaps(drawn)));
  for (let vertex = 0; vertex < vertexCount; vertex++) alphas[vertex] = attribute.getW(vertex) * 255;
  return check.bytesOf(alphas);
}

/** One for each face. */
export function readMaterialIndices(drawn: DrawnGeometry): Uint32Array {
  const indices = check.allocate(Uint32Array, faceCount(drawn));
  const { geometry, isMesh } = drawn.mesh;
  const step = isMesh ? 3 : 1;
  const index = primitiveOf(drawn.mesh) === "points" && geometry.index?.array;
  for (const { start, count, materialIndex = 0 } of geometry.groups) {
    if (index) for (const vertex of index.subarray(start, start + count)) indices[vertex] = materialIndex;
    else indices.fill(materialIndex, start / step, (start + count) / step);
  }
  return indices;
}

function inMemory<T extends Attribute>(attribute: T, mesh: Mesh): T {
  if (!attribute.array) throw faulty(mesh, "has freed its arrays; link it before they are uploaded");
  return attribute;
}

const faulty = (mesh: Mesh, fault: string) => invalid(`the mesh ${JSON.stringify(mesh.name || mesh.uuid)} ${fault}`);
