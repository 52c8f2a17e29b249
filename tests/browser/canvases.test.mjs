// Awkward canvases, and the errors that a widget gives.

import assert from "node:assert/strict";
import { colorsAt, pageTest, takePicks } from "../support/browser.mjs";

const AWKWARD = {
  hidden: () => mount({ camera: null, style: "display:none" }),
  "of no size": () => mount({ camera: null, style: "width:0;height:0" }),
  "with no pixels": () => mount({ camera: null, canvas: Object.assign(makeCanvas(""), { width: 0, height: 0 }) }),
  detached: () => mount({ camera: null, canvas: document.createElement("canvas") }),
};
for (const [name, start] of Object.entries(AWKWARD)) {
  pageTest(`a canvas that is ${name} picks nothing, and is framed and drawn once shown`, async (page) => {
    await page.evaluate(start);
    assert.equal(await page.evaluate(() => widget.pick({ clientX: 0, clientY: 0 })), null);
    await page.evaluate(() => {
      canvas.style.cssText = "display:block;width:100px;height:200px";
      document.body.append(canvas);
    });
    await page.waitForFunction(() => canvas.width === 100);
    assert.deepEqual(await colorsAt(page, [10, 100], [2, 100], [50, 40]), ["green", "clear", "clear"]);
    await page.mouse.click(70, 120);
    assert.deepEqual(await takePicks(page), [0]);
  });
}

pageTest("a canvas larger than the GPU allows gets a smaller buffer and still picks what it shows", async (page) => {
  const [width, most] = await page.evaluate(async () => {
    await mount({ style: "width:40000px;height:200px;margin-left:-19900px" });
    return [canvas.width, canvas.getContext("webgl2").getParameter(WebGL2RenderingContext.MAX_RENDERBUFFER_SIZE)];
  });
  assert.ok(width <= most);
  await page.mouse.click(125, 125);
  const inBuffer = (x, y) => [((19900 + x) * width) / 40000, (y * width) / 40000];
  assert.deepEqual(await takePicks(page), [0]);
  assert.deepEqual(await colorsAt(page, inBuffer(140, 100), inBuffer(70, 70), inBuffer(30, 100)), [
    "red",
    "green",
    "clear",
  ]);
});

pageTest("the picture returns after the page sets the canvas's width or moves it", async (page) => {
  await page.evaluate(() => mount());
  for (const width of [200, 37]) {
    await page.evaluate((width) => Object.assign(canvas, { width }), width);
    assert.deepEqual(await colorsAt(page, [75, 75], [160, 160]), ["green", "clear"]);
  }
  await page.evaluate(async () => {
    canvas.remove();
    await frames();
    scene.update(0, { color: "blue" });
    document.body.append(canvas);
  });
  assert.deepEqual(await colorsAt(page, [75, 75]), ["blue"]);
});

pageTest("a widget before init says to call it", { init: false }, async (page) => {
  assert.match(await page.evaluate(() => errorOf(() => new Widget(makeCanvas()))), /^not-initialized: .*init\(\)/);
});

pageTest("no WebGL2, or a 2D context, is an error that leaves the canvas alone", async (page) => {
  const [with2d, without, untouched] = await page.evaluate(() => {
    const [taken, plain] = [makeCanvas(), makeCanvas()];
    const before = document.body.innerHTML;
    taken.getContext("2d");
    plain.getContext = () => null;
    return [errorOf(() => new Widget(taken)), errorOf(() => new Widget(plain)), document.body.innerHTML === before];
  });
  assert.match(with2d, /^no-webgl2: .*2D/);
  assert.match(without, /^no-webgl2: .*WebGL2 turned on/);
  assert.ok(untouched);
});

pageTest("every call on a disposed widget says so", async (page) => {
  const errors = await page.evaluate(async () => {
    await mount();
    widget.dispose();
    widget.dispose();
    const gone = new Scene();
    gone.dispose();
    return [
      ...["camera", "view", "selection"].map((name) => () => widget[name]),
      ...["camera", "selection"].map((name) => () => Object.assign(widget, { [name]: [] })),
      ...["configure", "fit", "pick", "highlight", "locate"].map((name) => () => widget[name]()),
      () => scene.objects(),
      () => new Widget(makeCanvas(), { scene: gone }),
    ].map(errorOf);
  });
  for (const error of errors) assert.match(error, /^disposed: /);
});

pageTest("a bad argument is named, and changes nothing", async (page) => {
  const { errors, before, after } = await page.evaluate(async () => {
    await mount();
    widget.selection = [{ object: 0, triangles: [0] }];
    const state = () =>
      frames().then(() =>
        JSON.stringify([widget.camera, widget.selection, pixel(125, 125), pixel(75, 75), pixel(5, 5)]),
      );
    const before = await state();
    const set = (change) => () => Object.assign(widget, change);
    const calls = {
      canvas: () => new Widget(document.body),
      "already has a Widget": () => new Widget(canvas),
      scene: () => new Widget(makeCanvas(), { scene: {} }),
      tool: () => widget.configure({ background: "blue", tool: "wand" }),
      selectionColor: () => widget.configure({ selectionColor: "reddish" }),
      brushRadius: () => widget.configure({ brushRadius: -1 }),
      clip: () => widget.configure({ background: "blue", clip: Array(7).fill([1, 0, 0, 0]) }),
      fov: set({ camera: { position: [1, 1, 1], fov: 180 } }),
      "position and target": set({ camera: { position: [0, 0, 0] } }),
      "no triangle 2": set({ selection: [{ object: 0, triangles: [1, 2] }] }),
      "no object 5": () => widget.highlight("name", [{ object: 5, triangles: [0] }]),
      color: () => widget.highlight("name", [{ object: 0, triangles: [1] }], "nope"),
      clientX: () => widget.pick({ clientX: Number.NaN, clientY: 0 }),
      point: () => widget.locate([0, 0]),
    };
    const errors = Object.entries(calls).map(([words, call]) => [words, errorOf(call)]);
    widget.configure({});
    return { errors, before, after: await state() };
  });
  for (const [words, error] of errors) assert.match(error, new RegExp(`^invalid-argument: .*${words}`));
  assert.equal(after, before);
});
