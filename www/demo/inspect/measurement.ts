// What a machinist wants to know of two features.

import type { Edge, Scene, TriangleSet, Vec3 } from "raypick";
import { formatAngle, formatLength, formatPoint, isZero, type Scale } from "../format.js";
import { distance, dot, minus } from "../vectors.js";
import { type Feature, hasDiameter, isEdge, labelOf, sizeOf } from "./feature.js";

type Figure = readonly [name: string, text: string];

export interface Measurement {
  /** Names what was measured. */
  readonly title: string;
  /** The first is the one that is drawn, from `from` to `to`. */
  readonly figures: readonly [Figure, ...Figure[]];
  readonly from: Vec3;
  readonly to: Vec3;
  /** The edges and faces that were measured. */
  readonly set: TriangleSet;
  /** It runs over the surface, so a straight line would not show it. */
  readonly isPath?: boolean;
}

/** Directions within this many degrees count as parallel. */
const PARALLEL = 0.02;

const operandOf = (feature: Feature) => (feature.kind === "point" ? feature.point : feature.set);
const isStraight = ({ kind }: Feature) => kind === "plane" || kind === "line";
const hasCentre = (feature: Feature) =>
  feature.kind === "point" ? feature.circle !== undefined : !isStraight(feature);

export function measureBetween(scene: Scene, a: Feature, b: Feature, scale: Scale): Measurement {
  const nearest = scene.between(operandOf(a), operandOf(b));
  const { centers } = nearest;
  const length = (name: string, value: number): Figure => [name, formatLength(value, scale)];
  const angles = anglesOf(a, b, nearest);
  const distances = [length("Nearest", nearest.distance)];
  if (centers) {
    const isRound = hasCentre(a) || hasCentre(b);
    const isOne = isZero(centers.distance - nearest.distance, scale);
    const name = isRound ? "Centre distance" : isOne ? "Distance" : "Perpendicular";
    distances.splice(0, isOne ? 1 : 0, length(name, centers.distance));
  }
  // Of a bore in a boss, the wall is the news.
  const gap = centers && !isZero(centers.distance, scale) ? centers : nearest;
  if (gap === nearest) distances.reverse();

  const isApart = !isZero(gap.distance, scale);
  const leadsByAngle = !centers && (!isApart || (isStraight(a) && isStraight(b)));
  const figures = leadsByAngle ? [...angles, ...distances] : [...distances, ...angles];
  const offsets = minus(gap.to, gap.from).map(Math.abs);
  if (offsets.filter((offset) => !isZero(offset, scale)).length > 1 && !leadsByAngle) {
    figures.push(["Δx, Δy, Δz", formatPoint(offsets, scale)]);
  }
  return {
    title: `${labelOf(a, scale)} to ${labelOf(b, scale).replace(/^./, (first) => first.toLowerCase())}`,
    figures: figures as [Figure, ...Figure[]],
    from: gap.from,
    to: gap.to,
    set: [a, b].flatMap((feature) => (feature.kind === "point" ? (feature.circle?.set ?? []) : feature.set)),
  };
}

/** Two planes or two lines have the angle that a protractor laid between them shows, so it may be obtuse. */
function anglesOf(a: Feature, b: Feature, { angle, from, to }: ReturnType<Scene["between"]>): Figure[] {
  if (angle === undefined) return [];
  const isSquare = Math.abs(angle - 90) < PARALLEL;
  const isParallel = angle < PARALLEL || angle > 180 - PARALLEL;
  // A circle's angle is that of its axis, which matters only when it is askew.
  if (a.kind === "circle" || b.kind === "circle")
    return isSquare || isParallel ? [] : [["Axis angle", formatAngle(angle)]];
  if (isParallel) return [["Angle", "0°, parallel"]];
  if (a.kind === "plane" && b.kind === "plane" && !isSquare) {
    return [
      ["Angle", formatAngle(180 - angle)],
      ["Between normals", formatAngle(angle)],
    ];
  }
  const isObtuse = a.kind === "line" && b.kind === "line" && dot(awayFrom(from, a), awayFrom(to, b)) < 0;
  return [["Angle", formatAngle(isObtuse ? 180 - angle : angle)]];
}

/** The way along a line from a point on it to its further end. */
function awayFrom(point: Vec3, { points }: Edge): Vec3 {
  const [first, last] = [points[0] as Vec3, points.at(-1) as Vec3];
  return minus(distance(first, point) > distance(last, point) ? first : last, point);
}

/** An edge's own size: a diameter, a radius or a length. Other features have none to draw. */
export function measureAlone(edge: Feature, scale: Scale): Measurement | undefined {
  if (!isEdge(edge)) return undefined;
  const { points, center, set } = edge;
  const title = labelOf(edge, scale);
  const length: Figure = ["Length", formatLength(edge.length, scale)];
  if (!center) return { title, set, figures: [length], from: points[0] as Vec3, to: points.at(-1) as Vec3 };
  const to = points[points.length >> 1] as Vec3;
  const [name, from] = hasDiameter(edge) ? ["Diameter", minus(center, minus(to, center))] : ["Radius", center];
  return { title, set, figures: [[name, sizeOf(edge, scale)], length], from, to };
}
