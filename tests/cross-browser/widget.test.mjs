// The packaged widget's picks, picture and contexts in another browser: npm test -- firefox, or -- webkit.

import assert from "node:assert/strict";
import { after, beforeEach, test } from "node:test";
import { serveTests, TEST_PAGE } from "../support/browser-server.mjs";
import { startSession } from "./webdriver.mjs";

const browser = await startSession(JSON.parse(process.env.RAYPICK_WEBDRIVER));
const server = await serveTests();
console.log(browser.name);
after(() => Promise.all([browser.close(), server.close()]));
beforeEach(async () => {
  await browser.goto(server.url + TEST_PAGE);
  await browser.evaluate(async () => {
    await import("/tests/support/browser-page.mjs");
    Object.assign(window, await import("/tests/support/browser-ids.mjs"));
    await init();
  });
});

const moveTo = ([x, y]) => ({ type: "pointerMove", x, y, duration: 0 });
const drag = (first, ...rest) =>
  browser.perform({
    type: "pointer",
    parameters: { pointerType: "mouse" },
    actions: [moveTo(first), { type: "pointerDown", button: 0 }, ...rest.map(moveTo), { type: "pointerUp", button: 0 }],
  });
const click = (x, y) => drag([x, y]);
const press = (value) =>
  browser.perform({ type: "key", actions: ["keyDown", "keyUp"].map((type) => ({ type, value })) });
const [TAB, ENTER] = ["\uE004", "\uE006"];

const waitFor = (condition) => browser.evaluate(`() => until(${condition})`);
const colorsAt = (...points) =>
  browser.evaluate((all) => frames().then(() => all.map(([x, y]) => colorAt(x, y))), points);
const pickedPoint = async () => {
  await waitFor(() => events.pick.length === 1);
  return browser.evaluate(() => events.pick.pop().hit.point.map((value) => Math.round(value * 10) / 10 + 0));
};
const start = (options = {}) => browser.evaluate((options) => mount(options).then(() => {}), options);

test("a click picks its triangle and paints it", async () => {
  await start();
  await click(125, 125);
  assert.deepEqual(await pickedPoint(), [0.5, -0.5, 0]);
  assert.deepEqual(await colorsAt([140, 110], [75, 75], [20, 20]), ["red", "green", "clear"]);
});

test("textures, cut-outs and translucency are drawn, and picked through", async () => {
  await start({ objects: [] });
  const found = await browser.evaluate(async () => {
    const { gltfOf, holed, mapped, quarters, quartersShown, WHITE } = await import("/tests/support/browser-looks.mjs");
    const material = { pbrMetallicRoughness: { baseColorTexture: { index: 0 } }, alphaMode: "MASK" };
    await scene.load(gltfOf([{ ...mapped(quad(0.5), 2), material }], [holed(WHITE)]));
    scene.add({ ...mapped(quad()), texture: quarters(), opacity: 0.8 });
    await frames(4);
    const picked = [75, 100].map((at) => widget.pick({ clientX: at, clientY: at }).object);
    return [quartersShown(), pixel(75, 75)[3], colorAt(100, 100), picked];
  });
  assert.deepEqual(found, ["red green blue yellow", 204, "grey", [1, 0]]);
});

test("borders, padding, transforms and zoom are allowed for", async () => {
  await start({ style: "width:200px;height:200px;border:10px solid;padding:20px;rotate:90deg" });
  await click(105, 155);
  assert.deepEqual(await pickedPoint(), [0.5, -0.5, 0]);
  await browser.evaluate(() => canvas.style.setProperty("zoom", "1.4"));
  await click(147, 217);
  assert.deepEqual(await pickedPoint(), [0.5, -0.5, 0]);
  await browser.evaluate(() => Object.assign(document.body.style, { zoom: "0.5", margin: "40px 0 0 200px" }));
  await click(173, 128);
  assert.deepEqual(await pickedPoint(), [0.5, -0.5, 0]);
});

test("a canvas with no CSS size keeps its size when its buffer grows", async () => {
  const sizes = await browser.evaluate(async () => {
    window.devicePixelRatio = 2;
    await mount({ style: "" });
    await frames(5);
    return [canvas.clientWidth, canvas.clientHeight, canvas.width, canvas.height];
  });
  assert.deepEqual(sizes, [300, 150, 600, 300]);
});

