// How a 3MF stands, and its textures.

import assert from "node:assert/strict";
import { assembly } from "../support/assemblies.mjs";
import { assertNear, mountForLooks, pageTest, read } from "../support/browser.mjs";
import { cube, quad } from "../support/meshes.mjs";
import { texturedThreeMf, threeMf } from "../support/three-mf.mjs";

const show = (page, file) => page.evaluate((bytes) => show(Uint8Array.from(bytes)), [...Buffer.from(file)]);
const stance = (page) =>
  read(page, () => {
    const { position, target, up } = widget.camera;
    const away = position.map((value, axis) => value - target[axis]);
    return [up, away.map((value) => value / Math.hypot(...away))];
  });

pageTest("a 3MF has z up and is seen from the front, until another model replaces it or up is set", async (page) => {
  await mountForLooks(page, { camera: null });
  await show(page, threeMf(cube()));
  assertNear(await stance(page), [0, 0, 1, 0, -1, 0]);
  await show(page, assembly([{ mesh: 0 }]));
  assertNear(await stance(page), [0, 1, 0, 0, 0, 1]);
  await page.evaluate((bytes) => scene.load(Uint8Array.from(bytes), { unit: "meter" }), [...threeMf(cube())]);
  assertNear(await stance(page), [0, 1, 0, 0, 0, 1]);
  await show(page, threeMf(cube()));
  await page.evaluate(() => void Object.assign(widget, { camera: { up: [0, 1, 0] } }));
  await show(page, assembly([{ mesh: 0 }]));
  await show(page, threeMf(cube()));
  assertNear(await stance(page), [0, 1, 0, 0, 0, 1]);
});

pageTest("a 3MF that lies flat is seen from above", async (page) => {
  await mountForLooks(page, { camera: null });
  await show(page, threeMf(quad()));
  assertNear(await stance(page), [0, 0, 1, 0, 0, 1]);
});

pageTest("in the element too, unless it has the attribute", async (page) => {
  const ups = await page.evaluate(
    async (bytes) => {
      await import("/dist/element.js");
      const element = document.createElement("ray-pick");
      element.src = URL.createObjectURL(new Blob([Uint8Array.from(bytes)]));
      document.body.append(element);
      const widget = await element.ready;
      return [null, "0 1 0", null].map((up) => {
        element.up = up;
        return widget.camera.up.join(" ");
      });
    },
    [...threeMf(cube())],
  );
  assert.deepEqual(ups, ["0 0 1", "0 1 0", "0 0 1"]);
});

pageTest("a texture is upright, tiles as it says, and lets the material below show through", async (page) => {
  await mountForLooks(page);
  const [opaque, holed] = await page.evaluate(() => {
    const holed = imageOf(16, 16, (x) => (x < 8 ? RED : CLEAR));
    return Promise.all(
      [quarters(), holed].map(async (it) => [...new Uint8Array(await (await pngOf(it)).arrayBuffer())]),
    );
  });
  for (const [image, options, expected] of [
    [opaque, {}, "red green blue yellow"],
    [opaque, { groups: [4, 3] }, "red green blue green"],
    [opaque, { scale: 3, texture: 'tilestyleu="clamp" tilestylev="clamp"' }, "green green green green"],
    [holed, { groups: [5, 5] }, "red green red green"],
  ]) {
    await show(page, texturedThreeMf(image, options));
    const shown = () =>
      [
        [70, 70],
        [135, 75],
        [70, 120],
        [130, 130],
      ]
        .map((place) => colorAt(...place))
        .join(" ");
    assert.equal(await read(page, shown), expected);
  }
});
