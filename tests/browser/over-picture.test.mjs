// The paint of `Widget.over` lies on the host's own pixels, under any view and any CSS.

import assert from "node:assert/strict";
import { assertNear, pageTest, read, settled } from "../support/browser.mjs";
import { lookAt, orthographic, perspective } from "../support/meshes.mjs";
import { screenOf } from "../support/screen.mjs";

const PAGE = { viewport: { width: 300, height: 280 } };

/** The far square is selected. Its paint must cover the host's green and nothing else, but for pixels on its border. */
async function assertCovers(page, { picks = true } = {}) {
  await page.mouse.move(299, 279);
  const painted = await screenOf(page);
  await page.evaluate(() => Object.assign(widget, { selection: [] }));
  const bare = await screenOf(page);
  const [green, blue] = [bare.count("green"), bare.count("blue")];
  const strays = painted.pixels.filter((name, at) => name === "red" && bare.pixels[at] !== "green").length;
  const counts = JSON.stringify({ green, blue, strays, left: painted.count("green"), red: painted.count("red") });
  assert.ok(green > 500 && blue > 30 && bare.count("red") === 0, counts);
  assert.ok(strays + painted.count("green") < 2.5 * Math.sqrt(green), counts);
  assertNear(painted.middleOf("red"), bare.middleOf("green"), 1);
  if (picks) {
    await page.mouse.click(...bare.middleOf("blue"));
    assertNear(await read(page, () => events.pick.pop()?.hit?.point), [0.45, 0.45, 0.5], 0.06);
  }
  await page.evaluate(() => Object.assign(widget, { selection: [{ object: 0 }] }));
}

const times = (a, b) =>
  a.map((_, at) => [0, 1, 2, 3].reduce((sum, k) => sum + a[k * 4 + (at % 4)] * b[at - (at % 4) + k], 0));
const changed = (matrix, changes) => Object.assign([...matrix], changes);
const [EYE, LENS] = [[...lookAt([1.5, 1, 4.5], [0, 0, 0])], [...perspective(45, 1, 1, 9)]];
const VIEWS = {
  "one matrix for both": { view: undefined, projection: times(LENS, EYE) },
  "a parallel projection": { projection: [...orthographic(2, 2, -500, 500)] },
  "an oblique parallel projection": { projection: changed(orthographic(2, 2, 1, 9), { 8: 0.1, 12: 0.5 }) },
  "an off-centre projection": { projection: changed(LENS, { 8: 0.3, 9: -0.2 }) },
  "a mirrored projection": { projection: changed(LENS, { 5: -LENS[5] }) },
  "a scaled view matrix": { view: EYE.map((value, at) => (at % 4 < 3 ? value * 1.5 : value)) },
  "reversed depth with no far plane": { projection: changed(LENS, { 10: 0, 14: 0.1 }), depth: [1, 0] },
  "a near plane almost at the eye": { projection: [...perspective(45, 1, 1e-6, 1e9)] },
  "near and far planes that cut the model": { projection: [...perspective(45, 1, 4.1, 5)] },
  "a viewport that cuts the model": {
    projection: changed(LENS, { 0: 6, 5: 6, 8: 0.4, 9: 0.4 }),
    viewport: [70, 30, 110, 90],
  },
  "a viewport beyond the canvas": { viewport: [-100, -80, 330, 330] },
};

pageTest("the paint is where the host draws, with any view", PAGE, async (page, context) => {
  await page.evaluate(async () => {
    await overRaw();
    // A wrong winding would hide them.
    for (const object of [0, 1]) scene.update(object, { side: "front" });
    widget.selection = [{ object: 0 }];
  });
  for (const [name, change] of Object.entries(VIEWS)) {
    await context.test(name, async () => {
      await page.evaluate(
        (view) => {
          paintHost(view);
          widget.view = view;
        },
        { view: EYE, projection: LENS, viewport: [0, 0, 200, 200], ...change },
      );
      await assertCovers(page);
    });
  }
});

