import assert from "node:assert/strict";
import { clickNearMiddle, until } from "../package/support/pages.mjs";
import { countPixels } from "../package/support/pixels.mjs";
import { assertNear } from "../support/assertions.mjs";
import { details, elementTest, isDrawn, QUAD, ready } from "../support/element.mjs";
import { placement } from "../support/meshes.mjs";

elementTest("one tag loads, draws and re-sends the widget's events", QUAD, async (page) => {
  assert.deepEqual(await ready(page), [[0, 2]]);
  const canvas = page.locator("canvas");
  assert.deepEqual(await canvas.boundingBox(), { x: 8, y: 8, width: 784, height: 400 });
  await until(() => isDrawn(canvas));
  await clickNearMiddle(canvas, -20, -20);
  await until(async () => (await details(page, "hover")).length > 0);
  assert.deepEqual(await page.evaluate(() => detailsOf("pick").map(({ hit }) => hit.triangle)), [1]);
  assert.deepEqual((await details(page, "select"))[0].selection, [{ object: 0, triangles: [1] }]);
  assert.equal((await details(page, "load")).length, 1);
  assert.deepEqual((await details(page, "loadprogress")).at(-1), { stage: "build", fraction: 1 });
  assert.ok((await details(page, "camera")).length > 0);
});

elementTest(
  "a progress bar shows while it loads",
  '<ray-pick src="held/knot.stl"></ray-pick>',
  async (page, server) => {
    const bar = page.getByRole("progressbar");
    await until(() => bar.evaluate(({ value }) => value > 0 && value < 1));
    server.release();
    await ready(page);
    assert.equal(await bar.count(), 0);
  },
);

elementTest(
  "properties set before the upgrade take effect",
  '<ray-pick src="knot.stl"></ray-pick>',
  async (page, server) => {
    assert.deepEqual(await ready(page), [[0, 12]]);
    assert.deepEqual(await page.evaluate(() => [element.getAttribute("up"), widget.camera.up]), ["0 0 1", [0, 0, 1]]);
    assert.ok(!server.requests.includes("/knot.stl"));
    await page.evaluate(() => Object.assign(element, { src: "quad.stl" }));
    assert.deepEqual(await ready(page), [[0, 2]]);
  },
  () => void Object.assign(element, { src: "cube.obj", up: "0 0 1" }),
);

elementTest("attributes change the live widget, and bad values count as missing", QUAD, async (page) => {
  await ready(page);
  const canvas = page.locator("canvas");
  const set = (properties) => page.evaluate((properties) => void Object.assign(element, properties), properties);
  const touchAction = () => canvas.evaluate((canvas) => getComputedStyle(canvas).touchAction);
  assert.match(await touchAction(), /pan-y/);
  await set({ tool: "object", controls: "true", up: "1 0 0", background: "red" });
  assert.equal(await touchAction(), "none");
  await until(async () => (await countPixels(canvas)).red > 100_000);
  await clickNearMiddle(canvas, 20, 10);
  assert.deepEqual(await page.evaluate(() => [widget.selection[0].triangles, widget.camera.up]), [
    [0, 1],
    [1, 0, 0],
  ]);

  const warnings = [];
  page.on("console", (message) => /is ignored/.test(message.text()) && warnings.push(message.text()));
  await set({ tool: "hammer", controls: undefined, up: "0 0 0", background: "plaid" });
  await clickNearMiddle(canvas, -40, 10);
  assert.deepEqual(await page.evaluate(() => [widget.selection[0].triangles.length, widget.camera.up]), [1, [0, 1, 0]]);
  assert.match(await touchAction(), /pan-y/);
  await until(() => warnings.length === 3);
});

elementTest("a new src starts a new scene, and the same src does not", QUAD, async (page) => {
  await ready(page);
  const found = await page.evaluate(async () => {
    element.src = "quad.stl";
    const isKept = (await element.ready) === widget;
    element.src = "cube.obj";
    return [isKept, trianglesOf(await element.ready), isDisposed(widget)];
  });
  assert.deepEqual(found, [true, [[0, 12]], true]);
  await until(() => isDrawn(page.locator("canvas")));
});

elementTest(
  "ready follows a src replaced in mid-load",
  '<ray-pick src="held/knot.stl"></ray-pick>',
  async (page, server) => {
    await until(async () => (await details(page, "loadprogress")).length > 0);
    const found = await page.evaluate(async () => {
      const { ready } = element;
      element.src = "missing.stl";
      element.src = "cube.obj";
      return [trianglesOf(await ready), detailsOf("load").length, detailsOf("loaderror").length];
    });
    assert.deepEqual(found, [[[0, 12]], 1, 0]);
    await until(() => server.dropped.length === 1);
  },
);

elementTest("without a src it gives an empty widget", "<ray-pick></ray-pick>", async (page) => {
  assert.deepEqual(await ready(page), []);
  assert.deepEqual(await details(page, "load"), []);
});

