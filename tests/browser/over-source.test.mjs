// `Widget.over` with an `eventSource` that is larger than the canvas, and holds other things.

import assert from "node:assert/strict";
import { pageTest, read, selected } from "../support/browser.mjs";
import { drag, penStroke, touchscreen } from "../support/browser-input.mjs";

const TOUCH = { viewport: { width: 400, height: 320 }, hasTouch: true };
/** It starts on the caption, and leaves the source. */
const LOOP = [
  [60, 160],
  [45, 45],
  [380, 45],
  [145, 155],
];
const ALL = ["0:0", "0:1", "1:0", "1:1"];
const CONTENT = `<style>.over { position: absolute; margin: 0; box-sizing: border-box; width: 40px; height: 20px }</style>
<p class="over" style="left:0;top:140px;width:300px;height:60px;color:white">A caption with a number of words in it</p>
<button class="over" style="left:55px;top:55px"><b>Go</b></button><input class="over" style="left:55px;top:80px">
<div class="over" tabindex="-1" style="left:55px;top:105px"></div>
<div class="over" id="list" style="left:160px;top:60px;height:70px;overflow:auto"><div style="height:500px"></div></div>`;

/** The canvas is at the top left of a source of 300 by 900. `atSource` lists what its own listeners hear. */
const start = (page, options) =>
  page.evaluate(
    async ([content, options]) => {
      const source = document.body.appendChild(document.createElement("div"));
      source.style.cssText = "position:relative;width:300px;height:900px";
      source.innerHTML = content;
      const atSource = [];
      const hear = ({ type, target }) => atSource.push(`${type} ${target.localName}`);
      source.addEventListener("pointerdown", hear);
      await overRaw({ parent: source, style: "pointer-events:none", eventSource: source, ...options });
      source.addEventListener("click", hear);
      Object.assign(window, { source, atSource });
    },
    [CONTENT, options],
  );
const takeObjects = (page) => read(page, () => events.pick.splice(0).map(({ hit }) => hit?.object ?? null));
const takeHeard = (page) => read(page, () => atSource.splice(0));

for (const tool of ["triangle", "lasso"]) {
  pageTest(`${tool}: it picks in the canvas's box, and the page's own things keep their input`, TOUCH, async (page) => {
    await start(page, { tool });
    for (const point of [
      [125, 75],
      [80, 145],
      [20, 20],
      [250, 75],
      [100, 250],
    ])
      await page.mouse.click(...point);
    assert.deepEqual(await takeObjects(page), [1, 0, null]);
    assert.deepEqual((await takeHeard(page)).slice(0, 4), ["pointerdown div", "click div", "pointerdown p", "click p"]);

    for (const y of [115, 65, 90]) await page.mouse.click(75, y);
    await page.keyboard.type("ab\n");
    await drag(page, [
      [92, 90],
      [56, 90],
    ]);
    const typed = await read(page, () => ["value", "selectionStart"].map((name) => document.activeElement[name]));
    assert.deepEqual([typed, await takeObjects(page)], [["ab", 0], []]);
    assert.ok((await takeHeard(page)).includes("click b"));

    const { swipe } = await touchscreen(page);
    await swipe([
      [
        [170, 125],
        [170, 65],
      ],
    ]);
    await page.waitForFunction(() => list.scrollTop > 0);
    await swipe([
      [
        [250, 250],
        [250, 100],
      ],
    ]);
    await page.waitForFunction(() => scrollY > 0);
    assert.deepEqual(await takeObjects(page), []);
  });
}

