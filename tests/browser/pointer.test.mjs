// From a position on the page to the triangle that is drawn there.

import assert from "node:assert/strict";
import { assertNear, colorsAt, pageTest, read, settled, takePicks } from "../support/browser.mjs";
import { drag, touchscreen } from "../support/browser-input.mjs";

pageTest("a click reports the hit, turns its triangle red and marks the point", async (page) => {
  await page.evaluate(() => mount());
  await page.mouse.click(125, 125);
  const [{ hit, source }, ...others] = await read(page, () => events.pick);
  assert.deepEqual([hit.object, hit.triangle, source, others], [0, 0, "pointerup", []]);
  assertNear(hit.point, [0.5, -0.5, 0]);
  assertNear(hit.barycentric, [0.25, 0.5, 0.25]);
  assert.deepEqual(await colorsAt(page, [140, 110], [75, 75], [20, 20]), ["red", "green", "clear"]);
  assert.deepEqual(await read(page, () => pixel(125, 125)), [0x7a, 0, 0, 255]);
  await page.mouse.click(20, 20);
  assert.deepEqual(await colorsAt(page, [140, 110], [125, 125]), ["green", "green"]);
});

pageTest("borders and padding are allowed for, and pick nothing", async (page) => {
  const style = "width:400px;height:300px;border:10px solid;padding:20px";
  await page.evaluate(
    (style) => mount({ style, objects: [{ ...quad(), transform: placement([0, 0, 0], [9, 9, 9]) }] }),
    style,
  );
  const windowOf = (clientX, clientY) => page.evaluate((point) => toViewport(canvas, point), { clientX, clientY });
  assertNear(await windowOf(230, 180), [200, 150]);
  assertNear(await windowOf(30, 30), [0, 300]);
  assertNear(await windowOf(30.25, 30.5), [0.25, 299.5]);
  await page.mouse.click(15, 15);
  await page.mouse.click(35, 35);
  assert.deepEqual(
    (await takePicks(page)).filter((triangle) => triangle !== null),
    [1],
  );
  assert.equal(await page.evaluate(() => widget.pick({ clientX: 15, clientY: 15 })), null);
});

/** The middle of the magenta in a screenshot: where the browser really shows it. */
async function findMagenta(page) {
  const png = (await page.screenshot()).toString("base64");
  return page.evaluate(async (png) => {
    const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob());
    const [data, sum] = [picture(image), [0, 0, 0]];
    for (let place = 0; place < data.length / 4; place++) {
      if (nameOf([...data.subarray(place * 4, place * 4 + 4)]) !== "magenta") continue;
      sum[0] += (place % image.width) + 0.5;
      sum[1] += Math.floor(place / image.width) + 0.5;
      sum[2]++;
    }
    return [sum[0] / sum[2], sum[1] / sum[2]];
  }, png);
}

const PLACEMENTS = {
  "a rotated canvas": { own: "transform:rotate(33deg);border:7px solid;padding:3px 9px 15px 1px" },
  "a skewed and mirrored ancestor": { outer: "transform:skewX(20deg) scale(-0.8,1.1)" },
  "separate rotate, scale and translate": {
    own: "rotate:100deg;scale:0.7 1.2;translate:30px 5px",
    outer: "rotate:x 40deg",
  },
  "CSS zoom": { outer: "zoom:1.3", own: "zoom:0.9;padding:5px 20px 0 0" },
  "zoom with a rotation": { outer: "zoom:0.8;transform:rotate(45deg);transform-origin:70% 40%" },
  "a transform on an inline ancestor": { outer: "display:inline;transform:rotate(90deg)" },
  "a shadow root": { outer: "transform:rotate(-70deg)", within: "shadow" },
  "a slot under a transform": { within: "slot" },
  "a scaled iframe": { outer: "transform:scale(0.8) rotate(10deg)", own: "rotate:20deg", within: "iframe" },
  "a modal dialog in a rotated ancestor": { outer: "transform:rotate(90deg)", within: "dialog" },
};

pageTest("a click picks what is drawn there, under any transform", async (page, context) => {
  for (const [name, setting] of Object.entries(PLACEMENTS)) {
    await context.test(name, async () => {
      await page.evaluate(async ({ own = "", outer = "", within }) => {
        window.widget?.dispose();
        document.body.innerHTML = `<div style="margin:50px 90px;width:240px;${outer}"></div>`;
        let parent = document.body.firstChild;
        if (within === "shadow") parent = parent.attachShadow({ mode: "closed" });
        if (within === "slot")
          parent.attachShadow({ mode: "open" }).innerHTML = `<p style="rotate:60deg"><slot></slot></p>`;
        if (within === "dialog") parent = parent.appendChild(document.createElement("dialog"));
        if (within === "iframe") {
          parent.innerHTML = `<iframe width="260" height="260"></iframe>`;
          parent = parent.firstChild.contentDocument.body;
        }
        parent.showModal?.();
        const spot = { ...quad(), color: "magenta", transform: placement([1.2, 0.7, 0], [0.15, 0.15, 1]) };
        await mount({ parent, style: `width:200px;height:200px;${own}`, objects: [spot] });
      }, setting);
      await page.mouse.move(0, 0);
      await page.mouse.click(...(await findMagenta(page)));
      assertNear(await read(page, () => events.pick[0]?.hit?.point), [1.2, 0.7, 0], 0.03);
    });
  }
});