test("a drag orbits without picking or selecting text, and the wheel zooms", async () => {
  await start();
  await browser.evaluate(() => document.body.append("Words after the canvas"));
  await drag([100, 100], [120, 150], [60, 210], [150, 100]);
  await waitFor(() => Math.abs(widget.camera.position[0] + 5 * Math.SQRT1_2) < 0.05);
  assert.deepEqual(await browser.evaluate(() => [events.pick, String(getSelection())]), [[], ""]);
  await browser.perform({ type: "wheel", actions: [{ type: "scroll", x: 100, y: 100, deltaX: 0, deltaY: -120 }] });
  await waitFor(() => Math.hypot(...widget.camera.position) < 4.9);
});

test("a box selects, and a clip plane cuts the paint with the model", async () => {
  await start({ tool: "box", clip: [[-1, 0, 0, 0.5]], edges: true });
  await drag([105, 135], [110, 140], [120, 145]);
  await waitFor(() => events.select.length === 1);
  assert.deepEqual(await colorsAt([115, 120], [135, 120], [75, 75]), ["red", "clear", "green"]);
});

test("the keyboard picks and is answered", async () => {
  await start();
  await press(TAB);
  await press(ENTER);
  assert.deepEqual(await pickedPoint(), [0, 0, 0]);
  assert.match(await browser.evaluate(() => document.querySelector("[role=status]").textContent), /^Triangle 0 /);
});

for (const projection of ["perspective", "orthographic"]) {
  test(`pick equals picture, ${projection}`, async (context) => {
    const { ids, paint } = await browser.evaluate(async (projection) => {
      await mount({ objects: [knot(1500)], camera: { position: [1, 2, 6], projection } });
      scene.instance(0, { transform: placement([1, 0.5, 0], [-1, 1, 1]) });
      widget.fit();
      return { ids: comparePicksWithIds(widget), paint: await comparePicksWithPaint(widget) };
    }, projection);
    context.diagnostic(JSON.stringify({ ids, paint }));
    assert.deepEqual([ids.unexplained, paint.wrong], [0, 0]);
    assert.ok(ids.covered > 4000 && paint.painted > 500);
  });
}

test("a file loads in a worker and is drawn", async () => {
  await start({ objects: [] });
  await browser.evaluate(() => scene.load(new Blob(["v -1 -1 0\nv 1 -1 0\nv 1 1 0\nf 1 2 3\n"])));
  assert.deepEqual(await colorsAt([125, 125], [75, 75]), ["grey", "clear"]);
});

test("picks answer while the context is lost, and the picture returns with it", async () => {
  await start();
  await browser.evaluate(async () => {
    window.loser = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
    await new Promise((lost) => [canvas.addEventListener("webglcontextlost", lost), loser.loseContext()]);
  });
  await click(125, 125);
  assert.deepEqual(await pickedPoint(), [0.5, -0.5, 0]);
  await browser.evaluate(() => loser.restoreContext());
  await waitFor(() => colorAt(140, 110) === "red" && colorAt(75, 75) === "green");
});

test("a canvas takes a new widget at once, and after its context was given up", async () => {
  await start();
  for (const waits of [false, true]) {
    await browser.evaluate(async (waits) => {
      widget.dispose();
      canvas.remove();
      if (waits) await until(() => canvas.getContext("webgl2").isContextLost());
      await mount({ canvas: document.body.appendChild(canvas) });
      await until(() => colorAt(140, 110) === "green");
    }, waits);
    await click(125, 125);
    assert.deepEqual(await pickedPoint(), [0.5, -0.5, 0]);
  }
});

test("a long-lived widget outlasts 40 others", async () => {
  await start();
  await browser.evaluate(async () => {
    for (let left = 40; left > 0; left--) {
      const passing = makeCanvas("width:20px;height:20px");
      new Widget(passing).dispose();
      passing.remove();
      await frames(1);
    }
    scene.update(0, { color: "blue" });
  });
  await waitFor(() => colorAt(75, 75) === "blue");
});

test("each of 30 widgets down a page draws when scrolled into view", async () => {
  const drawn = await browser.evaluate(async () => {
    const canvases = Array.from({ length: 30 }, () => makeCanvas("width:60px;height:60px;margin-bottom:340px"));
    for (const canvas of canvases) new Widget(canvas).scene.add({ ...quad(), color: "#00ff00" });
    const drawn = [];
    for (const canvas of [...canvases, canvases[0]]) {
      canvas.scrollIntoView();
      await until(() => colorAt(30, 30, canvas) !== "clear");
      drawn.push(colorAt(30, 30, canvas));
    }
    return drawn;
  });
  assert.deepEqual(drawn, Array(31).fill("green"));
});
