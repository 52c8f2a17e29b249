// Moving the camera by mouse, wheel, fingers and keys.

import assert from "node:assert/strict";
import { assertNear, colorsAt, pageTest, read, selected, takePicks } from "../support/browser.mjs";
import { drag, holding, touchscreen } from "../support/browser-input.mjs";

const position = (page) => read(page, () => widget.camera.position);
const distance = (page) => read(page, () => Math.hypot(...subtract(widget.camera.position, widget.camera.target)));
const placeOf = (page, point) => read(page, (point) => Object.values(widget.locate(point)).slice(0, 2), point);
const HOME = [0, 0, 5];
const EIGHTH_TURN_LEFT = [-5 * Math.SQRT1_2, 0, 5 * Math.SQRT1_2];

for (const projection of ["perspective", "orthographic"]) {
  const start = (page) => page.evaluate((projection) => mount({ camera: { ...FRONT, projection } }), projection);

  pageTest(`${projection}: the mouse orbits, pans and zooms toward the pointer`, async (page) => {
    await start(page);
    await drag(page, [
      [100, 100],
      [150, 100],
    ]);
    assertNear(await position(page), EIGHTH_TURN_LEFT);
    assert.deepEqual(await colorsAt(page, [100, 100], [53, 100]), ["green", "clear"]);
    assertNear(await read(page, () => events.camera.at(-1).camera.position), EIGHTH_TURN_LEFT);

    await drag(
      page,
      [
        [100, 100],
        [110, 120],
      ],
      { button: "right" },
    );
    await drag(
      page,
      [
        [110, 120],
        [120, 110],
      ],
      { button: "middle" },
    );
    await holding(page, "Shift", () =>
      drag(page, [
        [120, 110],
        [130, 110],
      ]),
    );
    assertNear(await placeOf(page, [0, 0, 0]), [130, 110]);

    const point = await page.evaluate(() => widget.pick({ clientX: 140, clientY: 90 }).point);
    await page.mouse.move(140, 90);
    await page.mouse.wheel(0, -500);
    await page.waitForFunction(() => Math.hypot(...subtract(widget.camera.position, widget.camera.target)) < 4);
    assertNear(await distance(page), 2.5);
    assertNear(await placeOf(page, point), [140, 90]);
    assert.deepEqual(await takePicks(page), []);
  });

  pageTest(`${projection}: one finger orbits, and two pinch and pan`, { hasTouch: true }, async (page) => {
    await start(page);
    const screen = await touchscreen(page);
    await screen.swipe([
      [
        [80, 100],
        [70, 120],
      ],
      [
        [120, 100],
        [150, 120],
      ],
    ]);
    assertNear(await distance(page), 2.5);
    assertNear(await placeOf(page, [0, 0, 0]), [110, 120], 0.01);
    await page.evaluate(() => Object.assign(widget, { camera: { position: [0, 0, 5], target: [0, 0, 0] } }));
    await screen.swipe([
      [
        [100, 100],
        [150, 100],
      ],
    ]);
    assertNear(await position(page), EIGHTH_TURN_LEFT);
    assert.deepEqual(await takePicks(page), []);
  });
}

pageTest("a drag goes on outside the canvas, and Escape or a cancel undoes it", { hasTouch: true }, async (page) => {
  await page.evaluate(() => mount());
  await drag(
    page,
    [
      [100, 100],
      [250, 100],
    ],
    { release: false },
  );
  assertNear(await position(page), [-5 * Math.SQRT1_2, 0, -5 * Math.SQRT1_2]);
  await page.keyboard.press("Escape");
  await page.mouse.move(120, 100);
  await page.mouse.up();
  assertNear(await position(page), HOME);

  const screen = await touchscreen(page);
  await screen.swipe(
    [
      [
        [100, 100],
        [150, 100],
      ],
    ],
    null,
  );
  assertNear(await position(page), EIGHTH_TURN_LEFT);
  await screen.send("touchCancel");
  assertNear(await position(page), HOME);
  assert.deepEqual(await takePicks(page), []);
});

pageTest("a wheel that counts in lines or pages zooms like one that counts in pixels", async (page) => {
  const distances = await page.evaluate(async () => {
    await mount();
    return [
      [0, 99],
      [1, 3],
      [0, 400],
      [2, 1],
    ].map(([deltaMode, deltaY]) => {
      widget.camera = FRONT;
      canvas.dispatchEvent(new WheelEvent("wheel", { deltaMode, deltaY, clientX: 100, clientY: 100 }));
      return widget.camera.position[2];
    });
  });
  assertNear(distances, [5.99, 5.99, 9, 9]);
});

