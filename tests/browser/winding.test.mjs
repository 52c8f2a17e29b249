// A clockwise mesh is drawn as the same one is counter-clockwise.

import assert from "node:assert/strict";
import { pageTest } from "../support/browser.mjs";
import { turned } from "../support/solids.mjs";

const RING = turned(
  [
    [0.3, 0.5],
    [0.3, -0.5],
    [0.8, -0.5],
    [0.8, 0.5],
    [0.3, 0.5],
  ],
  16,
);

pageTest("with each side, mirrored, lit by normals, selected, and with edges and caps", async (page) => {
  const results = await page.evaluate(async (ring) => {
    const pictureOf = async (winding, triangles, side) => {
      const positions = triangles.flat(2);
      const mesh = { positions, normals: positions, winding, side };
      const objects = [1, -1].map((x) => ({ ...mesh, transform: placement([x, 0, 0], [x, 1, 1]) }));
      const camera = { position: [1, 3, 4], target: [0, 0, 0] };
      await mount({ objects, camera, edges: "faces", clip: [[-1, 0, 0, 1.5]], cap: true });
      scene.instance(0, { side, transform: placement([0, 1.5, 0], [1, -0.5, 1]) });
      widget.selection = [{ object: 1 }];
      await idle();
      const drawn = picture();
      widget.dispose();
      return drawn;
    };
    const unlike = (a, b) => a.filter((value, at) => Math.abs(value - b[at]) > 40).length;
    const [swapped, results] = [ring.map(([a, b, c]) => [a, c, b]), []];
    for (const side of ["front", "back"]) {
      const usual = await pictureOf("ccw", ring, side);
      results.push([
        unlike(usual, await pictureOf("cw", swapped, side)),
        unlike(usual, await pictureOf("ccw", swapped, side)),
      ]);
    }
    return results;
  }, RING);
  // A line's last pixel depends on which way it runs.
  for (const [right, insideOut] of results) assert.ok(right < 100 && insideOut > 1000, String(results));
});
