// A small random scene with a camera and a filter, beside the same triangles for the reference.

import { Scene } from "raypick";
import { knot, lookAt, orthographic, perspective, seeded, unit } from "./meshes.mjs";
import { worldTriangles } from "./reference.mjs";

/** Even seeds are in perspective, often from inside the scene; odd ones are orthographic. */
export function randomStage(seed) {
  const random = seeded(seed);
  const vector = (size) => [0, 1, 2].map(() => (random() * 2 - 1) * size);
  const scattered = (count, size) => ({
    positions: Float32Array.from(
      Array.from({ length: count }, () => vector(3)).flatMap((centre) =>
        [0, 1, 2].flatMap(() => vector(size).map((value, axis) => value + centre[axis])),
      ),
    ),
  });
  const [scene, triangles] = [new Scene(), []];
  for (const mesh of [scattered(60, 0.5), scattered(4, 4), knot(160)]) {
    const id = scene.add({ ...mesh, visible: false });
    for (let copy = 0; copy < 2; copy++) {
      const transform = [...[0, 1, 2].flatMap(() => [...vector(0.8), 0]), ...vector(2), 1];
      const pickable = random() < 0.85;
      const object = scene.instance(id, { transform, pickable });
      if (pickable) triangles.push(...worldTriangles(object, { ...mesh, transform }));
    }
  }
  const position = unit(vector(1)).map((value) => value * (2 + random() * 8));
  const [isParallel, far] = [seed % 2 === 1, 8 + random() * 10];
  const projection = isParallel ? orthographic(4, 3, 1, far) : perspective(60, 4 / 3, 1, far);
  const options = {
    side: ["both", "both", "front", "back"][Math.floor(random() * 4)],
    clip: Array.from({ length: Math.floor(random() * 2.5) }, () => [...vector(1), 1]),
  };
  const view = { view: lookAt(position, [0, 0, 0]), projection, viewport: [7, 3, 120, 90] };
  return { scene, triangles, view, eye: [...position, isParallel ? 0 : 1], options, random };
}
