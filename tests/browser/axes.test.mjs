// The small axes in a corner.

import assert from "node:assert/strict";
import { assertNear, pageTest, read, selected, settled, takePicks } from "../support/browser.mjs";
import { drag, penStroke } from "../support/browser-input.mjs";

const end = (page, name) => page.getByRole("button", { name: `View from ${name.replace("-", "\u2212")}` });
const direction = (page) => read(page, () => unit(subtract(widget.camera.position, widget.camera.target)));

async function middleOf(page, name) {
  await settled(page);
  const { x, y, width, height } = await end(page, name).boundingBox();
  return [x + width / 2, y + height / 2];
}

/** The step on screen from an axis's negative end to its positive one, as a share of the longest. */
async function runOf(page, letter, arm = 30) {
  const [to, from] = [await middleOf(page, `+${letter}`), await middleOf(page, `-${letter}`)];
  return to.map((value, axis) => (value - from[axis]) / arm / 2);
}

pageTest("the axes follow the camera, and come and go with their option", async (page) => {
  await page.evaluate(() => mount({ orbit: "free" }));
  assert.equal(await page.getByRole("button").count(), 0);
  await page.evaluate(() => widget.configure({ axes: true }));
  await drag(page, [
    [120, 80],
    [160, 110],
  ]);
  for (const [axis, letter] of [..."XYZ"].entries()) {
    const [right, up] = await read(page, (axis) => [...widget.view.view].slice(axis * 4), axis);
    assertNear(await runOf(page, letter), [right, -up], 0.01);
  }
  const elements = (change) => page.evaluate(change).then(() => read(page, () => document.body.children.length));
  assert.equal(await elements(() => widget.configure({ tool: "box" })), 2);
  assert.equal(await elements(() => widget.configure({ axes: false })), 1);
  assert.equal(await elements(() => widget.configure({ axes: true })), 2);
  assert.equal(await elements(() => widget.dispose()), 1);
});

pageTest("a click, a tap or a pen looks along an axis, and picks nothing", { hasTouch: true }, async (page) => {
  await page.evaluate(() =>
    mount({ axes: true, objects: [{ ...cube(), transform: placement([0, 0, 0], [3, 3, 3]) }] }),
  );
  const { width, height } = await end(page, "+X").boundingBox();
  assert.ok(Math.min(width, height) >= 44);
  const ways = [(at) => page.mouse.click(...at), (at) => page.touchscreen.tap(...at), (at) => penStroke(page, [at])];
  for (const [index, tool] of ["triangle", "brush", "distance", "box", "lasso", "object"].entries()) {
    await page.evaluate((tool) => widget.configure({ tool }), tool);
    for (const [name, expected] of [
      ["+X", [1, 0, 0]],
      ["+X", [-1, 0, 0]],
      ["+Y", [0, 1, 0]],
      ["-Z", [0, 0, -1]],
    ]) {
      await ways[index % 3](await middleOf(page, name));
      assertNear(await direction(page), expected);
    }
  }
  assert.deepEqual([await takePicks(page), await selected(page)], [[], []]);
});

pageTest("the keyboard reaches the axes, which right a tumbled camera and keep to the limits", async (page) => {
  await page.evaluate(() => mount({ axes: true, orbit: "free" }));
  for (const key of ["Tab", "ArrowUp", "ArrowLeft", "Tab", "Enter"]) await page.keyboard.press(key);
  assertNear([await direction(page), await read(page, () => widget.camera.up)].flat(), [1, 0, 0, 0, 1, 0]);
  await page.evaluate(() => widget.configure({ limits: { polar: [30, 90] } }));
  for (const key of ["Tab", "Tab", "Space"]) await page.keyboard.press(key);
  assertNear(await direction(page), [0, Math.sqrt(0.75), 0.5]);
  await page.keyboard.press("Space");
  assertNear(await direction(page), [0, 0, 1]);
  assert.deepEqual(await takePicks(page), []);
});

pageTest("the wheel zooms over the axes, and a click on them leaves the keys with the canvas", async (page) => {
  await page.evaluate(() => mount({ axes: true }));
  await page.keyboard.press("Tab");
  await page.mouse.click(...(await middleOf(page, "+X")));
  await page.mouse.move(...(await middleOf(page, "+Y")));
  await page.mouse.wheel(0, 500);
  await page.keyboard.press("-");
  assertNear(await read(page, () => subtract(widget.camera.position, widget.camera.target)), [12, 0, 0]);
});

pageTest("without controls, and over a host, the axes only show", async (page) => {
  await page.evaluate(() => mount({ axes: true, controls: false }));
  await page.mouse.click(...(await middleOf(page, "+X")));
  assertNear(await direction(page), [0, 0, 1]);
  assert.equal(await end(page, "+X").isDisabled(), true);

  await page.evaluate(() => {
    widget.dispose();
    canvas.remove();
    return overThree({ axes: true, orbit: "free", limits: { distance: [1, 2] } });
  });
  assertNear(await runOf(page, "X"), [1, 0], 0.01);
  const at = await middleOf(page, "+X");
  await drag(page, [at, [at[0] + 50, at[1]]]);
  assertNear(await runOf(page, "Z"), [1, 0], 0.01);
  assert.equal(await page.evaluate(() => overlay().nextSibling.shadowRoot.mode), "open");
});

pageTest("the axes stay in the canvas's corner, and are clipped and hidden with it", async (page) => {
  await page.evaluate(() => {
    document.body.innerHTML = `<style>button, div div, b { color: red !important; margin: 9px !important }</style>
      <section style="display:flex;overflow:auto;height:300px"><p style="margin:0"></p></section>`;
    const style = "width:200px;height:200px;padding:7px;border:3px solid;flex:none";
    return mount({ axes: true, style, parent: document.querySelector("section") });
  });
  assertNear(await middleOf(page, "+Z"), [59, 161], 0.1);
  await page.evaluate(() => document.querySelector("p").style.setProperty("width", "80px"));
  await settled(page);
  assertNear(await middleOf(page, "+Z"), [139, 161], 0.1);
  await page.evaluate(() => document.querySelector("section").style.setProperty("height", "100px"));
  await settled(page);
  await page.mouse.click(...(await middleOf(page, "+X")));
  assertNear(await direction(page), [0, 0, 1]);
  await page.evaluate(() => document.querySelector("section").scrollTo(0, 110));
  await page.mouse.click(...(await middleOf(page, "+X")));
  assertNear(await direction(page), [1, 0, 0]);
  for (const hiding of ["visibility:hidden", "display:none"]) {
    await page.evaluate((hiding) => canvas.setAttribute("style", `width:200px;height:200px;${hiding}`), hiding);
    await end(page, "+X").waitFor({ state: "hidden" });
  }
});
