// What the camera turns about, how it tumbles, its limits, and zooming through things.

import assert from "node:assert/strict";
import { needsData } from "../../scripts/lib/data.mjs";
import { assertNear, pageTest, read, takePicks } from "../support/browser.mjs";
import { drag, penStroke, touchscreen } from "../support/browser-input.mjs";

const camera = (page) => read(page, () => widget.camera);
const placeOf = (page, point) => read(page, (point) => Object.values(widget.locate(point)).slice(0, 2), point);
const pointAt = (page, [clientX, clientY]) => read(page, (at) => widget.pick(at).point, { clientX, clientY });
const away = ({ position, target }) => position.map((value, axis) => value - target[axis]);
const distance = async (page) => Math.hypot(...away(await camera(page)));
const polar = async (page) => (Math.acos(away(await camera(page))[1] / (await distance(page))) * 180) / Math.PI;
const configure = (page, options) => page.evaluate((options) => widget.configure(options), options);
const setCamera = (page, camera) => page.evaluate((camera) => void Object.assign(widget, { camera }), camera);
const [FROM, TO] = [
  [125, 80],
  [160, 115],
];
const fingersAt = (from, to, before, after = before) =>
  [-1, 1].map((side) => [
    [from[0] + side * before, from[1]],
    [to[0] + side * after, to[1]],
  ]);

async function press(page, key, times) {
  for (let left = times; left > 0; left--) await page.keyboard.press(key);
}

async function wheel(page, pixels, times) {
  for (let left = times; left > 0; left--) await page.mouse.wheel(0, pixels);
}

for (const projection of ["perspective", "orthographic"]) {
  for (const orbit of ["turntable", "free"]) {
    pageTest(`${projection}, ${orbit}: what is grabbed keeps its place`, { hasTouch: true }, async (page) => {
      const start = (tool) =>
        page.evaluate(
          async ([projection, options]) => {
            if (!window.widget) await mount({ objects: [cube()] });
            widget.configure(options);
            widget.camera = { ...FRONT, up: [0, 1, 0], projection };
          },
          [projection, { orbit, tool }],
        );
      const screen = await touchscreen(page);
      for (const [tool, move, from, to] of [
        ["triangle", () => drag(page, [FROM, TO]), FROM, FROM],
        ["triangle", () => screen.swipe([[FROM, TO]]), FROM, FROM],
        ["box", () => screen.swipe(fingersAt(FROM, TO, 20, 30)), FROM, FROM],
        ["box", () => drag(page, [FROM, TO], { button: "right" }), FROM, FROM],
        ["triangle", () => drag(page, [FROM, TO], { button: "right" }), FROM, TO],
        ["triangle", () => screen.swipe(fingersAt(FROM, TO, 20, 30)), FROM, TO],
        ["triangle", () => penStroke(page, [FROM, TO]), FROM, FROM],
        ["triangle", () => press(page, "ArrowUp", 5), [100, 100], [100, 100]],
      ]) {
        await start(tool);
        const point = await pointAt(page, from);
        await move();
        assertNear(await placeOf(page, point), to, 0.01);
        const { position, up } = await camera(page);
        assert.ok(Math.hypot(position[0], position[1]) > 0.3, `${move} moves the camera`);
        assert.equal(up[1] < 0.99, orbit === "free" && to !== TO);
      }
      assert.deepEqual(await takePicks(page), []);
    });
  }
}