pageTest("a tiny near plane still tells close surfaces apart from inside the scene", PAGE, async (page) => {
  await page.evaluate(
    async (projection) => {
      await overRaw({ view: { projection } });
      scene.add({ ...quad(), transform: placement([0, 0, 40]) });
      scene.update(1, { transform: placement([0, 0, -0.499]) });
      widget.selection = [{ object: 0 }];
    },
    [...perspective(45, 1, 1e-6, 1e9)],
  );
  assert.deepEqual(await read(page, () => [colorAt(80, 120, overlay()), colorAt(122, 78, overlay())]), [
    "red",
    "clear",
  ]);
});

pageTest("the paint is steady far from the origin", PAGE, async (page) => {
  const colors = await page.evaluate(async () => {
    const [x, y, z] = [4e6, 5e7, -3e6];
    await overRaw({ view: { view: lookAt([x, y, z + 5], [x, y, z]) } });
    for (const object of [0, 1]) scene.update(object, { transform: placement([x, y, z]) });
    widget.selection = [{ object: 0 }];
    await frames();
    return [48, 51, 112, 115].map((across) => colorAt(across, 75, overlay()));
  });
  assert.deepEqual(colors, ["clear", "red", "red", "clear"]);
});

pageTest("clip planes cut the paint, and edges are drawn over the host", PAGE, async (page) => {
  await page.evaluate(async () => {
    await overRaw({ clip: [[1, 0, 0, 0]] });
    widget.selection = [{ object: 0 }];
  });
  const colors = (...points) => read(page, (points) => points.map((at) => colorAt(...at, overlay())), points);
  assert.deepEqual(await colors([97, 140], [103, 140]), ["clear", "red"]);
  for (const edges of [true, false, true]) {
    await page.evaluate((edges) => Object.assign(widget, { selection: [] }).configure({ edges }), edges);
    assert.equal(await read(page, () => picture(overlay()).some(Boolean)), edges);
  }
});

const PLACEMENTS = {
  "borders, padding and a rotation": { own: "transform:rotate(33deg);border:7px solid;padding:3px 9px 15px 1px" },
  "a skewed and mirrored ancestor": { outer: "transform:skewX(20deg) scale(-0.8,1.1)" },
  "CSS zoom": { outer: "zoom:1.3", own: "zoom:0.7;padding:5px 20px 0 0" },
  "a centred flex item, right to left": { outer: "display:flex;justify-content:center;gap:20px;direction:rtl" },
  "a fixed canvas above its siblings": { own: "position:fixed;left:40px;top:9px;z-index:5" },
  "a stretched buffer": { own: "height:130px", buffer: [400, 400] },
  "object-fit": { own: "height:130px;object-fit:contain;object-position:20% 50%" },
  "the page's own rules for canvases": {
    sheet: "canvas{background:#000!important;margin:9px!important;width:90%!important}",
  },
  "a slot under a transform": { within: "slot" },
  "a scaled iframe": { outer: "transform:scale(0.8) rotate(10deg)", within: "iframe" },
  "a modal dialog": { outer: "transform:rotate(90deg)", within: "dialog" },
};

pageTest("the paint is where the host is, under any CSS", PAGE, async (page, context) => {
  for (const [name, setting] of Object.entries(PLACEMENTS)) {
    await context.test(name, async () => {
      await page.evaluate(async ({ own = "", outer = "", sheet = "", within, buffer }) => {
        window.widget?.dispose();
        document.body.innerHTML = `<div style="margin:20px;width:240px;${outer}"></div><style>${sheet}</style>`;
        let parent = document.body.firstChild;
        if (within === "slot")
          parent.attachShadow({ mode: "open" }).innerHTML = `<p style="rotate:60deg"><slot></slot></p>`;
        if (within === "dialog") parent = parent.appendChild(document.createElement("dialog"));
        if (within === "iframe") {
          parent.innerHTML = `<iframe width="230" height="230"></iframe>`;
          parent = parent.firstChild.contentDocument.body;
        }
        parent.showModal?.();
        await overRaw({ parent, buffer, style: `width:200px;height:200px;${own}` });
        widget.selection = [{ object: 0 }];
      }, setting);
      await assertCovers(page);
    });
  }
});

