// `Widget.over` by real input, and what is left of that input for the host.

import assert from "node:assert/strict";
import { assertNear, pageTest, read, selected, settled } from "../support/browser.mjs";
import { drag, penStroke, touchscreen } from "../support/browser-input.mjs";
import { screenOf } from "../support/screen.mjs";

const SMALL = { viewport: { width: 260, height: 240 } };
const TOUCH = { ...SMALL, hasTouch: true };
/** Round the small square, and so over both triangles of both. */
const LOOP = [
  [105, 55],
  [145, 55],
  [145, 95],
  [105, 95],
];
const ALL = ["0:0", "0:1", "1:0", "1:1"];

const takeHeard = (page) => read(page, () => heard.splice(0));
const takeObjects = (page) => read(page, () => events.pick.splice(0).map(({ hit }) => hit?.object ?? null));
const isTurned = (page) => read(page, () => Math.hypot(camera.position.x, camera.position.y) > 1e-9);
const use = (page, tool) => page.evaluate((tool) => widget.configure({ tool }), tool);

for (const host of ["overThree", "overRaw"]) {
  pageTest(`${host}: every tool works by mouse, and paints over the host's picture`, SMALL, async (page) => {
    await page.evaluate((host) => window[host]({ tool: "object", hoverColor: "yellow" }), host);
    const colors = async () => (await screenOf(page)).at([65, 135], [125, 75], [20, 20]);
    assert.deepEqual(await colors(), ["green", "blue", "black"]);
    await page.mouse.move(80, 110);
    assert.deepEqual(await colors(), ["yellow", "blue", "black"]);
    await page.mouse.click(80, 110);
    assert.deepEqual(await colors(), ["red", "blue", "black"]);
    await page.evaluate(() => widget.highlight("near", [{ object: 1 }], "magenta"));
    assert.deepEqual(await colors(), ["red", "magenta", "black"]);

    for (const [tool, count] of Object.entries({ triangle: 1, face: 2, surface: 2 })) {
      await use(page, tool);
      await page.mouse.click(80, 110);
      assert.equal((await selected(page)).length, count, tool);
    }
    for (const [tool, path] of Object.entries({ box: [LOOP[0], LOOP[2]], lasso: LOOP, brush: [LOOP[0], LOOP[2]] })) {
      await page.evaluate(() => Object.assign(widget, { selection: [] }) && widget.highlight("near", null));
      await use(page, tool);
      await drag(page, path, { release: false });
      assert.ok(await read(page, () => picture(overlay()).some(Boolean)), `${tool} shows its outline`);
      await page.mouse.up();
      assert.deepEqual(await selected(page), ALL, tool);
    }
    await use(page, "distance");
    for (const x of [54, 146]) await page.mouse.click(x, 146);
    assertNear(await read(page, () => events.distance[0].distance), 2);
    assert.equal(await page.locator("canvas[aria-hidden] + span").textContent(), "2");

    await page.evaluate(() => widget.dispose());
    assert.deepEqual(await colors(), ["green", "blue", "black"]);
    assert.deepEqual(...(await page.evaluate(() => [document.body.outerHTML, pageBefore])));
  });

  pageTest(`${host}: a tool's drag is kept from the host, and all else reaches it`, TOUCH, async (page) => {
    await page.evaluate((host) => window[host]({ tool: "lasso" }), host);
    await page.evaluate(() => document.body.style.setProperty("height", "2000px"));
    await page.mouse.move(...LOOP[0]);
    assert.deepEqual(await takeHeard(page), ["pointermove", "mousemove"]);
    await page.mouse.down();
    for (const point of LOOP) await page.mouse.move(...point);
    await page.mouse.wheel(0, 100);
    await page.mouse.up();
    assert.deepEqual([await takeHeard(page), await selected(page)], [[], ALL]);

    await page.mouse.down();
    await page.mouse.up();
    assert.deepEqual(await takeHeard(page), ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]);
    assert.deepEqual(await takeObjects(page), [0]);

    await page.mouse.down();
    await page.mouse.move(60, 140);
    await page.keyboard.press("Escape");
    await page.mouse.move(60, 60);
    await page.mouse.up();
    assert.deepEqual([await takeHeard(page), (await selected(page)).length], [["keydown"], 1]);

    await use(page, "box");
    await page.touchscreen.tap(125, 75);
    await page.waitForFunction(() => heard.includes("click"));
    assert.deepEqual((await takeHeard(page)).slice(0, 4), ["pointerdown", "touchstart", "pointerup", "touchend"]);
    assert.deepEqual(await takeObjects(page), [1]);
    const { swipe } = await touchscreen(page);
    await swipe([
      [
        [145, 145],
        [105, 55],
      ],
    ]);
    assert.deepEqual([await takeHeard(page), await selected(page), await read(page, () => scrollY)], [[], ALL, 0]);

    await page.evaluate(() => document.body.removeAttribute("style") ?? widget.dispose());
    assert.equal(await page.evaluate(() => canvas.style.touchAction), host === "overThree" ? "none" : "");
  });

  pageTest(`${host}: the keyboard picks at the centre, and a live region says what`, SMALL, async (page) => {
    await page.evaluate((host) => window[host](), host);
    await page.keyboard.press("Tab");
    assert.ok(await read(page, () => document.activeElement === canvas && pixel(109, 100, overlay())[3] > 200));
    await page.keyboard.press("Enter");
    const [{ hit, source }] = await read(page, () => events.pick);
    assertNear(hit.point, [0, 0, 0]);
    assert.equal(source, "keydown");
    assert.match(await page.getByRole("status").textContent(), /^Triangle \d of object 0\. 1 selected/);
    await page.keyboard.press("ArrowLeft");
    assert.deepEqual([await takeHeard(page), await read(page, () => events.camera)], [["keydown", "keydown"], []]);
    await page.keyboard.press("Tab");
    assert.ok(await page.evaluate(() => document.activeElement !== overlay()));
  });
}

