// The distance tool's snaps, and its figure.

import assert from "node:assert/strict";
import { assertNear, pageTest, read, settled } from "../support/browser.mjs";

/** Each figure that is shown, with its middle in client coordinates. */
const figures = (page) =>
  read(page, () =>
    [...document.querySelectorAll("canvas + span > span")]
      .filter((label) => label.checkVisibility({ visibilityProperty: true }))
      .map((label) => {
        const { x, y, width, height } = label.getBoundingClientRect();
        return { text: label.textContent, middle: [x + width / 2, y + height / 2] };
      }),
  );

async function assertFigure(page, text, middle) {
  const found = await figures(page);
  assert.deepEqual(
    found.map((figure) => figure.text),
    [text],
  );
  assertNear(found[0].middle, middle, 1.5);
}

pageTest("the figure follows the pointer and the camera, and goes with the ruler", async (page) => {
  await page.evaluate(() => mount({ tool: "distance" }));
  await page.mouse.click(54, 146);
  assert.deepEqual(await figures(page), []);
  await page.mouse.move(146, 54);
  await assertFigure(page, "2.8284", [100, 100]);
  await page.mouse.click(146, 146);
  await page.mouse.move(80, 80);
  await assertFigure(page, "2", [100, 150]);
  await page.evaluate(() => {
    const { position, target } = widget.camera;
    widget.camera = { position: position.with(1, -1), target: target.with(1, -1) };
  });
  await assertFigure(page, "2", [100, 100]);
  await page.evaluate(() => widget.configure({ tool: "triangle" }));
  assert.deepEqual(await figures(page), []);

  await page.evaluate(() => widget.configure({ tool: "distance" }));
  for (const x of [54, 104]) await page.mouse.click(x, 97);
  await assertFigure(page, "1", [75, 100]);
  await page.evaluate(() => widget.dispose());
  assert.equal(await page.locator("span").count(), 0);
});

pageTest("the figure stays on its ruler through transforms, padding and scrolling", async (page) => {
  await page.evaluate(() => mount({ tool: "distance" }));
  for (const x of [54, 146]) await page.mouse.click(x, 146);
  const restyle = async (outer, own) => {
    await page.evaluate(
      ([outer, own]) => {
        const canvas = document.querySelector("canvas");
        const box = document.querySelector("#box") ?? Object.assign(document.createElement("div"), { id: "box" });
        document.body.prepend(box);
        box.append(canvas);
        box.style.cssText = outer;
        // A change to an ancestor alone shows with the next frame.
        widget.configure({});
        canvas.style.cssText += own;
      },
      [outer, own],
    );
    await settled(page);
  };
  await restyle(
    "width:200px;height:200px;transform-origin:0 0;transform:translate(300px,0) rotate(90deg) scale(1.5)",
    "",
  );
  await assertFigure(page, "2", [75, 150]);
  await restyle("display:flex;padding:20px", "box-sizing:content-box;padding:7px;border:3px solid;rotate:180deg");
  await assertFigure(page, "2", [130, 80]);
  await restyle("height:100px;overflow:hidden", "padding:0;border:0;rotate:none");
  assert.deepEqual(await figures(page), []);
  await page.evaluate(() => document.querySelector("#box").scrollBy(0, 90));
  await settled(page);
  await assertFigure(page, "2", [100, 60]);
});

pageTest("the tool snaps to features, and a pick with its own snap distance to vertices", async (page) => {
  await page.evaluate(() => mount({ tool: "distance" }));
  const kinds = await read(page, () =>
    [{}, { snap: 10 }, { snap: 10, snapTo: "features" }, { snapTo: "vertices" }].map(
      (options) => widget.pick({ clientX: 103, clientY: 147 }, options).snap.kind,
    ),
  );
  assert.deepEqual(kinds, ["midpoint", "edge", "midpoint", "edge"]);
});
