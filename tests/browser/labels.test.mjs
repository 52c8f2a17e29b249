// Labels in the picture, and the tools that assign them. RAYPICK_PICTURES keeps some pictures.

import assert from "node:assert/strict";
import { join } from "node:path";
import { assertNear, colorsAt, pageTest, read } from "../support/browser.mjs";
import { drag, holding } from "../support/browser-input.mjs";

const folder = process.env.RAYPICK_PICTURES;
const keep = (page, name) => folder && page.screenshot({ path: join(folder, `${name}.png`) });

/** Small meshes are pooled, large ones have buffers of their own, and many of one shape are instances. */
const SCENES = {
  "small meshes": () => {
    scene.add(knot(500));
    scene.add({ ...unwelded(knot(400)), transform: placement([0.5, 0.3, 1]) });
  },
  "a large mesh": () => {
    scene.add(sheet(200, 100, (x, y) => [(x - 100) * 0.3, (y - 50) * 0.3, Math.sin(x) * 0.1]));
    scene.add(knot(500));
  },
  instances: () => {
    const first = scene.add({ ...cube(), normals: cube().positions });
    for (let at = 0; at < 40; at++)
      scene.instance(first, { transform: placement([(at % 7) - 3.1, at / 7 - 3, -at / 9], [0.4, -0.4, 1]) });
  },
};

for (const [name, fill] of Object.entries(SCENES)) {
  pageTest(`each pixel has the colour of the label that is picked there, with some hidden: ${name}`, async (page) => {
    await page.evaluate(async () => {
      Object.assign(window, await import("/tests/support/browser-ids.mjs"));
      await mount({ objects: [], style: "width:241px;height:180px", camera: { position: [1, 2, 8] } });
    });
    await page.evaluate(fill);
    const results = await page.evaluate(async () => {
      const [{ labels }, results] = [scene, []];
      const colors = { 0: "green", 1: "red", 2: "blue", 3: "yellow", 40000: "magenta" };
      const numbers = Object.keys(colors).map(Number);
      const compare = async () => {
        await idle();
        results.push(comparePicksWithColors(widget, (hit) => colors[labels.at(hit)]));
      };
      await idle();
      for (const label of numbers) labels.define(label, { color: colors[label] });
      for (const { id, triangles } of scene.objects().filter(({ id }) => id % 5 < 4)) {
        labels.setArray(
          id,
          Array.from({ length: triangles }, (_, at) => numbers[(at + id) % 5]),
        );
      }
      await compare();
      labels.define(2, { visible: false });
      await compare();
      labels.assign(labels.get(1), 3);
      labels.define(0, { visible: false });
      await compare();
      labels.undo();
      labels.define(0, { visible: true });
      scene.remove(1);
      await compare();
      await loseAndRestoreContext();
      await compare();
      return results;
    });
    for (const { painted, wrong } of results)
      assert.deepEqual([wrong, painted > 200], [0, true], JSON.stringify(results));
  });
}

pageTest("hidden labels show no paint and no edges", async (page) => {
  await page.evaluate(async () => {
    await mount({ edges: true });
    widget.selection = [{ object: 0 }];
    scene.labels.assign([{ object: 0 }], 1);
    scene.labels.define(1, { visible: false });
  });
  for (const edges of [true, "creases", "faces"]) {
    await page.evaluate((edges) => idle(widget.configure({ edges })), edges);
    assert.equal(await read(page, () => picture().some(Boolean)), false);
  }
});

pageTest("a step, an undo and a new style upload only what they change", async (page) => {
  const bytes = await page.evaluate(async () => {
    const taken = spyOnUploads();
    await mount({
      objects: [sheet(400, 250, (x, y) => [x / 100 - 2, y / 100 - 1, 0])],
      style: "width:60px;height:60px",
    });
    const { labels } = scene;
    labels.setArray(
      0,
      Uint16Array.from({ length: 200_000 }, (_, at) => 1 + Math.floor(at / 4000)),
    );
    await idle();
    const bytes = [];
    for (const change of [
      () => labels.assign([{ object: 0, triangles: [5, 6, 900, 199_999] }], 7),
      () => labels.undo(),
      () => labels.define(9, { color: "red" }),
      () => labels.define(9, { visible: false }),
    ]) {
      taken();
      change();
      await idle();
      bytes.push(taken());
    }
    return bytes;
  });
  assert.deepEqual(bytes, [384, 384, 16, 16]);
});

