// Pick equals picture: at every pixel, the GPU and `pick` name the same triangle.

import assert from "node:assert/strict";
import { needsData } from "../../scripts/lib/data.mjs";
import { pageTest } from "../support/browser.mjs";

const SCENES = {
  "the bunny": () => scene.load("/models/bench/stanford-bunny.ply"),
  "a knot": () => scene.add(knot(3000)),
  "instances and mirrors that cut through each other": () => {
    const first = scene.add(knot(600));
    scene.instance(first, { transform: placement([1, 0.5, 0], [-1, 1, 1]) });
    scene.instance(first, { transform: [0, 0.6, 0.2, 0, 1.1, 0, 0.3, 0, 0.2, 0, 2, 0, -1, -1, 0.5, 1] });
  },
  "doubles far from the origin": () => {
    const { positions, indices } = knot(1500);
    const far = Float64Array.from(positions, (value, at) => value / 100 + [500_000, 5_000_000, 100][at % 3]);
    scene.instance(scene.add({ positions: far, indices }), { transform: placement([1_000_000.03, 0, 0], [-1, 1, 1]) });
  },
};

async function show(page, fill, projection) {
  await page.evaluate(async (projection) => {
    Object.assign(window, await import("/tests/support/browser-ids.mjs"));
    await mount({ objects: [], style: "width:241px;height:180px", camera: { position: [1, 2, 6], projection } });
  }, projection);
  await page.evaluate(fill);
  await page.evaluate(() => widget.fit());
}

for (const [name, fill] of Object.entries(SCENES)) {
  for (const projection of ["perspective", "orthographic"]) {
    const isBunny = name === "the bunny";
    pageTest(`${name}, ${projection}`, isBunny ? needsData : {}, async (page, context) => {
      await show(page, fill, projection);
      const { covered, onEdge, tied, unexplained, step } = await page.evaluate(() => comparePicksWithIds(widget));
      context.diagnostic(
        `of ${covered} pixels, ${onEdge} differ within ${step} px of an edge and ${tied} in a depth tie`,
      );
      assert.equal(unexplained, 0);
      assert.ok(covered > 4000);
      // Hardly any of the bunny's triangles holds a whole pixel.
      if (isBunny) return;
      const { painted, wrong } = await page.evaluate(() => comparePicksWithPaint(widget));
      assert.equal(wrong, 0);
      assert.ok(painted > 500, `${painted} painted pixels`);
    });
  }
}

pageTest("the comparison notices picks that are a quarter of a pixel off", async (page) => {
  await show(page, SCENES["a knot"], "perspective");
  assert.ok((await page.evaluate(() => comparePicksWithIds(widget, 0.25))).unexplained > 100);
});