pageTest("the pivot is on what the picture shows", async (page) => {
  // Each gives the point that is seen at (0.5, 0.4), or near it.
  const scenes = {
    hidden() {
      scene.add({ ...quad(1), visible: false });
      scene.add({ ...quad(-1), pickable: false });
      return [0.5, 0.4, -1];
    },
    clipped() {
      scene.add(cube());
      widget.configure({ clip: [[0, 0, -1, 0.5]] });
      return [0.5, 0.4, -1];
    },
    capped() {
      scene.add(cube());
      widget.configure({ clip: [[0, 0, -1, 0.5]], cap: true });
      return [0.5, 0.4, 0.5];
    },
    points() {
      scene.add({ primitive: "points", positions: [0.9, 0.7, 1, -1, -1, -1, -1, 1, 0] });
      return [0.9, 0.7, 1];
    },
    lines() {
      scene.add({ primitive: "lines", positions: [-1, 0.7, 1, 1, 0.7, 1] });
      return [0.5, 0.7, 1];
    },
  };
  for (const [name, fill] of Object.entries(scenes)) {
    await page.evaluate(() => {
      window.widget?.dispose();
      window.canvas?.remove();
      return mount({ objects: [] });
    });
    const point = await page.evaluate(`({ ${fill} }).${name}()`);
    const before = await placeOf(page, point);
    await drag(page, [FROM, TO]);
    assert.ok((await polar(page)) < 70, name);
    assertNear(await placeOf(page, point), before, 0.1);
  }
});

pageTest("a tumble is undone by Escape, and righted by Home, a direction or the turntable", async (page) => {
  await page.evaluate(() => mount({ objects: [cube()], orbit: "free" }));
  await setCamera(page, { position: [0, -5, 0], up: [0, 0, 1] });
  const start = await camera(page);
  await drag(page, [FROM, TO], { release: false });
  await page.keyboard.press("Escape");
  await page.mouse.up();
  assert.deepEqual(await camera(page), start);

  for (const right of [
    () => page.keyboard.press("Home"),
    () => page.evaluate(() => widget.fit(undefined, { direction: [1, 1, 1] })),
    () => configure(page, { orbit: "turntable" }),
  ]) {
    await drag(page, [FROM, TO]);
    const { up } = await camera(page);
    assert.notDeepEqual(up, start.up);
    await page.evaluate(() => {
      widget.fit();
      widget.camera = { ...widget.camera, fov: 40 };
    });
    assert.deepEqual((await camera(page)).up, up);
    await right();
    assert.deepEqual((await camera(page)).up, start.up);
  }
});

pageTest("limits bound the user and not the code", { hasTouch: true }, async (page) => {
  const limits = { distance: [4, 8], polar: [30, 100] };
  await page.evaluate((limits) => mount({ limits, camera: { ...FRONT, projection: "perspective" } }), limits);
  const screen = await touchscreen(page);
  await page.mouse.move(100, 100);
  await wheel(page, -500, 3);
  assertNear(await distance(page), 4);
  await screen.swipe(fingersAt([100, 100], [100, 100], 80, 10));
  assertNear(await distance(page), 8);
  await page.locator("canvas").focus();
  await press(page, "+", 6);
  assertNear(await distance(page), 4);
  await drag(page, [FROM, [125, 300]]);
  assertNear(await polar(page), 30);
  await press(page, "ArrowDown", 12);
  assertNear(await polar(page), 100);

  await setCamera(page, { position: [0, -20, 20], target: [0, 0, 0] });
  await press(page, "-", 1);
  await press(page, "ArrowDown", 1);
  assertNear([await distance(page), await polar(page)], [20 * Math.SQRT2, 135]);
  await press(page, "+", 1);
  await press(page, "ArrowUp", 1);
  assertNear([await distance(page), await polar(page)], [(20 * Math.SQRT2) / 1.2, 127.5]);
  await configure(page, { limits: { ...limits, distance: [9, Infinity] } });
  await page.keyboard.press("Home");
  assertNear([await distance(page), await polar(page)], [9, 100]);
  await configure(page, { limits: {} });
  await press(page, "+", 1);
  assertNear(await distance(page), 7.5);
});