pageTest("with a label, each gesture is one step that spares locks and leaves the selection alone", async (page) => {
  await page.evaluate(async () => {
    await mount({
      objects: [sheet(20, 20, (x, y) => [x / 5 - 2, y / 5 - 2, 0])],
      tool: "brush",
      label: 1,
      brushRadius: 5,
    });
    scene.labels.define(1, { color: "blue" });
    scene.labels.define(2, { color: "yellow", locked: true });
    scene.labels.assign(scene.select({ box: [91, 0, 109, 200] }, widget.view), 2);
    widget.selection = [{ object: 0, triangles: [0] }];
    window.changes = 0;
    scene.labels.addEventListener("change", () => changes++);
  });
  const row = () => colorsAt(page, [50, 105], [100, 105], [140, 105]);
  await drag(
    page,
    [
      [30, 105],
      [90, 105],
      [170, 105],
    ],
    { release: false },
  );
  assert.deepEqual([await row(), await read(page, () => changes)], [["blue", "yellow", "blue"], 0]);
  await page.mouse.up();
  assert.deepEqual([await row(), await read(page, () => changes)], [["blue", "yellow", "blue"], 1]);
  await holding(page, "Alt", () =>
    drag(page, [
      [80, 105],
      [170, 105],
    ]),
  );
  assert.deepEqual(await row(), ["blue", "yellow", "green"]);
  await drag(
    page,
    [
      [120, 105],
      [170, 105],
    ],
    { release: false },
  );
  await page.keyboard.press("Escape");
  await page.mouse.up();
  assert.deepEqual(await row(), ["blue", "yellow", "green"]);
  assert.deepEqual(await read(page, () => [changes, events.select, widget.selection]), [
    2,
    [],
    [{ object: 0, triangles: [0] }],
  ]);
  await page.evaluate(() => scene.labels.undo());
  assert.deepEqual(await row(), ["blue", "yellow", "blue"]);
});

/** Three domes on a plate, at x = 40, 100 and 160 on the canvas. */
function mountDomes(options) {
  const height = (x, y) =>
    Math.max(...[-1.2, 0, 1.2].map((centre) => Math.sqrt(Math.max(0, 0.2 - (x - centre) ** 2 - y ** 2))));
  return mount({
    objects: [sheet(100, 60, (x, y) => [x / 25 - 2, y / 25 - 1.2, height(x / 25 - 2, y / 25 - 1.2)])],
    ...options,
  }).then(() => {});
}

const clickAndWait = async (page, ...point) => {
  await page.mouse.click(...point);
  await page.evaluate(() => idle());
};

pageTest("the segment tool selects what `segment` gives for its seeds", async (page) => {
  await page.evaluate(mountDomes, { tool: "segment" });
  const check = async (include, exclude) => {
    const [shown, wanted] = await page.evaluate(
      async (lists) => {
        const [include, exclude] = lists.map((list) => list.map((clientX) => widget.pick({ clientX, clientY: 101 })));
        return [widget.selection, await scene.segment(include, { exclude })];
      },
      [include, exclude],
    );
    assert.deepEqual(shown, wanted);
  };
  await clickAndWait(page, 41, 101);
  await check([41], []);
  assert.deepEqual(await colorsAt(page, [41, 88], [101, 88], [41, 60]), ["red", "green", "green"]);
  await holding(page, "Shift", () => clickAndWait(page, 101, 101));
  await check([41, 101], []);
  await holding(page, "Alt", () => clickAndWait(page, 71, 101));
  await check([41, 101], [71]);
  await keep(page, "segment");
  // A newer click replaces one that has no answer yet.
  await page.evaluate(() => {
    for (const [type, clientX] of [101, 161].flatMap((x) => [
      ["pointerdown", x],
      ["pointerup", x],
    ])) {
      canvas.dispatchEvent(
        new PointerEvent(type, {
          clientX,
          clientY: 101,
          pointerType: "mouse",
          isPrimary: true,
          button: 0,
          buttons: type === "pointerdown" ? 1 : 0,
        }),
      );
    }
    return idle();
  });
  await check([161], []);
  assert.equal(await read(page, () => events.select.length), 4);
});

pageTest("a click whose code cannot be fetched ends with an error, and the next one tries again", async (page) => {
  await page.route("**/scans.wasm", (route) => route.abort());
  await page.evaluate(mountDomes, { tool: "segment" });
  await page.evaluate(() =>
    widget.addEventListener("error", ({ detail }) => Object.assign(window, { code: detail.error.code })),
  );
  await clickAndWait(page, 41, 101);
  assert.deepEqual(await read(page, () => [window.code, widget.selection]), ["fetch-failed", []]);
  await page.unroute("**/scans.wasm");
  await clickAndWait(page, 41, 101);
  assert.equal(await read(page, () => widget.selection.length), 1);
});

