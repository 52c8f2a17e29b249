// The fixed block of wasm memory in which a ray and a view go in, and a hit or a view comes out.

import * as check from "./check.js";
import { invalid } from "./errors.js";
import { requireInit } from "./init.js";
import * as names from "./names.js";
import { guarded } from "./traps.js";
import type { Hit, Vec3, View } from "./types.js";
import { adopt_view } from "./wasm/core.js";
import * as layout from "./wasm/layout.js";

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
const GL_DEPTH = [-1, 1];

let memory = new Float64Array(0);

/** Valid until the next call into wasm, since growing the memory detaches it. */
function block(): Float64Array {
  if (memory.length === 0) {
    const core = requireInit();
    memory = new Float64Array(core.memory.buffer, core.blockAddress, layout.BLOCK_LENGTH);
  }
  return memory;
}

const isTriple = (value: unknown): value is unknown[] => Array.isArray(value) && value.length === 3;
const areFinite = (x: unknown, y: unknown, z: unknown) =>
  Number.isFinite(x) && Number.isFinite(y) && Number.isFinite(z);

// Reading a caller's object can run the caller's code, which may use the block. So these two come after all other
// arguments have been read, and write only once they have read their own.

export function sendRay(ray: unknown): void {
  const { origin, direction } = check.fields(ray, "ray");
  // These reads are spelt out. Those in `check` see lists of every kind, and so are slower.
  const from = isTriple(origin) ? origin : check.list(origin, "ray.origin", 3);
  const along = isTriple(direction) ? direction : check.list(direction, "ray.direction", 3);
  const x = from[0] as number;
  const y = from[1] as number;
  const z = from[2] as number;
  const dx = along[0] as number;
  const dy = along[1] as number;
  const dz = along[2] as number;
  if (!areFinite(x, y, z)) check.numbers([x, y, z], "ray.origin", 3);
  if (!areFinite(dx, dy, dz)) check.numbers([dx, dy, dz], "ray.direction", 3);
  if (dx === 0 && dy === 0 && dz === 0) throw invalid("the ray's direction is zero");
  const numbers = block();
  numbers[layout.BLOCK_RAY + layout.RAY_ORIGIN] = x;
  numbers[layout.BLOCK_RAY + layout.RAY_ORIGIN + 1] = y;
  numbers[layout.BLOCK_RAY + layout.RAY_ORIGIN + 2] = z;
  numbers[layout.BLOCK_RAY + layout.RAY_DIRECTION] = dx;
  numbers[layout.BLOCK_RAY + layout.RAY_DIRECTION + 1] = dy;
  numbers[layout.BLOCK_RAY + layout.RAY_DIRECTION + 2] = dz;
}

/** The view that the core has. */
const sentView = Array.from({ length: layout.VIEW_LENGTH }, () => Number.NaN);
let viewsSent = 0;
/** The last one whose names were checked. Going through them at every pick would cost a tenth of its time. */
let namedView: check.Fields | undefined;

export function sendView(value: unknown): void {
  if (!namedView || value !== namedView) namedView = names.view(check.fields(value, "view"), "view");
  const { view = IDENTITY, projection, viewport, depth = GL_DEPTH } = namedView;
  const before = viewsSent;
  const isSent =
    matchesMatrix(view, layout.VIEW_VIEW) &&
    matchesMatrix(projection, layout.VIEW_PROJECTION) &&
    matches(viewport, 4, layout.VIEW_VIEWPORT) &&
    matches(depth, 2, layout.VIEW_DEPTH);
  if (!isSent || before !== viewsSent) sendNewView(view, projection, viewport, depth);
}

/** Apart from `matches`, since an engine is quicker where a function sees one kind of array: here doubles, there integers. */
function matchesMatrix(value: unknown, start: number): boolean {
  const items = value as ArrayLike<unknown> | null;
  if (typeof items !== "object" || items?.length !== 16) return false;
  const sent = sentView;
  for (let index = 0; index < 16; index++) if (items[index] !== sent[start + index]) return false;
  return true;
}

function matches(value: unknown, count: number, start: number): boolean {
  if (typeof value !== "object" || (value as ArrayLike<unknown> | null)?.length !== count) return false;
  for (let index = 0; index < count; index++) {
    if ((value as ArrayLike<unknown>)[index] !== sentView[start + index]) return false;
  }
  return true;
}