pageTest("picks and hover follow a canvas that scrolls or is moved", async (page) => {
  await page.evaluate(() => {
    document.body.innerHTML = `<div style="height:200px;overflow:auto"><div style="height:600px"></div></div>`;
    return mount({ parent: document.querySelector("div div") });
  });
  await page.mouse.click(110, 75);
  await page.evaluate(() => document.querySelector("div").scrollTo(0, 50));
  await page.waitForFunction(() => events.hover.at(-1).hit?.triangle === 0);
  await page.mouse.click(110, 75);
  await page.evaluate(() => canvas.style.setProperty("margin-left", "45px"));
  await page.mouse.click(110, 75);
  assert.deepEqual(await takePicks(page), [1, 0, 1]);
});

pageTest("the drawing buffer follows the pixel ratio, and a point keeps its triangle", async (page) => {
  await page.evaluate(() => mount());
  const session = await page.context().newCDPSession(page);
  for (const [ratio, width] of [
    [1.25, 501],
    [2, 502],
  ]) {
    await session.send("Emulation.setDeviceMetricsOverride", {
      width,
      height: 400,
      deviceScaleFactor: ratio,
      mobile: false,
    });
    await page.waitForFunction((side) => canvas.width === side && canvas.height === side, 200 * ratio);
    await page.mouse.click(125, 125);
    assertNear(await read(page, () => events.pick.pop().hit.point), [0.5, -0.5, 0]);
    assert.deepEqual(await colorsAt(page, [140 * ratio, 110 * ratio], [75 * ratio, 75 * ratio]), ["red", "green"]);
  }
});

pageTest("a canvas with no CSS size keeps its size at pixel ratio 2", { deviceScaleFactor: 2 }, async (page) => {
  const sizes = (style) =>
    page.evaluate(async (style) => {
      await mount({ style });
      await frames(5);
      return [canvas.clientWidth, canvas.clientHeight, canvas.width, canvas.height];
    }, style);
  assert.deepEqual(await sizes(""), [300, 150, 600, 300]);
  assert.deepEqual(await sizes("width:100px"), [100, 50, 200, 100]);
  assert.deepEqual(await sizes("max-width:200px"), [200, 100, 400, 200]);
});

pageTest("a viewport that is the right half of its canvas", { viewport: { width: 800, height: 600 } }, async (page) => {
  await page.evaluate(() => {
    const canvas = Object.assign(makeCanvas(""), { width: 800, height: 600 });
    const scene = new Scene();
    scene.add({ ...quad(), transform: placement([0, 0, 0], [50, 50, 1]) });
    const view = {
      view: lookAt([0, 0, 5], [0, 0, 0]),
      projection: perspective(45, 2 / 3, 1, 9),
      viewport: [400, 0, 400, 600],
    };
    window.hits = [];
    canvas.onclick = (event) => hits.push(scene.pick(...toViewport(canvas, event), view));
  });
  await page.mouse.click(600, 300);
  await page.mouse.click(200, 300);
  const [centre, outside] = await page.evaluate(() => hits);
  assertNear(centre.point, [0, 0, 0]);
  assert.equal(outside, null);
});

pageTest(
  "a drag that comes back is no pick; a wobbly click and a tap are one each",
  { hasTouch: true },
  async (page) => {
    await page.evaluate(() => mount({ controls: false }));
    await drag(page, [
      [125, 125],
      [165, 125],
      [125, 125],
    ]);
    assert.deepEqual(await takePicks(page), []);
    await drag(page, [
      [125, 125],
      [127, 125],
    ]);
    assert.deepEqual(await takePicks(page), [0]);
    await page.evaluate(() => canvas.addEventListener("click", () => Object.assign(window, { emulated: true })));
    await page.touchscreen.tap(75, 75);
    await page.waitForFunction(() => window.emulated);
    assert.deepEqual(await takePicks(page), [1]);
  },
);

pageTest("hover tints, and follows the camera and the scene under a resting pointer", async (page) => {
  await page.evaluate(() => mount({ hoverColor: "blue" }));
  await page.mouse.move(125, 125);
  assert.deepEqual(await colorsAt(page, [140, 110], [75, 75]), ["blue", "green"]);
  await page.mouse.move(130, 125);
  await settled(page);
  const seen = await page.evaluate(async () => {
    const afterOneFrame = () => frames(1).then(() => events.hover.map(({ hit }) => hit?.triangle ?? null));
    widget.camera = { position: [-1.2, 1, 5], target: [-1.2, 1, 0] };
    const panned = await afterOneFrame();
    scene.update(0, { transform: placement([9, 0, 0]) });
    return [panned, await afterOneFrame()];
  });
  assert.deepEqual(seen, [
    [0, 1],
    [0, 1, null],
  ]);
});

