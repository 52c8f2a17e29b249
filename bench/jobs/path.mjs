// The shortest path over a surface, from a few triangles long to the far side of the mesh.

import { seeded, sheet } from "../../tests/support/meshes.mjs";
import { figure, race, table, withScenes } from "../measure.mjs";

/** Shares of a turn about the axis of the torus. */
const SPANS = { "A hundredth of the way round": 0.01, "A tenth": 0.1, "A quarter": 0.25, "To the far side": 0.5 };

function onRing(round, across, radius = 0.4) {
  const [angle, turn] = [round * 2 * Math.PI, across * 2 * Math.PI];
  const out = 1 + radius * Math.cos(turn);
  return [out * Math.cos(angle), out * Math.sin(angle), radius * Math.sin(turn)];
}

/** `noise` is a share of a triangle's size. */
function ring(triangles, noise) {
  const [rows, random] = [Math.round(Math.sqrt(triangles / 4)), seeded(1)];
  const radius = () => 0.4 + ((random() - 0.5) * noise * 0.8 * Math.PI) / rows;
  return sheet(2 * rows, rows, (column, row) => onRing(column / 2 / rows, row / rows, radius()), { wrap: true });
}

const MESHES = [
  ["Torus, 100k", 1e5, 0],
  ["Rough torus, 100k", 1e5, 0.2],
  ["Torus, 1M", 1e6, 0],
  ["Rough torus, 1M", 1e6, 0.2],
];

/** Neither the peer nor the baseline has the query. */
export async function path({ builds }) {
  const rows = [];
  for (const [name, triangles, noise] of MESHES) {
    const work = async ([scene]) => {
      const from = scene.closest(onRing(0, 0.05));
      const ends = Object.values(SPANS).map((span) => scene.closest(onRing(span, 0.05 + span / 5)));
      const searches = ends.map((to) => async () => {
        if (!(await scene.path(from, to))) throw new Error(`${name}: no path was found`);
      });
      // The first also works out the connectivity.
      await searches[0]();
      return race(searches, 3, { warmUp: false });
    };
    const timings = await withScenes(builds.slice(0, 1), (scene) => scene.add(ring(triangles, noise)), work);
    rows.push([name, ...timings.map((time) => `${figure(time)} ms`)]);
  }
  return table("`path` on a prepared mesh", ["Mesh", ...Object.keys(SPANS)], rows);
}
