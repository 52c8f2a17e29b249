// What a page's own code does between, or in the middle of, the widget's gestures.

import assert from "node:assert/strict";
import { assertNear, colorsAt, pageTest, read } from "../support/browser.mjs";
import { drag } from "../support/browser-input.mjs";

const cornersInView = (page) =>
  read(page, () =>
    [-1, 1].every((side) => {
      const { x, y } = widget.locate([side, side, 0]);
      return x > 0 && x < canvas.clientWidth && y > 0 && y < canvas.clientHeight;
    }),
  );

const pressAndMove = (page) =>
  drag(
    page,
    [
      [100, 100],
      [160, 110],
    ],
    { release: false },
  );

pageTest("controls that are turned off at the press leave the camera alone", async (page) => {
  await page.evaluate(async () => {
    await mount();
    canvas.addEventListener("pointerdown", () => widget.configure({ controls: false }));
  });
  await pressAndMove(page);
  assert.deepEqual(await read(page, () => widget.camera.position), [0, 0, 5]);
});

pageTest("Escape undoes a drag, but not what code has set meanwhile", async (page) => {
  await page.evaluate(() => mount().then(() => {}));
  await pressAndMove(page);
  await page.evaluate(() => void Object.assign(widget, { camera: { fov: 20 } }));
  await page.keyboard.press("Escape");
  assert.deepEqual(await read(page, () => [widget.camera.position, widget.camera.fov]), [[0, 0, 5], 20]);
});

pageTest("a new up leaves a placed camera where it is, and turns and frames one that is not", async (page) => {
  const [placed, early, late] = await page.evaluate(async () => {
    const [up, objects] = [[0, 0, 1], [{ ...cube(), transform: placement([0, 0, 0], [1, 1, 9]) }]];
    const withUp = async (options) => Object.assign(await mount(options), { camera: { up } }).camera.position;
    return [await withUp({}), await withUp({ camera: { up }, objects }), await withUp({ camera: null, objects })];
  });
  assert.deepEqual(placed, [0, 0, 5]);
  assertNear(late, early);
  assert.ok(late[1] < -9);
});

pageTest("fit on a hidden canvas frames for the shape that it is shown in", async (page) => {
  await page.evaluate(async () => {
    await mount({ style: "display:none;width:100px;height:380px" });
    widget.fit();
    canvas.style.display = "block";
  });
  assert.ok(await cornersInView(page));
});

pageTest(
  "a width that equals the drawing buffer's is still the page's wish",
  { deviceScaleFactor: 2 },
  async (page) => {
    const sizes = await page.evaluate(async () => {
      await mount({ style: "" });
      const before = canvas.width;
      Object.assign(canvas, { width: 600, height: 200 });
      await frames(4);
      return [before, canvas.clientWidth, canvas.clientHeight, canvas.width];
    });
    assert.deepEqual(sizes, [600, 600, 200, 1200]);
  },
);

pageTest("select leaves out an object that a pick listener has removed", async (page) => {
  await page.evaluate(async () => {
    await mount();
    widget.addEventListener("pick", ({ detail }) => scene.remove(detail.hit.object));
  });
  await page.mouse.click(125, 125);
  assert.deepEqual(await read(page, () => events.select.map(({ selection, gesture }) => [selection, gesture])), [
    [[], []],
  ]);
});

pageTest("a finished measurement outlasts Escape and a new colour, and moves with its object", async (page) => {
  await page.evaluate(() => mount({ tool: "distance", markerColor: "blue" }).then(() => {}));
  await page.mouse.click(70, 80);
  await page.mouse.click(130, 80);
  await page.keyboard.press("Escape");
  await page.evaluate(() => scene.update(0, { color: "lime" }));
  assert.deepEqual(await colorsAt(page, [90, 80]), ["blue"]);
  await page.evaluate(() => scene.update(0, { transform: placement([0, -0.2, 0]) }));
  assert.deepEqual(await colorsAt(page, [90, 80], [90, 90]), ["green", "blue"]);
});
