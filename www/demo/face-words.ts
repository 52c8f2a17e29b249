// Words for a face, and for how it lies to another.

import type { Face, Vec3 } from "raypick";
import { formatLength, formatNumber } from "./format.js";

/** Directions within this many degrees count as parallel. */
const PARALLEL = 0.02;

const dot = (a: Vec3, b: Vec3) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const minus = (a: Vec3, b: Vec3, times = 1): Vec3 => [a[0] - b[0] * times, a[1] - b[1] * times, a[2] - b[2] * times];

/** A cylinder that goes no further round than this many degrees is called by its radius, as on a drawing. */
const HALF_TURN = 181;

export function describeFace({ kind, radius = 0, concave, sweep = 360, area }: Face): string {
  if (kind === "cylinder") {
    if (sweep > 359) return `${concave ? "Hole" : "Cylinder"}, ⌀ ${formatLength(2 * radius)}`;
    const name = sweep > HALF_TURN ? "Open cylinder" : concave ? "Fillet" : "Round";
    return `${name}, R ${formatLength(radius)}`;
  }
  if (kind === "sphere") return `Sphere, ⌀ ${formatLength(2 * radius)}`;
  if (kind === "torus") return `Torus, tube radius ${formatLength(radius)}`;
  return `${{ plane: "Plane", cone: "Cone", other: "Free form" }[kind]}, area ${formatNumber(area)}`;
}

/** A plane counts by itself, a sphere by its centre and any other face by its axis. */
export function relateFaces(one: Face, other: Face): string | undefined {
  const [seed, otherSeed] = [one, other].map(({ set: [entry] }) => `${entry?.object} ${entry?.triangles[0]}`);
  if (seed === otherSeed) return undefined;
  const [a, b] = other.kind === "plane" || !one.axis ? [other, one] : [one, other];
  if (!a.point || !b.point) return undefined;
  const offset = minus(b.point, a.point);
  if (!a.axis) return `Centres ${formatLength(Math.hypot(...offset))} apart`;
  const between = b.axis && (Math.acos(Math.min(1, Math.abs(dot(a.axis, b.axis)))) * 180) / Math.PI;
  const angle = between === undefined ? 0 : a.kind === "plane" && b.kind !== "plane" ? 90 - between : between;
  if (angle > PARALLEL) return `Angle to the last face ${angle.toFixed(1)}°`;
  const along = dot(offset, a.axis);
  if (b.kind === "plane") return `Gap to the last face ${formatLength(Math.abs(along))}`;
  const distance = a.kind === "plane" ? Math.abs(along) : Math.hypot(...minus(offset, a.axis, along));
  return `Centre distance to the last face ${formatLength(distance)}`;
}
