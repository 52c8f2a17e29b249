// The distance tool's snaps, and its figure.

import assert from "node:assert/strict";
import { assertNear, pageTest, read, settled } from "../support/browser.mjs";
import { turned } from "../support/solids.mjs";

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

const lengths = (page) => read(page, () => events.distance.map(({ distance }) => distance));

pageTest("its points stay on their objects as those move, from the first click on", async (page) => {
  await page.evaluate(() => {
    const objects = [-1, 1].map((x) => ({ ...quad(), transform: placement([x, 0, 0], [0.5, 0.5, 1]) }));
    return mount({ tool: "distance", objects });
  });
  // It snaps to the corner at (-1.5, -0.5) from outside, and that then goes to (-1.5, -1.5).
  await page.mouse.click(22, 128);
  await read(page, () => scene.update(0, { transform: placement([-1, -1, 0], [0.5, 0.5, 1]) }));
  await page.mouse.click(173, 77);
  assertNear(await lengths(page), [Math.hypot(3, 2)]);
  await assertFigure(page, "3.6056", [100, 125]);
  await page.evaluate(() => scene.update(1, { positions: quad().positions.with(7, 3).with(6, -1) }));
  await assertFigure(page, "3.6056", [75, 100]);
  await page.evaluate(() => scene.update(1, { transform: placement([1, 0, 0], [0, 0, 0]) }));
  await assertFigure(page, "2.9155", [87.5, 137.5]);
  await page.evaluate(() => scene.remove(0));
  assert.deepEqual([await figures(page), (await lengths(page)).length], [[], 1]);
});

pageTest("a bore's centre goes along with vertices that turn", async (page) => {
  const positions = turned(
    [
      [0.5, 0],
      [0.5, -1],
      [1.5, -1],
      [1.5, 0],
      [0.5, 0],
    ],
    32,
  ).flat(2);
  await page.evaluate((positions) => mount({ tool: "distance", objects: [{ positions }] }), positions);
  for (const point of [
    [102, 98],
    [150, 100],
  ])
    await page.mouse.click(...point);
  await assertFigure(page, "1", [125, 100]);
  const moved = positions.map((value, at) => [-positions[at + 1] - 1, positions[at - 1], value][at % 3]);
  await page.evaluate((positions) => scene.update(0, { positions }), moved);
  await assertFigure(page, "1", [50, 75]);
});

pageTest("a path goes along with its object, and lapses when the vertices move", async (page) => {
  await page.evaluate(() => mount({ tool: "distance", along: "surface", snap: 0 }));
  await page.mouse.click(60, 125);
  await read(page, () => scene.update(0, { positions: quad(0.5).positions }));
  await page.mouse.click(140, 125);
  await page.waitForFunction(() => events.distance.length > 0);
  // Its figure stands above its middle.
  await assertFigure(page, "1.6", [100, 104]);
  await page.evaluate(() => scene.update(0, { transform: placement([0.2, 0, 0], [2, 2, 2]) }));
  await assertFigure(page, "3.2", [110, 129]);
  await page.evaluate(() => scene.update(0, { positions: quad().positions }));
  assert.deepEqual(await figures(page), []);
});

pageTest("over three.js, it measures a mesh that turns in every frame, where three.js has it", async (page) => {
  await page.evaluate(async () => {
    await overThree({ tool: "distance", snap: 0 });
    const [square] = world.children;
    window.clicked = [];
    widget.addEventListener("pick", ({ detail }) =>
      clicked.push(square.worldToLocal(square.position.clone().fromArray(detail.hit.point))),
    );
    let frame = 0;
    renderer.setAnimationLoop(() => render(square.rotation.set(0, 0, 0.25 * Math.sin(frame++ / 2))));
  });
  await page.mouse.click(58, 115);
  await page.evaluate(() => frames(10));
  await page.mouse.click(138, 125);
  const { lengths, middles } = await read(page, async () => {
    const middles = [];
    for (let left = 5; left > 0; left--) {
      await frames(3);
      const [from, to] = clicked.map((point) => world.children[0].localToWorld(point.clone()).project(camera));
      const { x, y, width, height } = document.querySelector("canvas + span > span").getBoundingClientRect();
      middles.push([
        [x + width / 2, y + height / 2],
        [100 + 50 * (from.x + to.x), 100 - 50 * (from.y + to.y)],
      ]);
    }
    return { lengths: [events.distance[0].distance, clicked[0].distanceTo(clicked[1])], middles };
  });
  assertNear(...lengths);
  for (const pair of middles) assertNear(...pair, 1);
});