const CHANGES = {
  "its box scrolls, and clips it": () => box.scrollTo(0, 68),
  "its box is positioned and scrolls back": () => box.style.setProperty("position", "relative") ?? box.scrollTo(0, 20),
  "a sibling pushes it along": () => Object.assign(box.firstChild.style, { width: "40px" }),
  "it is restyled": () => Object.assign(canvas.style, { scale: "-1 1" }),
  "a rule resizes it": () =>
    document.head.insertAdjacentHTML("beforeend", "<style>canvas{max-width:150px;height:200px}</style>"),
  "it is given another parent": () => document.body.prepend(canvas),
  "the page scrolls": () => scrollTo(0, 30),
  "its buffer is resized, and no view is set": () => {
    Object.assign(canvas, { width: 300, height: 300 });
    paintHost({ ...widget.view, viewport: [0, 0, 300, 300] });
  },
};

pageTest("it follows the host, and takes no room", PAGE, async (page, context) => {
  const sizes = () =>
    page.evaluate(() => [box, document.documentElement].map((it) => [it.scrollWidth, it.scrollHeight]));
  await page.evaluate(async () => {
    const style = "display:flex;align-items:start;margin:40px 0 300px;height:90px;overflow:auto;border:3px solid";
    document.body.innerHTML = `<div id="box" style="${style}"><p style="height:300px"></p></div>`;
    await overRaw({ parent: box });
    widget.selection = [{ object: 0 }];
  });
  for (const [name, change] of Object.entries(CHANGES)) {
    await context.test(name, async () => {
      await page.evaluate(change);
      await settled(page);
      await assertCovers(page, { picks: change !== Object.values(CHANGES)[0] });
    });
  }
  for (const hide of ["display:none", "visibility:hidden"]) {
    const shown = await page.evaluate(() => canvas.style.cssText);
    await page.evaluate((hide) => Object.assign(canvas.style, { cssText: canvas.style.cssText + hide }), hide);
    await page.mouse.move(299, 279);
    assert.equal((await screenOf(page)).count("red"), 0, hide);
    await page.evaluate((cssText) => Object.assign(canvas.style, { cssText }), shown);
    await assertCovers(page);
  }
  await page.evaluate(() => box.append(Object.assign(canvas, { style: "flex:none;width:900px;height:900px" })));
  await settled(page);
  const covered = await sizes();
  await page.evaluate(() => canvas.remove());
  await page.waitForFunction(() => !document.querySelector("canvas, span"));
  await page.evaluate(() => widget.dispose() ?? box.append(canvas));
  assert.deepEqual(covered, await sizes());
});

pageTest("it shows above a host that fills the screen", PAGE, async (page) => {
  await page.evaluate(async () => {
    await overRaw({ buffer: [280, 280], style: "width:200px" });
    canvas.addEventListener("click", () => canvas.requestFullscreen(), { once: true });
  });
  await page.mouse.click(5, 5);
  await page.waitForFunction(() => document.fullscreenElement);
  await page.evaluate(() => Object.assign(widget, { selection: [{ object: 0 }] }));
  await assertCovers(page);
  await page.evaluate(() => document.exitFullscreen());
  await settled(page);
  await assertCovers(page);
});

pageTest(
  "the paint comes back after a lost context, and is sharp over a coarse host",
  { ...PAGE, deviceScaleFactor: 2 },
  async (page) => {
    const found = await page.evaluate(async () => {
      await overRaw();
      widget.selection = [{ object: 0 }];
      await frames();
      const loser = overlay().getContext("webgl2").getExtension("WEBGL_lose_context");
      loser.loseContext();
      await frames(3);
      loser.restoreContext();
      await until(() => colorAt(160, 240, overlay()) === "red");
      return [canvas.width, overlay().width, widget.view.viewport, widget.locate([0.45, 0.45, 0])];
    });
    assert.deepEqual(found.slice(0, 3), [200, 400, [0, 0, 200, 200]]);
    assertNear([found[3].x, found[3].y, Number(found[3].visible)], [122.5, 77.5, 0], 1e-4);
  },
);