pageTest("a corrected part gives back the labels that it had covered", async (page) => {
  await page.evaluate(mountDomes, { tool: "segment", label: 1 });
  await page.evaluate(() => scene.labels.assign([{ object: 0 }], 9));
  const labels = () =>
    read(page, () => [41, 101, 161].map((clientX) => scene.labels.at(widget.pick({ clientX, clientY: 101 }))));
  await clickAndWait(page, 41, 101);
  await holding(page, "Shift", () => clickAndWait(page, 101, 101));
  assert.deepEqual(await labels(), [1, 1, 9]);
  await holding(page, "Alt", () => clickAndWait(page, 41, 101));
  assert.deepEqual(await labels(), [9, 1, 9]);
  await page.evaluate(() => scene.labels.undo());
  assert.deepEqual(await labels(), [1, 1, 9]);
  // The undo has ended that part, so Alt takes the label off another.
  await holding(page, "Alt", () => clickAndWait(page, 161, 101));
  assert.deepEqual(await labels(), [1, 1, 0]);
});

pageTest("a change of mode corrects a part as the keys do, but one mode throughout adds new parts", async (page) => {
  await page.evaluate(mountDomes, { tool: "segment" });
  const parts = () => read(page, () => events.select.splice(0).map(({ gesture }) => gesture[0].triangles.length));
  async function clickIn(mode, x) {
    await page.evaluate((mode) => widget.configure({ mode }), mode);
    await clickAndWait(page, x, 101);
  }
  await clickIn("replace", 41);
  await holding(page, "Shift", () => clickAndWait(page, 101, 101));
  await holding(page, "Alt", () => clickAndWait(page, 41, 101));
  const byKeys = await parts();
  for (const [mode, x] of Object.entries({ replace: 41, add: 101, remove: 41 })) await clickIn(mode, x);
  assert.deepEqual(await parts(), byKeys);
  await page.keyboard.press("Escape");
  for (const x of [41, 161]) await clickIn("add", x);
  assert.ok((await parts()).every((count) => count < byKeys[1]));
});

pageTest("over another renderer, labels are painted where its surfaces are in front", async (page) => {
  await page.evaluate(async () => {
    await overRaw({ label: 1 });
    scene.labels.define(1, { color: "yellow" });
  });
  const shown = () =>
    read(page, () =>
      [
        [110, 60],
        [122, 78],
        [10, 10],
      ].map(([x, y]) => colorAt(x, y, overlay())),
    );
  await page.mouse.click(110, 60);
  await page.evaluate(() => idle(widget.configure({ tool: "none" }), scene.labels.assign([{ object: 0 }], 1)));
  assert.deepEqual(await shown(), ["yellow", "clear", "clear"]);
  assert.equal(await read(page, () => scene.labels.undo() && scene.labels.counts()[0].triangles), 1);
  await page.evaluate(() => {
    scene.labels.redo();
    scene.labels.define(0, { visible: false });
  });
  assert.deepEqual(await shown(), ["yellow", "yellow", "clear"]);
});

pageTest("the distance tool measures over the surface, and without snapping", async (page) => {
  await page.evaluate(async () => {
    const roof = sheet(2, 1, (x, y) => [(x - 1) * 1.5, y * 2 - 1, x === 1 ? 1.5 : 0]);
    await mount({
      objects: [roof, { ...quad(), transform: placement([0, -1.6, 0], [1, 0.2, 1]) }],
      tool: "distance",
      along: "surface",
      snap: 0,
    });
  });
  await clickAndWait(page, 28, 100);
  // No surface leads there, so the first end goes on waiting.
  await clickAndWait(page, 100, 180);
  await clickAndWait(page, 150, 100);
  const [none, { from, distance, points }, ...others] = await read(page, () => events.distance);
  assert.deepEqual([none.distance, none.points], [Infinity, []]);
  assertNear(
    [
      from[0],
      distance,
      points
        .map((point) => point[2])
        .sort()
        .at(-1),
      others.length,
    ],
    [-1.44, 2.44 * Math.SQRT2, 1.5, 0],
    1e-5,
  );
  await page.mouse.move(300, 300);
  assert.deepEqual(await colorsAt(page, [50, 100], [130, 100]), ["red", "red"]);
  assert.match(await read(page, () => document.body.textContent), /3\.4507/);
  await keep(page, "path");
});
