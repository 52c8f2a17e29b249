// The element on real pages: its first view, its layout, and what visitors see while it loads or fails.

import assert from "node:assert/strict";
import { until } from "../package/support/pages.mjs";
import { countPixels } from "../package/support/pixels.mjs";
import { assertNear } from "../support/assertions.mjs";
import { drag, touchscreen } from "../support/browser-input.mjs";
import { details, elementTest, isDrawn, QUAD, ready } from "../support/element.mjs";
import { subtract, unit } from "../support/meshes.mjs";

const CUBE = '<ray-pick src="cube.obj"></ray-pick>';
const directionOf = (page) =>
  page.evaluate(() => widget.camera).then(({ position, target }) => unit(subtract(position, target)));
const set = (page, properties) => page.evaluate((properties) => void Object.assign(element, properties), properties);
const boxOf = (page, selector) => page.locator(selector).boundingBox();
const warningsOf = (page, type) => {
  const texts = [];
  page.on(
    "console",
    (message) => message.type() === type && message.text().startsWith("raypick") && texts.push(message.text()),
  );
  return texts;
};

elementTest(
  "the first view shows three sides of a solid, a flat model face on, or what `direction` says",
  CUBE,
  async (page) => {
    await ready(page);
    assert.ok((await directionOf(page)).every((part) => part > 0.4));
    await set(page, { up: "0 0 1" });
    assert.deepEqual(
      (await directionOf(page)).map((part) => Math.sign(Math.trunc(part / 0.4))),
      [1, -1, 1],
    );
    await set(page, { direction: "0 0 -3" });
    assertNear(
      [await directionOf(page), await page.evaluate(() => widget.camera.up)],
      [
        [0, 0, -1],
        [0, 0, 1],
      ],
    );
    await set(page, { direction: "0 0 0", src: "quad.stl" });
    await ready(page);
    assertNear(await directionOf(page), [0, 0, 1]);
  },
);

elementTest("it stays framed as its shape changes, until the camera is moved", CUBE, async (page) => {
  await ready(page);
  const fitsAt = (width) =>
    page.evaluate(async (width) => {
      element.style.width = `${width}px`;
      await someFrames();
      const xs = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => widget.locate([1, 2, 4].map((bit) => (bits & bit ? 1 : -1))).x);
      return Math.min(...xs) > 0 && Math.max(...xs) < width;
    }, width);
  assert.deepEqual([await fitsAt(150), await fitsAt(700)], [true, true]);
  await drag(page, [
    [300, 200],
    [320, 200],
  ]);
  assert.equal(await fitsAt(150), false);
});

elementTest("it keeps the focus when src changes", QUAD, async (page) => {
  await ready(page);
  await page.keyboard.press("Tab");
  await set(page, { src: "cube.obj" });
  await ready(page);
  await page.keyboard.press("Enter");
  assert.deepEqual(
    [await page.evaluate(() => document.activeElement === element), (await details(page, "pick")).length],
    [true, 1],
  );
});

elementTest(
  "while it loads it shows its background and takes no input",
  '<ray-pick src="held/knot.stl" background="red" direction="0 0 1"></ray-pick>',
  async (page, server) => {
    await until(async () => (await details(page, "loadprogress")).length > 0);
    assert.ok((await countPixels(page.locator("ray-pick"))).red > 280_000);
    await page.mouse.click(100, 100);
    await drag(page, [
      [100, 100],
      [200, 150],
    ]);
    await page.keyboard.press("Enter");
    await page.keyboard.press("ArrowLeft");
    assert.deepEqual(await page.evaluate(() => ["pick", "select", "hover", "camera"].flatMap(detailsOf)), []);
    server.release();
    await ready(page);
    assertNear(await directionOf(page), [0, 0, 1]);
  },
);

elementTest(
  "`fetch` gets the model, and without a length the bar is indeterminate",
  QUAD,
  async (page) => {
    await until(async () => (await details(page, "loadprogress")).length > 0);
    assert.equal(await page.getByRole("progressbar").evaluate(({ position }) => position), -1);
    await page.evaluate(() => finish());
    assert.deepEqual([await ready(page), await page.evaluate(() => asked)], [[[0, 1]], "/quad.stl"]);
  },
  () => {
    element.fetch = async ({ pathname }) => {
      globalThis.asked = pathname;
      const start = (stream) => {
        stream.enqueue(new TextEncoder().encode("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"));
        globalThis.finish = () => stream.close();
      };
      return new Response(new ReadableStream({ start }));
    };
  },
);

const CHILDREN = `<ray-pick src="quad.stl"><h2>Title</h2><p id="short" data-position="0 0 0">Short</p>
  <span id="long" data-position="0.9 0.5 0">${"A long label. ".repeat(30)}</span></ray-pick>`;