elementTest(
  "an error shows as text, and a new src clears it",
  '<ray-pick src="markup.gltf" alt="<b>Pump"></ray-pick>',
  async (page) => {
    assert.match(await page.getByRole("alert").textContent(), /<b>Pump.*<img src=x>/s);
    assert.equal(await page.locator("img, b").count(), 0);
    assert.equal(await page.locator("canvas").evaluate((canvas) => getComputedStyle(canvas).opacity), "0");
    // Until now nothing has listened to the promise, and the page must have seen no unhandled rejection.
    await page.evaluate(() => someFrames());
    const codes = await page.evaluate(async () => [
      detailsOf("loaderror")[0].error.code,
      await element.ready.catch(({ code }) => code),
    ]);
    assert.deepEqual(codes, ["unsupported", "unsupported"]);
    await page.evaluate(() => Object.assign(element, { src: "quad.stl" }));
    assert.deepEqual(await ready(page), [[0, 2]]);
    assert.equal(await page.getByRole("alert").count(), 0);
    await until(() => isDrawn(page.locator("canvas")));
  },
);

elementTest(
  "setting a failed src again retries it",
  '<ray-pick src="missing.stl"></ray-pick>',
  async (page, server) => {
    await page.evaluate(async () => {
      await element.ready.catch(() => element.setAttribute("src", "missing.stl"));
      await element.ready.catch(() => {});
    });
    assert.equal(server.requests.filter((url) => url === "/missing.stl").length, 2);
  },
);

elementTest(
  "the keyboard alone can turn, pick and leave",
  '<ray-pick src="cube.obj" alt="A die"></ray-pick><button>Next</button>',
  async (page) => {
    await ready(page);
    await page.keyboard.press("Tab");
    assert.ok(await page.getByRole("application", { name: "A die" }).evaluate((canvas) => canvas.matches(":focus")));
    const before = await page.evaluate(() => widget.camera.position);
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("Enter");
    assert.notDeepEqual(await page.evaluate(() => widget.camera.position), before);
    assert.match(await page.getByRole("status").textContent(), /^Triangle \d+/);
    await page.keyboard.press("Tab");
    assert.equal(await page.evaluate(() => document.activeElement.localName), "button");
    await page.evaluate(() => Object.assign(element, { alt: "A box" }));
    assert.equal(await page.getByRole("application", { name: "A box" }).count(), 1);
  },
);

const LABELLED = `<ray-pick src="cube.obj"><b id="front" data-position="0.5 0.5 1">Front</b>
  <b id="back" data-position="0 0 -1">Back</b><b id="bad" data-position="1 2">Bad</b><b id="plain">Caption</b></ray-pick>`;

/** The ids of the children that show. Each label among them must be centred on its point. */
const shownLabels = (page) =>
  page.evaluate(async () => {
    await someFrames();
    const origin = element.shadowRoot.querySelector("canvas").getBoundingClientRect();
    const shown = [...element.children].filter((child) => child.checkVisibility({ visibilityProperty: true }));
    return shown.map((label) => {
      if (!label.dataset.position) return label.id;
      const [box, spot] = [label.getBoundingClientRect(), widget.locate(label.dataset.position.split(" ").map(Number))];
      const error = Math.hypot(box.x + box.width / 2 - origin.x - spot.x, box.y + box.height / 2 - origin.y - spot.y);
      return error < 0.5 ? label.id : `${label.id} is ${error} pixels off`;
    });
  });

elementTest("labels follow the camera, the scene, the size and their own attribute", LABELLED, async (page) => {
  await ready(page);
  const steps = [
    [() => Object.assign(widget, { camera: { position: [0, 0, 6] } }), ["front", "plain"]],
    [() => Object.assign(widget, { camera: { position: [2, 1, -6] } }), ["back", "plain"]],
    [
      () => widget.scene.update(0, { transform: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -2, 0, 1] }),
      ["front", "back", "plain"],
    ],
    [
      () => Object.assign(element.style, { width: "300px", padding: "17px", border: "5px solid" }),
      ["front", "back", "plain"],
    ],
    [() => element.children.bad.setAttribute("data-position", "0 1 0"), ["front", "back", "bad", "plain"]],
    [() => element.children.front.setAttribute("data-position", "0 900 0"), ["back", "bad", "plain"]],
    [() => element.children.front.removeAttribute("data-position"), ["front", "back", "bad", "plain"]],
    [() => element.replaceChildren(Object.assign(element.children.back.cloneNode(true), { id: "new" })), ["new"]],
    [() => Object.assign(element, { src: "missing.stl" }), []],
  ];
  for (const [change, expected] of steps) {
    await page.evaluate(change);
    assert.deepEqual(await shownLabels(page), expected, String(change));
  }
});

const ANCHORED = `<ray-pick src="quad.stl" direction="0 0 1"><b id="on" data-surface="0 0 0.25 0.25 0.5">On</b></ray-pick>`;

