// The manual's recipe for Babylon.js, against that library's own picks and picture.

import assert from "node:assert/strict";
import { assertNear, pageTest, read, selected } from "../support/browser.mjs";
import { drag } from "../support/browser-input.mjs";
import { bundleWithRecipe } from "../support/browser-recipes.mjs";
import { screenOf } from "../support/screen.mjs";

const SMALL = { viewport: { width: 240, height: 240 } };
const addApp = await bundleWithRecipe("babylon-app.mjs", "Babylon.js", "ts");

/** With all selected, the paint covers what Babylon.js draws and, but for its rim of a pixel, nothing else. */
async function assertPaintFits(page) {
  await page.evaluate(() => void Object.assign(widget, { selection: [] }));
  const drawn = await screenOf(page);
  await page.evaluate(() => void Object.assign(widget, { selection: meshes.map((_, object) => ({ object })) }));
  await page.waitForFunction(() => picture(overlay()).some(Boolean));
  const painted = await screenOf(page);
  const inside = (screen, name, at) =>
    [-241, -240, -239, -1, 0, 1, 239, 240, 241].every((step) => screen.pixels[at + step] === name);
  const isRim = (at) =>
    painted.pixels[at] === "grey" && [-240, -1, 1, 240].some((step) => !inside(drawn, "black", at + step));
  const wrong = [...drawn.pixels.keys()].filter(
    (at) =>
      (inside(drawn, "green", at) && painted.pixels[at] !== "red") ||
      (inside(drawn, "black", at) && painted.pixels[at] !== "black" && !isRim(at)),
  );
  assert.ok(drawn.count("green") > 6000);
  assert.deepEqual(
    wrong.map((at) => [at % 240, Math.floor(at / 240), painted.pixels[at]]),
    [],
  );
}

for (const isRightHanded of [false, true]) {
  pageTest(`in a ${isRightHanded ? "right" : "left"}-handed scene`, SMALL, async (page) => {
    await addApp(page);
    await page.evaluate((isRightHanded) => startBabylon({ isRightHanded }), isRightHanded);

    const { pairs, volumes } = await read(page, () => {
      const [pairs, drawn] = [[], picture()];
      for (let at = 0; at < 900; at++) {
        const [x, y] = [(at % 30) * 8 + 3, Math.floor(at / 30) * 8 + 4];
        const hit = widget.pick({ clientX: x + 0.5, clientY: y + 0.5 });
        const around = [0, -1, 1, -240, 240].map((step) => drawn[(y * 240 + x + step) * 4 + 1] > 0);
        // Its rays and its pixels are not exact at a triangle's side.
        if (new Set(around).size > 1 || Math.min(...(hit?.barycentric ?? [1])) < 0.005) continue;
        const { pickedMesh, faceId, pickedPoint, ray } = host.pick(x + 0.5, y + 0.5);
        pairs.push({
          ours: hit && [meshes[hit.object].name, hit.triangle, hit.point],
          theirs: pickedMesh && [pickedMesh.name, faceId, pickedPoint.asArray()],
          faces: hit?.frontFacing && dot(hit.normal, ray.direction.asArray()) < 0,
          isDrawn: around[0],
        });
      }
      const volumes = meshes.map(({ name }, object) => [name, widget.scene.measure([{ object }]).volume]);
      return { pairs, volumes: Object.fromEntries(volumes) };
    });
    const met = pairs.filter(({ ours }) => ours);
    assert.equal(new Set(met.map(({ ours }) => ours[0])).size, 8);
    for (const { ours, theirs, faces } of met) {
      assert.deepEqual([ours.slice(0, 2), faces], [theirs.slice(0, 2), true]);
      assertNear(ours[2], theirs[2], 1e-3);
    }
    // Its own pick also meets the plane that it does not draw.
    assert.deepEqual(
      pairs.filter(({ ours, isDrawn }) => Boolean(ours) !== isDrawn),
      [],
    );
    const solids = ["box", "mirrored", "unindexed", "gltf", "instance", "mirrored instance"];
    assertNear(
      solids.map((name) => volumes[name]),
      [1, 0.96, 1, 1, 1, 1],
    );
    await assertPaintFits(page);

    const angles = () => read(page, () => [camera.alpha, camera.beta]);
    const before = await angles();
    await page.evaluate(() => widget.configure({ tool: "lasso" }));
    await drag(page, [
      [30, 30],
      [140, 40],
      [130, 200],
      [30, 200],
    ]);
    const { length } = await selected(page);
    assert.ok(length > 20 && length < 200, String(length));
    await page.mouse.click(120, 120);
    await page.mouse.move(60, 60);
    assert.deepEqual([await angles(), await read(page, () => picks.length)], [before, 1]);

    await page.evaluate(() => widget.configure({ tool: "none" }));
    await drag(page, [
      [20, 120],
      [220, 150],
    ]);
    await page.evaluate(() => {
      host.getMeshByName("ball").position.z += 1;
      host.getMeshByName("mirrored").setEnabled(false);
    });
    assert.notDeepEqual(await angles(), before);
    assert.equal(await read(page, () => picks.length), 1);
    await assertPaintFits(page);

    await page.evaluate(() => dispose());
    assert.equal((await screenOf(page)).count("red"), 0);
  });
}
