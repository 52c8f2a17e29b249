// How well `segment` gives the parts that people marked on the shapes of the Princeton mesh segmentation benchmark.

import { cross, subtract } from "./meshes.mjs";

export const SHAPES = [
  ..."airplane ant armadillo bearing bird bust chair cup fish".split(" "),
  ..."fourleg glasses hand human octopus pliers table teddy vase".split(" "),
];

/** At this overlap, no more is clicked. */
const GOOD_ENOUGH = 0.95;

/** Each triangle's area and neighbours, for a welded mesh. */
export function surfaceOf({ positions, indices }) {
  const [areas, neighbours, sides] = [[], [], new Map()];
  for (let triangle = 0; triangle < indices.length / 3; triangle++) {
    const vertices = [...indices.subarray(triangle * 3, triangle * 3 + 3)];
    const [a, b, c] = vertices.map((vertex) => positions.subarray(vertex * 3, vertex * 3 + 3));
    areas.push(Math.hypot(...cross(subtract(b, a), subtract(c, a))) / 2);
    neighbours.push([]);
    for (const [corner, from] of vertices.entries()) {
      const to = vertices[(corner + 1) % 3];
      const key = Math.min(from, to) * positions.length + Math.max(from, to);
      const other = sides.get(key);
      if (other === undefined) sides.set(key, triangle);
      else {
        neighbours[triangle].push(other);
        neighbours[other].push(triangle);
      }
    }
  }
  return { areas, neighbours };
}

/** The member that is the most steps from the set's border. */
export function innermost({ neighbours }, members) {
  const isOnBorder = (own) => neighbours[own].length < 3 || neighbours[own].some((other) => !members.has(other));
  const reached = new Set([...members].filter(isOnBorder));
  let [last] = members;
  for (last of reached) for (const other of neighbours[last]) if (members.has(other)) reached.add(other);
  return last;
}

const areaOf = ({ areas }, triangles) => [...triangles].reduce((sum, triangle) => sum + areas[triangle], 0);
const without = (a, b) => new Set([...a].filter((triangle) => !b.has(triangle)));

/** The area in common over the joint area. */
export const overlap = (surface, a, b) =>
  (areaOf(surface, a) - areaOf(surface, without(a, b))) / (areaOf(surface, a) + areaOf(surface, without(b, a)));

/** `segment` within one object, from triangle numbers to a Set of them. */
export async function partOf(scene, object, include, exclude = []) {
  const seeds = (triangles) => triangles.map((triangle) => ({ object, triangle }));
  const [{ triangles }] = await scene.segment(seeds(include), { exclude: seeds(exclude) });
  return new Set(triangles);
}

/** The overlap after one, two and three clicks. Each later one corrects the larger of what is missing and too much. */
async function clickScores(scene, object, surface, part) {
  const [include, exclude, scores] = [[innermost(surface, part)], [], []];
  while (scores.length < 3) {
    const found = await partOf(scene, object, include, exclude);
    const score = overlap(surface, found, part);
    if (score >= GOOD_ENOUGH) return [...scores, score, score, score].slice(0, 3);
    scores.push(score);
    const [missing, extra] = [without(part, found), without(found, part)];
    if (areaOf(surface, missing) > areaOf(surface, extra)) include.push(innermost(surface, missing));
    else exclude.push(innermost(surface, extra));
  }
  return scores;
}

/** Three scores for each of the `parts` of the mesh in a file. */
export async function shapeScores(Scene, file, parts) {
  const scene = new Scene();
  const [object] = await scene.load(file);
  const [surface, scores] = [surfaceOf(scene.geometry(object)), []];
  for (const part of parts) scores.push(await clickScores(scene, object, surface, new Set(part)));
  scene.dispose();
  return scores;
}

export const meanScores = (scores) =>
  [0, 1, 2].map((click) => scores.reduce((sum, own) => sum + own[click], 0) / scores.length);
