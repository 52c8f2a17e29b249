// The point, edge or face that a pointer means, and words for it.

import type { ClientPoint, Edge, Face, Vec3, Widget } from "raypick";
import { formatArea, formatLength, type Scale } from "../format.js";
import type { Model } from "../model/model.js";
import { distance } from "../vectors.js";

export interface Point {
  readonly kind: "point";
  readonly name: string;
  readonly point: Vec3;
  /** The circle whose centre it is. */
  readonly circle?: Edge;
}
export type Feature = Point | Edge | Face;
export type Wanted = "anything" | "points" | "edges" | "faces";

/** In CSS pixels. A wider reach would leave nothing of a narrow face to click. */
const REACH = { mouse: 6, touch: 10 };
/** A cylinder that goes no further round than this many degrees is a fillet or a round. */
const HALF_TURN = 181;
const FULL_TURN = 359;
/** Two points within this share of the model's size are one. */
const SAME_PLACE = 1e-6;

export const isEdge = (feature: Feature): feature is Edge => "points" in feature;
const isClosed = ({ points }: Edge): boolean => String(points[0]) === String(points.at(-1));

export const areSameFeatures = (a: Feature, b: Feature): boolean =>
  a.kind === "point" || b.kind === "point"
    ? a.kind === "point" && b.kind === "point" && distance(a.point, b.point) === 0
    : isEdge(a) === isEdge(b) && a.object === b.object && a.id === b.id;

export function featureAt(widget: Widget, at: ClientPoint, wanted: Wanted, model: Model): Feature | undefined {
  const reach = (at as PointerEvent).pointerType === "touch" ? REACH.touch : REACH.mouse;
  if (model.primitive !== "triangles") {
    const hit = widget.pick(at, { snap: reach });
    return hit ? { kind: "point", name: "Point", point: (hit.snap ?? hit).point } : undefined;
  }
  const hit = widget.pick(at, wanted === "faces" ? undefined : { snap: reach, snapTo: "features" });
  if (!hit) return undefined;
  const { scene } = widget;
  const { snap, cap } = hit;
  if (wanted === "faces") return cap ? undefined : scene.face(hit);

  const edge = snap?.edge === undefined ? undefined : (scene.edge(snap.object, snap.edge) ?? undefined);
  if (wanted === "edges") return edge;
  if (!snap) {
    // On a scan a person means the spot, and its faces would take long.
    if (wanted === "anything" && model.isCad && !cap) return scene.face(hit);
    return { kind: "point", name: "Point", point: (cap ?? hit).point };
  }
  const { point, kind } = snap;
  if (kind === "center") return { kind: "point", name: "Centre", point, circle: edge };
  // Each vertex of a rim is a snap, but only the ends of an edge are corners.
  const ends = edge && (isClosed(edge) ? [] : [edge.points[0], edge.points.at(-1)]);
  const isCorner =
    kind === "vertex" && (ends?.some((end) => distance(end as Vec3, point) < SAME_PLACE * model.size) ?? true);
  if (edge && !isCorner && wanted === "anything") return edge;
  return { kind: "point", name: isCorner ? "Corner" : kind === "midpoint" ? "Midpoint" : "Point", point };
}

/** What it is, and the size by which a drawing would call it out. */
export function describeFeature(feature: Feature, scale: Scale): string {
  if (feature.kind !== "point") return `${nameOf(feature)}, ${sizeOf(feature, scale)}`;
  return feature.circle ? `Centre of ${sizeOf(feature.circle, scale)}` : feature.name;
}

/** Its name, with its size only where that tells it from its like. */
export const labelOf = (feature: Feature, scale: Scale): string =>
  feature.kind === "point" || feature.radius !== undefined
    ? describeFeature(feature, scale).replace(",", "")
    : nameOf(feature);

/** How far it goes round, in degrees. */
const sweepOf = (feature: Edge | Face) =>
  isEdge(feature) ? ((feature.length / (feature.radius as number)) * 180) / Math.PI : (feature.sweep ?? 360);

/** A drawing gives the diameter of more than half a circle, and the radius of less. */
export const hasDiameter = (feature: Edge | Face): boolean => sweepOf(feature) > HALF_TURN;

/** A bore that is not round all the way: a teardrop for 3D printing, or one with a keyway or a slit. */
export const isPartRound = ({ kind, concave, sweep = 0 }: Face): boolean =>
  kind === "cylinder" && concave === true && sweep > 240 && sweep <= FULL_TURN;

function nameOf(feature: Edge | Face): string {
  if (isEdge(feature))
    return { line: "Line", circle: isClosed(feature) ? "Circle" : "Arc", other: "Curve" }[feature.kind];
  const { kind, concave, sweep = 360 } = feature;
  if (kind !== "cylinder") {
    return { plane: "Plane", cone: "Cone", sphere: "Sphere", torus: "Torus", other: "Free form" }[kind];
  }
  if (isPartRound(feature)) return "Part-round hole";
  if (sweep > FULL_TURN) return concave ? "Hole" : "Cylinder";
  return sweep > HALF_TURN ? "Open cylinder" : concave ? "Fillet" : "Round";
}

export function sizeOf(feature: Edge | Face, scale: Scale): string {
  const { radius } = feature;
  if (radius === undefined) {
    return isEdge(feature)
      ? `length ${formatLength(feature.length, scale)}`
      : `area ${formatArea(feature.area, scale)}`;
  }
  if (feature.kind === "torus") return `tube R ${formatLength(radius, scale)}`;
  return hasDiameter(feature) ? `⌀ ${formatLength(2 * radius, scale)}` : `R ${formatLength(radius, scale)}`;
}
