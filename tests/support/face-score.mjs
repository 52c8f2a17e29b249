// Scores `Scene.face` against the CAD faces of real parts.

import { seeded } from "./meshes.mjs";

const within = (folder, names) => names.split(" ").map((name) => `${folder}/${name}`);
export const PARTS = [
  ...within(
    "faces",
    "arm base base-interface base-mount featuretype motor-holder moving-jaw rotation-pitch servo trigger",
  ),
  ...within("cad", "exported-base-holder exported-motor-holder exported-rotation-pitch"),
  ...within("cad", "nist-ctc-01 nist-ctc-02 nist-ftc-06 nist-ftc-08 nist-ftc-09-even"),
];
export const CLASSES = { plane: "Planes", cylinder: "Cylinders", cone: "Others", sphere: "Others", torus: "Others" };

/** Asks for each face once, going through the triangles in the given order or else upward. */
export function allFaces(scene, object, order) {
  const [faces, isKnown] = [[], new Uint8Array(scene.object(object).triangles)];
  for (let at = 0; at < isKnown.length; at++) {
    const triangle = order?.[at] ?? at;
    if (isKnown[triangle]) continue;
    faces.push(scene.face({ object, triangle }));
    for (const member of faces.at(-1).set[0].triangles) isKnown[member] = 1;
  }
  return faces;
}

function areasOf({ positions, indices }) {
  return Array.from({ length: indices.length / 3 }, (_, triangle) => {
    const [a, b, c] = [0, 1, 2].map((corner) => positions.subarray(indices[triangle * 3 + corner] * 3));
    const [u, v] = [b, c].map((corner) => [0, 1, 2].map((axis) => corner[axis] - a[axis]));
    return Math.hypot(u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]) / 2;
  });
}

/**
 * One seed for each face, drawn by area, leaving out "other" faces and those under a ten-thousandth of the part.
 * `isRight` asks for 95% of the joint area, the kind, and the radius within 0.2%.
 */
export function trials(geometry, { faces, faceOf }) {
  const [areas, random] = [areasOf(geometry), seeded(1)];
  const areaOf = (triangles) => triangles.reduce((sum, triangle) => sum + areas[triangle], 0);
  const members = faces.map(() => []);
  for (const [triangle, face] of faceOf.entries()) members[face].push(triangle);
  const least = areaOf(members.flat()) * 1e-4;
  return faces.flatMap(({ kind, radius }, face) => {
    const area = areaOf(members[face]);
    if (kind === "other" || area < least) return [];
    let left = random() * area;
    const triangle = members[face].find((triangle) => {
      left -= areas[triangle];
      return left <= 0;
    });
    function isRight(found) {
      const { triangles } = found.set[0];
      const shared = areaOf(triangles.filter((triangle) => faceOf[triangle] === face));
      const fits = radius === undefined || Math.abs(found.radius / radius - 1) <= 0.002;
      return found.kind === kind && fits && shared >= 0.95 * (area + areaOf(triangles) - shared);
    }
    return [{ kind, triangle, isRight }];
  });
}
