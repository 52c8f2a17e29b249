// A model's holes, with those that are alike in one row.

import type { Face, Hole, Scene, Topology, TriangleSet, Vec3 } from "raypick";
import { formatFigure } from "../format.js";
import type { Model } from "../model/model.js";
import { dot } from "../vectors.js";
import { textCell, writeCsv } from "./csv.js";
import { isPartRound } from "./feature.js";

export interface HoleRow {
  readonly part: string;
  /** As they are shown, so that no two rows read the same. */
  readonly diameter: string;
  readonly depth: string;
  /** "Through" or "Blind", and whether it is only part round. */
  readonly end: string;
  /** The face of each hole. */
  readonly faces: TriangleSet[];
}

/** How long the search works before it lets the page draw, in milliseconds. */
const TURN = 30;
/** Sizes within this share of the model's are one. */
const ALIKE = 5e-6;

/** By part, and then by size. Undefined once the signal has aborted. */
export async function findHoles(scene: Scene, model: Model, signal: AbortSignal): Promise<HoleRow[] | undefined> {
  const rows = new Map<string, HoleRow>();
  // Or rounding would part holes of 11.1125 into those of 11.112 and 11.113.
  const sizes: number[] = [];
  const figureOf = (size: number) => {
    const known = sizes.find((other) => Math.abs(other - size) < ALIKE * model.size);
    if (known === undefined) sizes.push(size);
    return formatFigure(known ?? size, model);
  };
  try {
    await scene.prepare({ objects: model.objects, signal });
  } catch (error) {
    if (!signal.aborted) throw error;
  }
  let turnStart = -Infinity;
  for (const object of model.objects) {
    if (performance.now() - turnStart > TURN) {
      await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
      turnStart = performance.now();
    }
    if (signal.aborted) return undefined;
    const topology = scene.topology(object);
    const sets = new Map(topology.faces.map(({ id, set }) => [id, set]));
    const partRound = topology.faces.filter(isPartRound).map((face) => holeOf(face, topology));
    const part = scene.object(object).name || model.name;
    for (const hole of [...topology.holes, ...partRound]) {
      const [diameter, depth] = [figureOf(hole.diameter), figureOf(hole.depth)];
      const end = (hole.through ? "Through" : "Blind") + (partRound.includes(hole) ? ", part-round" : "");
      const key = [diameter, depth, end, part].join();
      const row = rows.get(key) ?? { part, diameter, depth, end, faces: [] };
      row.faces.push(sets.get(hole.face) as TriangleSet);
      rows.set(key, row);
    }
  }
  return [...rows.values()].sort(
    (a, b) => a.part.localeCompare(b.part, "en", { numeric: true }) || +a.diameter - +b.diameter || +a.depth - +b.depth,
  );
}

/** `Topology.holes` has only those that are round all the way. */
function holeOf({ id, radius = 0, axis, point }: Face, { faces, edges }: Topology): Hole {
  const own = edges.filter((edge) => edge.faces.includes(id));
  const heights = own.flatMap(({ points }) => points.map((at) => dot(at, axis as Vec3))).sort((a, b) => a - b);
  const depth = (heights.at(-1) ?? 0) - (heights[0] ?? 0);
  // A floor meets the wall in an inside corner, or by way of a fillet.
  const isFillet = ({ id, kind, concave }: Face, between: readonly number[]) =>
    between.includes(id) && concave && (kind === "torus" || kind === "sphere");
  const hasFloor = own.some(
    ({ kind, angle = 0, faces: between }) =>
      kind === "circle" && (angle > 200 || faces.some((face) => isFillet(face, between))),
  );
  return { face: id, diameter: 2 * radius, depth, through: !hasFloor, point: point as Vec3, axis: axis as Vec3 };
}

export function headingsOf({ unit }: Model): string[] {
  const [diameter, depth] = ["Diameter", "Depth"].map((name) => (unit ? `${name} (${unit})` : name));
  return ["Part", diameter as string, depth as string, "Type", "Count"];
}

export const cellsOf = ({ part, diameter, depth, end, faces }: HoleRow): string[] => [
  part,
  diameter,
  depth,
  end,
  String(faces.length),
];

export const writeHoles = (rows: readonly HoleRow[], model: Model): Blob =>
  writeCsv([headingsOf(model), ...rows.map((row) => cellsOf(row).with(0, textCell(row.part)))]);