elementTest(
  "labels are centred and wrap, other children block only where they are, and a bad position warns once",
  CHILDREN,
  async (page) => {
    const warnings = warningsOf(page, "warning");
    await ready(page);
    await page.evaluate(() => someFrames());
    const [canvas, short, long, title] = await Promise.all(
      ["canvas", "#short", "#long", "h2"].map((selector) => boxOf(page, selector)),
    );
    assertNear(
      [short.x + short.width / 2, short.y + short.height / 2],
      [canvas.x + canvas.width / 2, canvas.y + canvas.height / 2],
      0.6,
    );
    assert.ok(
      long.x >= canvas.x && long.x + long.width <= canvas.x + canvas.width + 0.5 && long.height > 2 * short.height,
    );
    await page.mouse.click(title.x + 200, title.y + title.height / 2);
    assert.equal((await details(page, "pick")).length, 1);
    await page.evaluate(async () => {
      element.children.short.dataset.position = "0m 2m 0m";
      await someFrames();
      widget.camera = { fov: 40 };
      await someFrames();
    });
    assert.equal(warnings.length, 1);
    assert.match(warnings[0], /"0m 2m 0m"/);
  },
);

elementTest("with flex: 1 in a column it fills its box", `<main><header></header>${QUAD}</main>`, async (page) => {
  await ready(page);
  for (const [style, expected] of [
    ["height:250px", 200],
    ["height:580px", 530],
    ["min-height:900px", 850],
  ]) {
    await page.evaluate((style) => {
      document.querySelector("main").style.cssText = `display:flex;flex-direction:column;${style}`;
      document.querySelector("header").style.cssText = "flex:none;height:50px";
      element.style.flex = "1";
    }, style);
    assert.deepEqual(
      [(await boxOf(page, "ray-pick")).height, (await boxOf(page, "canvas")).height],
      [expected, expected],
      style,
    );
  }
});

elementTest(
  "without WebGL2 a visitor reads a plain sentence, and the advice is in the console",
  "<ray-pick hidden></ray-pick>",
  async (page) => {
    const errors = warningsOf(page, "error");
    await set(page, { hidden: false });
    assert.match(await page.getByRole("alert").textContent(), /^This browser cannot show 3D models\./);
    await until(() => errors.length === 1);
    assert.match(errors[0], /WebGL2/);
  },
  () => {
    HTMLCanvasElement.prototype.getContext = () => null;
  },
);

elementTest(
  "a GPU failure is shown and sent on",
  QUAD,
  async (page) => {
    assert.match(await page.getByRole("alert").textContent(), /graphics could not draw/);
    await ready(page);
    await page.evaluate(() => someFrames());
    assert.ok(await page.getByRole("alert").isVisible());
    assert.deepEqual(await page.evaluate(() => detailsOf("error").map(({ error }) => error.code)), ["gpu-failed"]);
  },
  () => {
    WebGL2RenderingContext.prototype.linkProgram = () => {};
  },
);

elementTest(
  "a finger that drags a tall box selects, and does not scroll the page",
  `<ray-pick src="quad.stl" tool="box"></ray-pick>${"<p>.</p>".repeat(80)}`,
  async (page) => {
    await ready(page);
    await (await touchscreen(page)).swipe([
      [
        [390, 350],
        [420, 60],
      ],
    ]);
    await until(async () => (await details(page, "select")).length === 1);
    assert.deepEqual(await page.evaluate(() => [scrollY, widget.selection[0].triangles]), [0, [0, 1]]);
  },
  undefined,
  { hasTouch: true },
);

const GALLERY = Array.from({ length: 27 }, (_, index) => `<ray-pick src="cube.obj?${index}"></ray-pick>`).join("");

elementTest(
  "in a scrolled gallery, every model in view is drawn",
  GALLERY,
  async (page) => {
    for (const top of [0, 420, 730, 1080, 1450, 900, 380]) {
      const inView = await page.evaluate((top) => {
        scrollTo(0, top);
        const isInView = ({ top, bottom }) => bottom > 0 && top < innerHeight;
        return [...document.body.children].flatMap((child, index) =>
          isInView(child.getBoundingClientRect()) ? [index] : [],
        );
      }, top);
      assert.ok(inView.length >= 12);
      await until(() =>
        page.evaluate((indices) => indices.every((index) => hasPicture(document.body.children[index])), inView),
      );
    }
    assert.ok(await isDrawn(page.locator("ray-pick").nth(7)));
  },
  () => {
    document.body.style.cssText = "display:grid;grid-template-columns:repeat(3,1fr);margin:0";
    for (const child of document.body.children) child.style.height = "250px";
    globalThis.hasPicture = ({ shadowRoot }) => {
      const [canvas, copy] = [shadowRoot.querySelector("canvas"), new OffscreenCanvas(1, 1).getContext("2d")];
      copy.drawImage(canvas, canvas.width / 2, canvas.height / 2, 1, 1, 0, 0, 1, 1);
      return copy.getImageData(0, 0, 1, 1).data[3] === 255;
    };
  },
  { viewport: { width: 1280, height: 800 } },
);
