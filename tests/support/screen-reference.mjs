// Plain versions of what happens on screen: clipping, projecting, and regions.

import { dot } from "./meshes.mjs";
import { heightOver, mix, transformed } from "./reference.mjs";

const toClip = ({ view, projection }, point) => transformed(projection, transformed(view, point));

export function toWindow(view, point) {
  const [[x, y, , w], [left, bottom, width, height]] = [toClip(view, point), view.viewport];
  return [left + ((x / w + 1) * width) / 2, bottom + ((y / w + 1) * height) / 2];
}

/** Functions of a world point that are zero or more where it is kept. */
export function keepers(view, clip, withSides) {
  const frustum = (withSides ? [2, 0, 1] : [2]).flatMap((axis) =>
    [1, -1].map((sign) => (point) => toClip(view, point)[3] + sign * toClip(view, point)[axis]),
  );
  return [...frustum, ...clip.map((plane) => (point) => heightOver(plane, point))];
}

/** What is left of a triangle, in window coordinates. */
export function outlineOf({ corners, normal, side: shown }, view, eye, { clip = [], side = "both" }, withSides = true) {
  const facing = dot(
    normal,
    eye.slice(0, 3).map((value, axis) => value - corners[0][axis] * eye[3]),
  );
  if ([side, shown].includes(facing > 0 ? "back" : "front")) return [];
  const cut = (polygon, height) =>
    edgesOf(polygon).flatMap(([from, to]) => [
      ...(height(from) >= 0 ? [from] : []),
      ...(height(from) >= 0 !== height(to) >= 0 ? [mix(from, to, height(from) / (height(from) - height(to)))] : []),
    ]);
  return keepers(view, clip, withSides)
    .reduce(cut, corners)
    .map((corner) => toWindow(view, corner));
}

export const edgesOf = (polygon) => polygon.map((corner, place) => [corner, polygon[(place + 1) % polygon.length]]);
const turn = (a, b, p) => (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0]);
const cuts = ([a, b], [c, d]) => turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0;

const holds = (polygon, [x, y]) =>
  edgesOf(polygon).filter(([a, b]) => a[1] > y !== b[1] > y && x < a[0] + ((y - a[1]) * (b[0] - a[0])) / (b[1] - a[1]))
    .length %
    2 ===
  1;

export function distanceToSegment([x, y], [[ax, ay], [bx, by]]) {
  const share = Math.min(
    1,
    Math.max(0, ((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2) || 0),
  );
  return Math.hypot(ax + (bx - ax) * share - x, ay + (by - ay) * share - y);
}

const strokeOf = ({ brush }) => brush.map((point, place) => [brush[Math.max(place - 1, 0)], point]);
const borderOf = ({ box, lasso }) =>
  lasso ?? [
    [box[0], box[1]],
    [box[2], box[1]],
    [box[2], box[3]],
    [box[0], box[3]],
  ];

export const regionHolds = (region, point) =>
  region.brush
    ? strokeOf(region).some((path) => distanceToSegment(point, path) <= region.radius)
    : holds(borderOf(region), point);

export function regionOverlaps(region, outline) {
  const paths = region.brush ? strokeOf(region) : edgesOf(borderOf(region));
  const touches = (path, edge) =>
    cuts(path, edge) || (region.brush && path.some((end) => distanceToSegment(end, edge) <= region.radius));
  return (
    outline.some((corner) => regionHolds(region, corner)) ||
    paths.some((path) => holds(outline, path[0]) || edgesOf(outline).some((edge) => touches(path, edge)))
  );
}

/** True, false, or for a brush undefined where sampling cannot tell. */
export function regionEncloses(region, outline) {
  if (outline.length === 0 || !outline.every((corner) => regionHolds(region, corner))) return false;
  if (!region.brush) {
    return !edgesOf(borderOf(region)).some(
      (path) => holds(outline, path[0]) || edgesOf(outline).some((edge) => cuts(path, edge)),
    );
  }
  const steps = Array.from({ length: 25 }, (_, step) => step / 24);
  const samples = edgesOf(outline).flatMap(([a, b]) =>
    steps.flatMap((s) => steps.map((t) => mix(outline[0], mix(a, b, s), t))),
  );
  const gap = Math.max(...outline.flatMap((a) => outline.map((b) => Math.hypot(a[0] - b[0], a[1] - b[1])))) / 24;
  if (samples.every((sample) => regionHolds({ ...region, radius: region.radius - gap }, sample))) return true;
  return samples.every((sample) => regionHolds(region, sample)) ? undefined : false;
}