pageTest("cooperative controls take a sideways swipe and the wheel with Control", { hasTouch: true }, async (page) => {
  await page.evaluate(() => mount({ controls: "cooperative" }));
  await (await touchscreen(page)).swipe([
    [
      [100, 100],
      [200, 100],
    ],
  ]);
  assertNear(await position(page), [-5, 0, 0]);
  await page.mouse.move(100, 100);
  await holding(page, "Control", () => page.mouse.wheel(0, -100));
  await page.waitForFunction(() => widget.camera.position[0] > -4.5);
});

pageTest("without controls nothing moves the camera, and clicks still pick", async (page) => {
  await page.evaluate(() => {
    document.body.style.height = "3000px";
    return mount({ controls: false });
  });
  await drag(page, [
    [100, 100],
    [150, 100],
  ]);
  await page.mouse.click(125, 125);
  await page.keyboard.press("+");
  await page.mouse.wheel(0, 50);
  await page.waitForFunction(() => scrollY === 50);
  assert.deepEqual([await position(page), await takePicks(page)], [HOME, [0]]);
});

pageTest("keyboard only: Tab in, move, pick, hear the result, Tab out", async (page) => {
  await page.evaluate(async () => {
    await mount({ objects: [{ ...quad(), name: "Plate" }] });
    document.body.append(document.createElement("button"));
  });
  const crosshair = () => read(page, () => pixel(109, 100)[1] < 60);
  assert.equal(await crosshair(), false);
  await page.keyboard.press("Tab");
  assert.equal(await crosshair(), true);
  await page.keyboard.press("+");
  assertNear(await distance(page), 5 / 1.2);
  await page.keyboard.press("-");
  await page.keyboard.press("ArrowRight");
  assertNear(await position(page), [5 * Math.sin(Math.PI / 24), 0, 5 * Math.cos(Math.PI / 24)]);
  await page.keyboard.press("Shift+ArrowUp");
  await page.keyboard.press("Enter");
  assert.deepEqual(await read(page, () => events.pick.map(({ source }) => source)), ["keydown"]);
  assert.deepEqual(await selected(page), ["0:1"]);
  assert.equal(await page.getByRole("status").textContent(), "Triangle 1 of Plate. 1 selected.");
  await page.keyboard.press("Home");
  assertNear(await read(page, () => widget.camera.target), [0, 0, 0]);
  await page.keyboard.press("Tab");
  assert.equal(await page.evaluate(() => document.activeElement.tagName), "BUTTON");
  assert.deepEqual([await colorsAt(page, [109, 100]), await page.getByRole("status").count()], [["green"], 0]);
});

pageTest("the first geometry is framed, fit frames a set, and camera fires once a frame", async (page) => {
  await page.evaluate(() => mount({ camera: null, objects: [{ ...quad(), transform: placement([70, 0, 0]) }] }));
  assert.deepEqual(await colorsAt(page, [15, 15], [185, 185], [5, 5]), ["green", "green", "clear"]);
  const [targets, count] = await page.evaluate(async () => {
    const object = scene.add(quad());
    const targets = [widget.camera.target[0]];
    for (const set of [[{ object, triangles: [0] }], undefined]) {
      widget.fit(set);
      targets.push(widget.camera.target[0]);
    }
    await frames();
    return [targets, events.camera.length];
  });
  assertNear(targets, [70, 0, 35], 1e-4);
  assert.equal(count, 1);
  await page.evaluate(() => canvas.style.setProperty("width", "300px"));
  await page.waitForFunction(() => events.camera.length === 2 && widget.view.viewport[2] === 300);
});

pageTest("fit takes a direction, keeps the orbit axis, and refuses a zero one", async (page) => {
  const [side, top, error] = await page.evaluate(async () => {
    await mount({ objects: [cube()] });
    const from = (direction) => {
      widget.fit(undefined, { direction });
      return [unit(widget.camera.position), widget.camera.up];
    };
    return [from([-1e200, 0, 0]), from([0, 2, 0]), errorOf(() => from([0, 0, 0]))];
  });
  assertNear(
    [side, top],
    [
      [
        [-1, 0, 0],
        [0, 1, 0],
      ],
      [
        [0, 1, 0],
        [0, 1, 0],
      ],
    ],
  );
  assert.match(error, /^invalid-argument: direction is zero/);
  assert.deepEqual(await colorsAt(page, [100, 100]), ["green"]);
});