pageTest(
  "a lasso by mouse, finger or pen is kept from the source, selects no text and scrolls nothing",
  TOUCH,
  async (page) => {
    await start(page, { tool: "lasso" });
    const { send } = await touchscreen(page);
    const byFinger = async () => {
      for (const [at, point] of LOOP.entries()) await send(at ? "touchMove" : "touchStart", [point]);
      await send("touchEnd");
    };
    for (const stroke of [() => drag(page, LOOP), byFinger, () => penStroke(page, LOOP)]) {
      await page.evaluate(() => void Object.assign(widget, { selection: [] }));
      await stroke();
      const state = await read(page, () => [String(getSelection()), scrollY, atSource]);
      assert.deepEqual([await selected(page), state], [ALL, ["", 0, []]]);
    }
    await page.locator("button").press("Enter");
    await page.touchscreen.tap(75, 65);
    await page.waitForFunction(() => atSource.length === 3);
    assert.deepEqual(await takeHeard(page), ["click button", "pointerdown b", "click b"]);

    await drag(page, LOOP.slice(0, 2), { release: false });
    await page.keyboard.press("Escape");
    await page.mouse.up();
    assert.equal(await read(page, () => events.select.length), 3);
    await page.evaluate(() => widget.dispose());
    assert.deepEqual(...(await page.evaluate(() => [document.body.outerHTML, pageBefore])));
    await drag(page, [
      [5, 150],
      [200, 150],
    ]);
    assert.match(await read(page, () => String(getSelection())), /caption/);
  },
);

pageTest("the hover ends on a control and outside the box, and not between other elements", TOUCH, async (page) => {
  await start(page, { tool: "brush" });
  const hovered = [];
  for (const point of [
    [125, 130],
    [125, 145],
    [75, 65],
    [125, 75],
    [250, 75],
    [125, 75],
    [350, 75],
  ]) {
    await page.mouse.move(...point);
    hovered.push(await read(page, () => events.hover.splice(0).map(({ hit }) => hit?.object ?? null)));
  }
  assert.deepEqual(hovered, [[0], [], [null], [1], [null], [1], [null]]);
  assert.ok(await read(page, () => !picture(overlay()).some(Boolean)));
});

pageTest("the keyboard reaches the canvas, and what is clipped or hidden of it takes no click", TOUCH, async (page) => {
  await start(page);
  await page.locator("#list").focus();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  assert.deepEqual(await takeObjects(page), [0]);
  await page.evaluate(() => {
    const frame = source.appendChild(document.createElement("div"));
    frame.style.cssText = "height:100px;overflow:hidden";
    frame.append(canvas);
  });
  for (const y of [75, 130]) await page.mouse.click(125, y);
  await page.evaluate(() => canvas.style.setProperty("visibility", "hidden"));
  await page.mouse.click(125, 75);
  assert.deepEqual(await takeObjects(page), [1]);
});

pageTest("a source beside the canvas serves too, with orbit controls on it", TOUCH, async (page) => {
  await page.evaluate(async () => {
    await overThree();
    const { view } = widget;
    widget.dispose();
    const eventSource = document.body.appendChild(document.createElement("div"));
    eventSource.style.cssText = "position:absolute;inset:0 100px 0 0";
    controls.connect(eventSource);
    widget = Widget.over(canvas, { scene, view, eventSource, tool: "lasso" });
  });
  await drag(page, LOOP);
  assert.deepEqual([await selected(page), await read(page, () => Math.abs(camera.position.x) < 1e-9)], [ALL, true]);
  await page.mouse.click(125, 75);
  assert.equal((await selected(page)).length, 1);
  await (await touchscreen(page)).swipe([
    [
      [80, 100],
      [60, 100],
    ],
    [
      [120, 100],
      [140, 100],
    ],
  ]);
  assert.ok(await read(page, () => Math.abs(controls.getDistance() - 2.5) < 0.01));
});

pageTest("an eventSource that is no element of the page is refused", TOUCH, async (page) => {
  await start(page);
  const errors = await page.evaluate(() => {
    const [{ view }, foreign] = [widget, document.implementation.createHTMLDocument().body];
    widget.dispose();
    const values = [null, "#root", { current: source }, window, document, foreign];
    return values.map((eventSource) => errorOf(() => Widget.over(canvas, { scene, view, eventSource })));
  });
  for (const error of errors) assert.match(error, /^invalid-argument: eventSource must be an element/);
  assert.deepEqual(...(await page.evaluate(() => [document.body.outerHTML, pageBefore])));
});