function sendNewView(view: unknown, projection: unknown, viewport: unknown, depth: unknown): void {
  const parts = [
    [check.numbers(view, "the view matrix", 16), layout.VIEW_VIEW],
    [check.numbers(projection, "the projection matrix", 16), layout.VIEW_PROJECTION],
    [check.numbers(viewport, "the viewport", 4), layout.VIEW_VIEWPORT],
    [check.numbers(depth, "the view's depth", 2), layout.VIEW_DEPTH],
  ] as const;
  const numbers = block();
  for (const [part, start] of parts) numbers.set(part, layout.BLOCK_VIEW + start);
  guarded(adopt_view);
  const adopted = block();
  for (let index = 0; index < sentView.length; index++) sentView[index] = adopted[layout.BLOCK_VIEW + index] as number;
  viewsSent++;
}

export function receiveView(): View {
  const numbersAt = (start: number, count: number) =>
    Array.from(block().subarray(layout.BLOCK_VIEW + start, layout.BLOCK_VIEW + start + count));
  return {
    view: numbersAt(layout.VIEW_VIEW, 16),
    projection: numbersAt(layout.VIEW_PROJECTION, 16),
    viewport: numbersAt(layout.VIEW_VIEWPORT, 4),
  };
}

export const receiveHit = (): Hit => readHit(block(), layout.BLOCK_HITS);

const HITS_IN_BLOCK = (layout.BLOCK_LENGTH - layout.BLOCK_HITS) / layout.HIT_LENGTH;

/** The first of a list are in the block, and the core hands over the rest. */
export function receiveHits(count: number, core: { hits_from(index: number): void }): Hit[] {
  const hits = [];
  for (let index = 0; index < count; index++) {
    const row = index % HITS_IN_BLOCK;
    if (row === 0 && index > 0) core.hits_from(index);
    hits.push(readHit(block(), layout.BLOCK_HITS + row * layout.HIT_LENGTH));
  }
  return hits;
}

export const vectorAt = (numbers: ArrayLike<number>, start = 0): Vec3 => [
  numbers[start] as number,
  numbers[start + 1] as number,
  numbers[start + 2] as number,
];

/** The shift lets the engine store a small integer, where it would box a double. */
const indexAt = (numbers: Float64Array, at: number): number => (numbers[at] as number) >>> 0;

export function readHit(numbers: Float64Array, start = 0): Hit {
  const vertices = start + layout.HIT_VERTICES;
  const hit: { -readonly [Key in keyof Hit]: Hit[Key] } = {
    object: indexAt(numbers, start + layout.HIT_OBJECT),
    triangle: indexAt(numbers, start + layout.HIT_TRIANGLE),
    polygon: indexAt(numbers, start + layout.HIT_POLYGON),
    vertices: [indexAt(numbers, vertices), indexAt(numbers, vertices + 1), indexAt(numbers, vertices + 2)] as const,
    barycentric: vectorAt(numbers, start + layout.HIT_BARYCENTRIC),
    distance: numbers[start + layout.HIT_DISTANCE] as number,
    point: vectorAt(numbers, start + layout.HIT_POINT),
    normal: vectorAt(numbers, start + layout.HIT_NORMAL),
    frontFacing: numbers[start + layout.HIT_FRONT_FACING] !== 0,
  };
  if (numbers[start + layout.HIT_HAS_UV] !== 0) {
    hit.uv = [numbers[start + layout.HIT_UV] as number, numbers[start + layout.HIT_UV + 1] as number];
  }
  if (numbers[start + layout.HIT_HAS_CAP] !== 0) {
    hit.cap = {
      point: vectorAt(numbers, start + layout.HIT_CAP_POINT),
      normal: vectorAt(numbers, start + layout.HIT_CAP_NORMAL),
    };
  }
  return numbers[start + layout.HIT_SNAP_OBJECT] === -1 ? hit : { ...hit, snap: readSnap(numbers, start) };
}

const SNAP_KINDS = ["vertex", "edge", "midpoint", "center"] as const;

function readSnap(numbers: Float64Array, start: number): Hit["snap"] {
  const ends = [layout.HIT_SNAP_VERTEX, layout.HIT_SNAP_EDGE_END].map((offset) => numbers[start + offset] as number);
  const vertices = ends.filter((vertex) => vertex >= 0);
  const edge = numbers[start + layout.HIT_SNAP_EDGE] as number;
  return {
    kind: SNAP_KINDS[numbers[start + layout.HIT_SNAP_KIND] as 0 | 1 | 2 | 3],
    object: indexAt(numbers, start + layout.HIT_SNAP_OBJECT),
    point: vectorAt(numbers, start + layout.HIT_SNAP_POINT),
    vertices,
    ...(edge >= 0 && { edge }),
  };
}