pageTest("hover ends when the pointer leaves, and a finger has none", { hasTouch: true }, async (page) => {
  await page.evaluate(() => mount());
  await page.mouse.move(125, 125);
  await settled(page);
  await page.mouse.move(300, 300);
  await settled(page);
  await page.touchscreen.tap(75, 75);
  assert.deepEqual(await read(page, () => events.hover.map(({ hit }) => hit?.triangle ?? null)), [0, null]);
});

pageTest(
  "a tap finds a sliver within its radius, and a direct hit beats a near one",
  { hasTouch: true },
  async (page) => {
    await page.evaluate(() => mount({ objects: [{ positions: [0, -1, 1, 0.02, -1, 1, 0, 1, 1] }] }));
    await page.touchscreen.tap(94, 100);
    await page.mouse.click(94, 100);
    await page.evaluate(() => widget.configure({ touchRadius: 0 }));
    await page.touchscreen.tap(94, 100);
    assert.deepEqual(await takePicks(page), [0, null, null]);
    await page.evaluate(() => [widget.configure({ touchRadius: 10 }), scene.add(quad())]);
    await page.touchscreen.tap(94, 100);
    assert.equal(await read(page, () => events.pick[0].hit.object), 1);
  },
);

pageTest(
  "cooperative controls leave a vertical swipe and the plain wheel to the page",
  { hasTouch: true },
  async (page) => {
    await page.evaluate(() => {
      document.body.style.height = "3000px";
      return mount({ controls: "cooperative", style: "width:200px;height:200px;position:fixed" });
    });
    await page.mouse.move(100, 100);
    await page.mouse.wheel(0, 100);
    await page.waitForFunction(() => scrollY === 100);
    const screen = await touchscreen(page);
    await screen.swipe([
      [
        [125, 180],
        [125, 40],
      ],
    ]);
    await page.waitForFunction(() => scrollY > 150);
    assert.deepEqual(await read(page, () => [events.pick, events.camera]), [[], []]);
  },
);

pageTest(
  "locate gives CSS pixels, and tells hidden, clipped and outside points",
  { deviceScaleFactor: 2 },
  async (page) => {
    const [place, ...visible] = await page.evaluate(async () => {
      await mount({ style: "width:200px;height:200px;padding:10px" });
      const isVisible = (point = [0.5, -0.4, 0]) => widget.locate(point).visible;
      const found = [widget.locate([0.5, -0.4, 0]), isVisible(), isVisible([3, 0, 0])];
      const cover = scene.add({ ...quad(1), pickable: false });
      found.push(isVisible());
      scene.update(cover, { visible: false });
      found.push(isVisible());
      widget.configure({ clip: [[-1, 0, 0, 0]] });
      return [...found, isVisible()];
    });
    assertNear([place.x, place.y], [125, 120]);
    assert.deepEqual(visible, [true, false, false, true, false]);
  },
);

pageTest("locate sees points that float well in front of the model, or far beyond it", async (page) => {
  await page.evaluate(() => mount().then(() => {}));
  for (const projection of ["perspective", "orthographic"]) {
    const visible = await page.evaluate((projection) => {
      widget.camera = { projection };
      const points = { front: [0, 0, 4], beside: [1.9, 0, -0.3], behind: [0, 0, -40], beyond: [1.9, 0, -2] };
      return Object.keys(points).filter((name) => widget.locate(points[name]).visible);
    }, projection);
    assert.deepEqual(visible, ["front", "beside", "beyond"]);
  }
});

pageTest("Shift-clicks, double clicks and drags select none of the page's text", async (page) => {
  await page.evaluate(async () => {
    document.body.innerHTML = `<p style="margin:0;height:20px">Words before</p><div></div><p>Words after</p>`;
    await mount({ parent: document.querySelector("div") });
  });
  const selectedText = () => page.evaluate(() => getSelection().toString().trim());
  await page.mouse.click(10, 10);
  await page.keyboard.down("Shift");
  await page.mouse.click(125, 125);
  await page.keyboard.up("Shift");
  assert.equal(await selectedText(), "");
  await page.mouse.dblclick(190, 200);
  assert.equal(await selectedText(), "");
  await drag(page, [
    [100, 100],
    [60, 245],
  ]);
  assert.equal(await selectedText(), "");
});

pageTest(
  "a finger that lifts while the canvas is out of the page does not block later taps",
  { hasTouch: true },
  async (page) => {
    await page.evaluate(() => mount());
    const screen = await touchscreen(page);
    await screen.send("touchStart", [[100, 100]]);
    await read(page, () => canvas.remove());
    await screen.send("touchEnd");
    await read(page, () => document.body.append(canvas));
    await page.touchscreen.tap(125, 125);
    assert.deepEqual(await takePicks(page), [0]);
  },
);

pageTest("a drag ends with the last of two buttons, whichever began it", async (page) => {
  await page.evaluate(() => mount());
  await drag(
    page,
    [
      [100, 100],
      [110, 100],
    ],
    { button: "middle", release: false },
  );
  await page.mouse.down();
  await page.mouse.up({ button: "middle" });
  await page.mouse.up();
  await page.mouse.click(135, 125);
  assertNear(await read(page, () => events.pick.flatMap(({ hit }) => hit.point)), [0.5, -0.5, 0]);
});
