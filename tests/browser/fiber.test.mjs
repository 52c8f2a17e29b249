// The manual's recipe for React Three Fiber, with the real library.

import assert from "node:assert/strict";
import { pageTest, read, selected } from "../support/browser.mjs";
import { drag } from "../support/browser-input.mjs";
import { bundleWithRecipe } from "../support/browser-recipes.mjs";
import { screenOf } from "../support/screen.mjs";

const SMALL = { viewport: { width: 300, height: 260 } };
const LOOP = [
  [60, 140],
  [60, 55],
  [145, 55],
  [145, 140],
];
const addApp = await bundleWithRecipe("fiber-app.jsx", "React Three Fiber", "tsx");

async function start(page, props) {
  page.on("console", (message) => message.type() === "error" && page.problems.push(message.text()));
  await addApp(page);
  await page.evaluate(async (props) => {
    startFiber(props);
    await until(() => window.tool);
  }, props);
}

const arrive = (page) =>
  page.evaluate(async () => {
    arrive();
    await until(() => colorAt(80, 110) === "green");
  });
const useTool = (page, tool) => page.evaluate((tool) => render({ tool }) ?? until(() => window.tool === tool), tool);
const isTurned = (page) => read(page, () => Math.hypot(camera.position.x, camera.position.y) > 1e-9);

for (const hasSource of [false, true]) {
  const frameloop = hasSource ? "demand" : "always";
  const name = `${hasSource ? "with" : "without"} an eventSource, frameloop "${frameloop}"`;

  pageTest(`${name}: it picks what onClick does, lassoes, and follows the camera`, SMALL, async (page) => {
    await start(page, { hasSource, frameloop });
    // Strict mode runs effects twice for what joins a canvas, and not for what it begins with.
    await page.evaluate(async () => {
      render({ isPicking: false });
      await until(() => !overlay());
      Object.assign(window, { mountings: 0, tool: undefined });
      render();
      await until(() => tool);
    });
    await page.mouse.click(80, 110);
    assert.deepEqual(await read(page, () => [mountings, ours.splice(0)]), [2, [null]]);
    await arrive(page);
    const assertPicksAlike = async (points) => {
      for (const point of points) await page.mouse.click(...point);
      const [ours, theirs] = await read(page, () => [window.ours.splice(0), window.theirs.splice(0)]);
      assert.deepEqual([ours, ours.length], [theirs, points.length]);
    };
    await assertPicksAlike([
      [63, 64],
      [126, 73],
      [119, 81],
      [84, 133],
      [141, 137],
    ]);

    await useTool(page, "lasso");
    await assertPicksAlike([
      [84, 133],
      [126, 73],
    ]);
    await drag(page, LOOP);
    assert.ok((await selected(page)).length > 60);
    assert.deepEqual([await isTurned(page), await read(page, () => theirs)], [false, []]);

    await useTool(page, "object");
    await page.mouse.click(80, 110);
    await drag(page, [
      [100, 130],
      [120, 140],
    ]);
    assert.equal(await isTurned(page), true);
    const screen = await screenOf(page);
    assert.ok(screen.count("red") > 4000 && screen.count("blue") > 400 && screen.count("green") < 100);
    await page.evaluate(() => [ours, theirs].map((list) => list.splice(0)));
    await assertPicksAlike([screen.middleOf("blue").map(Math.round), [97, 124]]);
  });

  pageTest(`${name}: it leaves nothing behind`, SMALL, async (page) => {
    await start(page, { hasSource, frameloop });
    await arrive(page);
    assert.deepEqual(await read(page, () => [document.querySelectorAll("canvas").length, canvas.tabIndex]), [2, 0]);
    await page.mouse.click(80, 110);
    const left = await page.evaluate(async () => {
      render({ isPicking: false });
      await until(() => !overlay());
      return [errorOf(() => widget.view), errorOf(() => linked.scene.objects()), canvas.getAttribute("tabindex")];
    });
    assert.match(left.join("|"), /^disposed:.*\|disposed:.*\|$/);
    await page.evaluate(() => render({ tool: "lasso" }) ?? until(() => tool === "lasso"));
    await drag(page, LOOP, { release: false });
    await page.evaluate(async () => {
      const held = new WeakRef(widget);
      unmount();
      await until(() => errorOf(() => widget.view).startsWith("disposed"));
      window.widget = window.linked = undefined;
      await collectUntil(() => !held.deref());
    });
    await page.mouse.up();
    assert.equal(await page.locator("canvas").count(), 0);
  });
}

pageTest("the paint is on a mesh in the very frame in which a later useFrame moves it", SMALL, async (page) => {
  await start(page, { tool: "object" });
  await arrive(page);
  await page.mouse.click(125, 75);
  await page.waitForFunction(() => colorAt(125, 75, overlay()) === "red");
  const rows = await page.evaluate(async () => {
    const firstOf = (name, canvas) => [...Array(200).keys()].find((x) => colorAt(x, 75, canvas) === name);
    const rows = [];
    window.drift = -0.2;
    for (let left = 4; left > 0; left--)
      rows.push(await frames(1).then(() => [firstOf("blue"), firstOf("red", overlay())]));
    return rows;
  });
  assert.ok(rows[0][0] - rows[3][0] > 20 && rows.every(([mesh, paint]) => Math.abs(mesh - paint) <= 1), String(rows));
});
