// Scores `Scene.topology` against the edges and holes of real parts' CAD files.

import { PARTS, trials } from "./face-score.mjs";
import { dot, subtract } from "./meshes.mjs";

export const PARTS_WITH_EDGES = PARTS.filter((part) => part.startsWith("cad/"));

const isWithin = (found, truth, share) => Math.abs(found / truth - 1) <= share;

function distanceTo({ points }, point) {
  const gaps = points.slice(1).map((end, index) => {
    const [run, offset] = [subtract(end, points[index]), subtract(point, points[index])];
    const share = Math.max(0, Math.min(1, dot(run, offset) / dot(run, run)));
    return Math.hypot(...offset.map((part, axis) => part - run[axis] * share));
  });
  return Math.min(...gaps);
}

/**
 * `edges` has a verdict for each line and arc between two scored faces. It is right where the nearest edge of either
 * face has its kind, its length within 0.5% and its radius within 0.2%. `holes` has one for each of the file's holes,
 * found with its diameter within 0.2%, and `reported` for each that `topology` lists.
 */
export function verdicts(topology, geometry, truth) {
  const faceOf = new Map(topology.faces.flatMap(({ id, set }) => set[0].triangles.map((triangle) => [triangle, id])));
  const found = new Map(trials(geometry, truth).map(({ triangle }) => [truth.faceOf[triangle], faceOf.get(triangle)]));
  const scored = truth.edges.filter(({ kind, faces }) => kind !== "other" && faces.every((face) => found.has(face)));
  const edges = scored.map(({ kind, length, radius, at, faces }) => {
    const own = topology.edges.filter((edge) => faces.some((face) => edge.faces.includes(found.get(face))));
    const gaps = own.map((edge) => distanceTo(edge, at));
    const nearest = own[gaps.indexOf(Math.min(...gaps))];
    const isRight = nearest?.kind === kind && isWithin(nearest.length, length, 0.005);
    return isRight && (radius === undefined || isWithin(nearest.radius, radius, 0.002));
  });

  const truthOf = ({ face }) => truth.faces[truth.faceOf[face]];
  const isTrue = (hole) => truthOf(hole).hole === true && isWithin(hole.diameter, truthOf(hole).radius * 2, 0.002);
  const listed = new Set(topology.holes.filter(isTrue).map(truthOf));
  const holes = truth.faces.filter(({ hole }) => hole).map((face) => listed.has(face));
  return { edges, holes, reported: topology.holes.map(isTrue) };
}