elementTest("a label with data-surface stays on its point, and goes with its object", ANCHORED, async (page) => {
  const warnings = [];
  page.on("console", (message) => /label is hidden/.test(message.text()) && warnings.push(message.text()));
  await ready(page);
  await page.evaluate(() => {
    element.insertAdjacentHTML("beforeend", '<b data-surface="0 2 1 0 0">Past</b><b data-surface="0 0 1">Short</b>');
  });
  const change = (fields) => page.evaluate((fields) => widget.scene.update(0, fields), fields);
  const assertAt = async (point) => {
    assert.deepEqual(await shownLabels(page), ["on"]);
    const [label, canvas] = await Promise.all(["#on", "canvas"].map((name) => page.locator(name).boundingBox()));
    const { x, y } = await page.evaluate((point) => widget.locate(point), point);
    assertNear([label.x + label.width / 2, label.y + label.height / 2], [canvas.x + x, canvas.y + y], 0.6);
  };
  await assertAt([0.5, 0, 0]);
  await change({ transform: placement([-1, 0.25, 0]) });
  await assertAt([-0.5, 0.25, 0]);
  await change({ positions: [0, 0, 0, 4, 0, 0, 0, 1, 0, ...Array(9).fill(0)] });
  await assertAt([0, 0.75, 0]);
  await change({ visible: false });
  assert.deepEqual(await shownLabels(page), []);
  await change({ visible: true });
  await page.evaluate(() => element.children.on.setAttribute("data-surface", "0 0 0.75 0.25 0"));
  await assertAt([0, 0.25, 0]);
  assert.equal(warnings.length, 2);
  assert.match(
    warnings.join(),
    /"0 2 1 0 0" is on no triangle.*"0 0 1" is not an object, a triangle and three weights/,
  );
  await page.evaluate(() => widget.scene.remove(0));
  assert.deepEqual(await shownLabels(page), []);
});

elementTest("a move keeps the widget, and leaving the page frees it", `${QUAD}<div></div>`, async (page, server) => {
  await ready(page);
  await page.evaluate(async () => {
    element.remove();
    await null;
    document.querySelector("body > div").append(element);
    await someFrames();
  });
  assert.ok(await page.evaluate(async () => (await element.ready) === widget && !isDisposed(widget)));
  await until(() => isDrawn(page.locator("canvas")));
  await clickNearMiddle(page.locator("canvas"), 20, 20);
  assert.equal((await details(page, "pick")).length, 1);

  await page.evaluate(() => element.remove());
  await until(() => page.evaluate(() => isDisposed(widget)));
  await page.evaluate(() => document.body.append(element));
  assert.deepEqual(await ready(page), [[0, 2]]);
  await until(() => isDrawn(page.locator("canvas")));
  assert.equal(server.requests.filter((url) => url === "/quad.stl").length, 2);
});

elementTest(
  "leaving in mid-load drops the download",
  '<ray-pick src="held/knot.stl"></ray-pick>',
  async (page, server) => {
    await until(() => page.workers().length === 1);
    await page.evaluate(() => element.remove());
    await until(() => server.dropped.length === 1 && page.workers().length === 0);
    assert.deepEqual(await details(page, "loaderror"), []);
  },
);

elementTest(
  "it works after a move into another document",
  `${QUAD}<iframe width="500" height="450"></iframe>`,
  async (page) => {
    await ready(page);
    await page.evaluate(() => document.querySelector("iframe").contentDocument.body.append(element));
    assert.deepEqual(await ready(page), [[0, 2]]);
    const canvas = page.frameLocator("iframe").locator("canvas");
    assert.equal((await canvas.boundingBox()).width, 484);
    await until(() => isDrawn(canvas));
    await clickNearMiddle(canvas, -20, -20);
    assert.deepEqual(await page.evaluate(() => widget.selection), [{ object: 0, triangles: [1] }]);
  },
);

const COLUMN = Array.from({ length: 30 }, (_, place) => `<ray-pick src="cube.obj?${place}"></ray-pick>`).join("");

elementTest("30 down a page load only when near, and each draws when scrolled to", COLUMN, async (page, server) => {
  await ready(page);
  await page.evaluate(() => someFrames());
  assert.ok(server.requests.filter((url) => url.startsWith("/cube.obj")).length <= 3);
  for (const place of [...Array(30).keys(), 0, 15]) {
    const element = page.locator("ray-pick").nth(place);
    await element.evaluate(async (element) => {
      element.scrollIntoView();
      await element.ready;
    });
    await until(() => isDrawn(element));
  }
});

elementTest(
  "it loads when it is near the visible part of a container that scrolls",
  '<div id="pane"><div id="spacer"></div><ray-pick src="quad.stl"></ray-pick></div>',
  async (page) => {
    assert.deepEqual(await page.evaluate(() => element.ready.then(trianglesOf)), [[0, 2]]);
    assert.ok(await page.evaluate(() => element.getBoundingClientRect().top > pane.getBoundingClientRect().bottom));
  },
  () => {
    Object.assign(pane.style, { height: "100px", overflow: "auto" });
    spacer.style.height = "300px";
  },
);
