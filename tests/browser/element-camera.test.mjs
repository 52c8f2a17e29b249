// The element's attributes for the camera, under a strict policy.

import assert from "node:assert/strict";
import { assertNear } from "../support/assertions.mjs";
import { drag } from "../support/browser-input.mjs";
import { details, elementTest, ready } from "../support/element.mjs";

const set = (page, properties) => page.evaluate((properties) => void Object.assign(element, properties), properties);
const up = (page) => page.evaluate(() => widget.camera.up);
const tumble = (page) =>
  drag(page, [
    [200, 200],
    [260, 260],
  ]);

elementTest(
  "axes show with the model, and a click on one turns it",
  '<ray-pick src="cube.obj" axes></ray-pick>',
  async (page) => {
    const ends = page.getByRole("group", { name: "Axes" }).getByRole("button");
    await ready(page);
    await page.getByRole("button", { name: "View from +X" }).click();
    const { position, target } = await page.evaluate(() => widget.camera);
    assertNear(position.slice(1), target.slice(1), 1e-9);
    assert.deepEqual([await ends.count(), await details(page, "pick")], [6, []]);
    for (const [properties, count] of [
      [{ axes: false }, 0],
      [{ axes: true }, 6],
      [{ src: "held/knot.stl" }, 0],
      [{ src: "quad.stl" }, 6],
      [{ axes: null }, 0],
    ]) {
      await set(page, properties);
      if (count) await ready(page);
      await page.evaluate(() => someFrames());
      assert.equal(await ends.count(), count);
    }
  },
);

elementTest(
  "orbit tumbles, and up is what the camera comes back to",
  '<ray-pick src="cube.obj" orbit="free" up="0 0 1"></ray-pick>',
  async (page) => {
    await ready(page);
    await tumble(page);
    assert.notDeepEqual(await up(page), [0, 0, 1]);
    await page.keyboard.press("Home");
    assert.deepEqual(await up(page), [0, 0, 1]);
    await tumble(page);
    await set(page, { orbit: null });
    await tumble(page);
    assert.deepEqual(await up(page), [0, 0, 1]);
  },
);

elementTest(
  "each file has its own up, whatever was shown before",
  '<ray-pick orbit="free"></ray-pick>',
  async (page) => {
    for (const [src, expected] of [
      ["cube.3mf", [0, 0, 1]],
      ["cube.obj", [0, 1, 0]],
      ["ground.las", [0, 0, 1]],
      ["quad.stl", [0, 1, 0]],
    ]) {
      await set(page, { src });
      await ready(page);
      assert.deepEqual(await up(page), expected, src);
      await tumble(page);
    }
  },
);
