import { createHash } from "node:crypto";

/** Of every object's name, counts and groups, each triangle's corners, and the numbers that hits on some of them give. */
export function numberingDigest(scene) {
  const hash = createHash("sha256");
  for (const { id, name, primitive, vertices, triangles, groups } of scene.objects()) {
    if (primitive !== "triangles") {
      const { positions, indices } = scene.geometry(id);
      const millimetres = positions.map((value) => Math.round(value * 1000) + 0);
      hash
        .update(JSON.stringify([id, name, primitive, groups]))
        .update(millimetres)
        .update(indices);
      continue;
    }
    const corners = scene.corners([{ object: id }]);
    hash.update(JSON.stringify([id, name, vertices, triangles, groups])).update(Float32Array.from(corners));
    for (let triangle = 0; triangle < triangles; triangle += Math.ceil(triangles / 16)) {
      const point = scene.pointAt({ object: id, triangle, barycentric: [0.2, 0.3, 0.5] });
      const hit = point.every(Number.isFinite) && scene.closest(point, { objects: [id] });
      hash.update(JSON.stringify([hit?.triangle, hit?.vertices, hit?.polygon]));
    }
  }
  return hash.digest("hex").slice(0, 12);
}
