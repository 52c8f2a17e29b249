// Tubes along splines: each short piece lies on a torus, and the whole on none.

import { CatmullRomCurve3, TubeGeometry, Vector3 } from "three";

function hose(points, radius, fineness) {
  const curve = new CatmullRomCurve3(points.map((point) => new Vector3(...point)));
  const tube = new TubeGeometry(curve, Math.round(896 * fineness), radius, Math.round(56 * fineness));
  return { positions: tube.attributes.position.array, indices: tube.index.array };
}

/** With a fineness of 1 each has 100,352 triangles. */
export const HOSES = {
  "nearly straight hose": (fineness = 1) =>
    hose(
      [
        [0, 0, 0],
        [100, 2, 0],
        [200, 0, 3],
        [300, 0, 0],
      ],
      5,
      fineness,
    ),
  "bent hose": (fineness = 1) =>
    hose(
      [
        [-10, 0, 10],
        [-5, 5, 5],
        [0, 0, 0],
        [5, -5, 5],
        [10, 0, 10],
      ],
      1,
      fineness,
    ),
};
