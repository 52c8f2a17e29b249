// Reads a three.js mesh's faces and vertices, numbered as its Raycaster numbers them.

import type { BufferAttribute, InterleavedBufferAttribute, Mesh } from "three";
import * as check from "../check.js";
import { invalid } from "../errors.js";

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
export function drawnRanges({ geometry, material }: Mesh, materials: boolean): number[] {
  const { drawRange, groups } = geometry;
  const first = Math.max(0, drawRange.start);
  const last = Math.min((geometry.index ?? geometry.getAttribute("position")).count, drawRange.start + drawRange.count);
  const ranges: number[] = [];
  const take = (start: number, end: number) => {
    const whole = Math.floor((end - start) / 3) * 3;
    if (!(whole > 0)) return;
    if (ranges.at(-1) === start) ranges[ranges.length - 1] = start + whole;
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

/** Faces that are not drawn must keep their numbers, so they are put on one more vertex, which is NaN. */
const hasGaps = ({ ranges }: DrawnGeometry): boolean => ranges.length > 2 || ranges[0] !== 0;

const faceCount = ({ ranges }: DrawnGeometry) => Math.floor(ranges.reduce((highest, at) => Math.max(highest, at)) / 3);

export function readIndices(drawn: DrawnGeometry): Uint32Array {
  const { mesh, ranges, vertexCount } = drawn;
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

export function readPositions(drawn: DrawnGeometry): Float32Array | Float64Array {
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
      if (isDeformed) mesh.getVertexPosition(vertex, point);
      else point.fromBufferAttribute(attribute, vertex);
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
  if (!attribute?.array || attribute.count < vertexCount || attribute.itemSize < 2) return undefined;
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
  for (const { start, count, materialIndex = 0 } of drawn.mesh.geometry.groups) {
    indices.fill(materialIndex, start / 3, (start + count) / 3);
  }
  return indices;
}

function inMemory<T extends Attribute>(attribute: T, mesh: Mesh): T {
  if (!attribute.array) throw faulty(mesh, "has freed its arrays; link it before they are uploaded");
  return attribute;
}

const faulty = (mesh: Mesh, fault: string) => invalid(`the mesh ${JSON.stringify(mesh.name || mesh.uuid)} ${fault}`);