pageTest("bad options are refused by name, and change nothing", async (page) => {
  const refusals = [
    [{ orbit: "trackball" }, /orbit must be one of "turntable", "free"/],
    [{ axes: 1 }, /axes must be true or false/],
    [{ limits: null }, /limits must be an object/],
    [{ limits: [1, 2] }, /limits must be an object with distance or polar/],
    [{ limits: { distanse: [1, 2] } }, /did you mean "distance"/],
    [{ limits: { distance: 3 } }, /limits.distance must be an array of 2/],
    [{ limits: { distance: [-1, 2] } }, /limits.distance\[0\] must be a number from 0 up/],
    [{ limits: { distance: [1, NaN] } }, /limits.distance\[1\] must be/],
    [{ limits: { distance: [Infinity, Infinity] } }, /limits.distance\[0\] must be a finite/],
    [{ limits: { distance: [0, 0] } }, /above 0/],
    [{ limits: { distance: [3, 2] } }, /3 is more than 2/],
    [{ limits: { polar: [0, 360] } }, /limits.polar must be in degrees from 0 to 180/],
  ];
  await page.evaluate(() => mount({ limits: { polar: [0, Infinity] } }));
  for (const [options, message] of refusals) {
    const error = await page.evaluate((bad) => errorOf(() => widget.configure({ axes: true, ...bad })), options);
    assert.match(error, /^invalid-argument: /);
    assert.match(error, message);
  }
  assert.equal(await read(page, () => document.body.children.length), 1);
});

pageTest("the wheel, a pinch and + go through two walls and on, and back", { hasTouch: true }, async (page) => {
  await page.evaluate(() => mount({ objects: [quad(1), quad(-1)] }));
  await page.mouse.click(100, 100);
  const screen = await touchscreen(page);
  for (const [zoom, most] of [
    [(sign) => wheel(page, -500 * sign, 4), 10],
    [(sign) => press(page, sign > 0 ? "+" : "-", 15), 10],
    [(sign) => screen.swipe(fingersAt([100, 100], [100, 100], 50 - 40 * sign, 50 + 40 * sign)), 12],
  ]) {
    await setCamera(page, { position: [0, 0, 5], target: [0, 0, 0], projection: "perspective" });
    for (let count = 0; (await camera(page)).position[2] > -1.2; count++) {
      assert.ok(count < most, `${zoom} sticks on the way in`);
      await zoom(1);
    }
    for (let count = 0; (await camera(page)).position[2] < 5; count++) {
      assert.ok(count < most / 2, `${zoom} sticks on the way out`);
      await zoom(-1);
    }
  }
});

pageTest("zooming goes through an apartment and back along any line", needsData, async (page) => {
  const lines = await page.evaluate(async () => {
    await mount({ objects: [], style: "width:60px;height:60px" });
    await scene.load("/models/bench/dream-apartment.glb");
    const [centre, size, radius, random] = [[6.6, 1.3, -5.8], [12.4, 2.8, 11.3], 8.5, seeded(1)];
    return Array.from({ length: 16 }, (_, line) => {
      const ahead = unit([random() - 0.5, (random() - 0.5) / 2, random() - 0.5]);
      const target = centre.map((middle, axis) => middle + (random() - 0.5) * 0.6 * size[axis]);
      const position = target.map((value, axis) => value - ahead[axis] * 2 * radius);
      widget.camera = { position, target, projection: "perspective" };
      const crossings = widget.pickAll({ clientX: 30, clientY: 30 }).length;
      const notchesTo = (end) => {
        let notches = 0;
        for (; dot(subtract(widget.camera.position, centre), ahead) / end < 1 && notches < 500; notches++) {
          const turn = new WheelEvent("wheel", { deltaY: -100 * Math.sign(end), clientX: 30, clientY: 30 });
          canvas.dispatchEvent(line % 2 ? turn : new KeyboardEvent("keydown", { key: end > 0 ? "+" : "-" }));
        }
        return notches;
      };
      return { crossings, inward: notchesTo(radius), outward: notchesTo(-2 * radius) };
    });
  });
  for (const line of lines)
    assert.ok(line.inward < 100 + 15 * line.crossings && line.outward < 50, JSON.stringify(line));
});