pageTest("OrbitControls turn and zoom, but not during a lasso", TOUCH, async (page) => {
  await page.evaluate(() => overThree({ tool: "lasso" }));
  const { swipe } = await touchscreen(page);
  await drag(page, LOOP);
  await page.mouse.click(80, 110);
  await page.mouse.move(60, 60);
  await swipe([[LOOP[0], LOOP[2]]]);
  await page.touchscreen.tap(80, 110);
  assert.equal(await isTurned(page), false);

  const selects = await read(page, () => events.select.length);
  await swipe([
    [
      [80, 100],
      [60, 100],
    ],
    [
      [120, 100],
      [140, 100],
    ],
  ]);
  assertNear(await read(page, () => controls.getDistance()), 2.5, 0.01);
  await drag(
    page,
    [
      [100, 100],
      [120, 100],
    ],
    { button: "right" },
  );
  assert.ok(await read(page, () => controls.target.x < -0.1));
  assert.equal(await read(page, () => events.select.length), selects);

  await page.evaluate(() => controls.reset());
  await penStroke(page, LOOP);
  assert.deepEqual([await isTurned(page), await selected(page)], [false, ALL]);
  await swipe([[LOOP[0], LOOP[1]]]);
  assert.equal(await isTurned(page), true);

  await page.evaluate(() => controls.reset() ?? events.pick.splice(0));
  await use(page, "triangle");
  await drag(page, [
    [100, 100],
    [115, 110],
  ]);
  await page.mouse.wheel(0, 200);
  await page.waitForFunction(() => controls.getDistance() > 5.1);
  assert.deepEqual([await isTurned(page), await takeObjects(page)], [true, []]);
  await page.evaluate(() => Object.assign(widget, { selection: [{ object: 0 }] }));
  await page.mouse.move(250, 230);
  const screen = await screenOf(page);
  assert.ok(screen.count("red") > 4000 && screen.count("blue") > 200 && screen.count("green") < 100);
  await page.mouse.click(...screen.middleOf("blue"));
  assert.deepEqual(await takeObjects(page), [1]);
});

pageTest("a second finger hands the first to the host where it is by then", TOUCH, async (page) => {
  await page.evaluate(() => overThree({ tool: "lasso" }));
  const { send } = await touchscreen(page);
  await send("touchStart", [[20, 20]]);
  await send("touchMove", [[80, 100]]);
  await settled(page);
  await send("touchStart", [
    [80, 100],
    [120, 100],
  ]);
  await send("touchMove", [
    [80, 100],
    [160, 100],
  ]);
  await send("touchEnd");
  assertNear(await read(page, () => controls.getDistance()), 2.5, 0.01);
  assert.deepEqual(await read(page, () => events.select), []);
});

pageTest("clicks are picks also where controls on the parent capture the pointer", TOUCH, async (page) => {
  await page.evaluate(() => overThree({ controlsOnParent: true }));
  await page.mouse.click(125, 75);
  await page.touchscreen.tap(80, 110);
  assert.deepEqual(await takeObjects(page), [1, 0]);
  await use(page, "lasso");
  await drag(page, LOOP);
  assert.deepEqual([await isTurned(page), await selected(page)], [false, ALL]);
  await use(page, "triangle");
  await drag(page, LOOP);
  assert.deepEqual([await isTurned(page), await takeObjects(page)], [true, []]);
});

pageTest("the paint is drawn in the frame in which the host moves, and nothing is while idle", SMALL, async (page) => {
  const { colors, idle, bare } = await page.evaluate(async () => {
    const draws = spyOnDraws();
    await overRaw();
    const bare = draws.filter(({ count }) => count !== 6).length;
    widget.dispose();
    document.body.replaceChildren();
    await overThree();
    widget.selection = [{ object: 1 }];
    await frames();
    const colors = [];
    for (const move of [() => camera.translateX(1), () => world.children[1].translateX(-0.9)]) {
      requestAnimationFrame(() => render(move()));
      await frames(1);
      colors.push([125, 70, 20].map((x) => colorAt(x, 75, overlay())));
    }
    await frames(4);
    const [request, view] = [requestAnimationFrame, widget.view];
    let idle = 0;
    window.requestAnimationFrame = (callback) => idle++ + request(callback);
    widget.view = view;
    for (let left = 5; left > 0; left--) await new Promise(request);
    return { colors, idle, bare };
  });
  assert.deepEqual(colors, [
    ["clear", "red", "clear"],
    ["clear", "clear", "red"],
  ]);
  assert.deepEqual({ idle, bare }, { idle: 0, bare: 0 });
});

pageTest("a widget that is disposed in a drag, or by a listener, leaves the host working", SMALL, async (page) => {
  await page.evaluate(() => overThree({ tool: "lasso" }));
  await drag(page, LOOP, { release: false });
  await page.evaluate(() => {
    const { view } = widget;
    widget.dispose();
    widget = Widget.over(canvas, { scene, view, tool: "brush" });
    widget.addEventListener("pick", () => widget.dispose());
  });
  await page.mouse.up();
  await page.mouse.click(80, 110);
  await page.mouse.move(60, 60);
  assert.equal(await isTurned(page), false);
  assert.deepEqual(...(await page.evaluate(() => [document.body.outerHTML, pageBefore])));
  await page.evaluate(() => controls.removeEventListener("change", render));
  await drag(page, LOOP);
  assert.equal(await isTurned(page), true);
});

pageTest("bad input is refused and changes nothing", SMALL, async (page) => {
  const { errors, isSame, view } = await page.evaluate(async () => {
    const own = await mount();
    await overRaw({ controls: true, background: "white" });
    const [view, before] = [widget.view, document.body.outerHTML];
    const errors = [
      () => Widget.over(document.body, { scene, view }),
      () => Widget.over(canvas),
      () => Widget.over(canvas, { view }),
      () => Widget.over(canvas, { scene: {}, view }),
      () => Widget.over(canvas, { scene }),
      () => Widget.over(canvas, { scene, view, tool: "hammer" }),
      () => widget.camera,
      () => Object.assign(widget, { camera: FRONT }),
      () => widget.fit(),
      () => Object.assign(widget, { view: null }),
      () => Object.assign(widget, { view: { ...view, viewport: [0, 0, 0, 0] } }),
      () => Object.assign(widget, { view: { ...view, projection: Array(16).fill(0) } }),
      () => Object.assign(own, { view }),
    ].map(errorOf);
    widget.view.projection.fill(0);
    const result = { errors, isSame: before === document.body.outerHTML, view: [widget.view, view] };
    result.errors.push(colorAt(5, 5, overlay()));
    widget.dispose();
    result.errors.push(...[() => widget.view, () => Object.assign(widget, { view }), () => widget.fit()].map(errorOf));
    result.errors.push(errorOf(() => scene.objects()));
    return result;
  });
  const codes = [...Array(13).fill("invalid-argument"), "clear", "disposed", "disposed", "disposed", "no error"];
  assert.deepEqual(
    errors.map((error) => error.split(":")[0]),
    codes,
  );
  assert.ok(isSame);
  assert.deepEqual(...view);
});
