// The edge and body tools, `whole` and `contained`, `pickAll`, dimensions, and snaps to centres.

import assert from "node:assert/strict";
import { needsData } from "../../scripts/lib/data.mjs";
import { assertNear, pageTest, read } from "../support/browser.mjs";
import { drag, holding, penStroke } from "../support/browser-input.mjs";
import { box, roundedPlate } from "../support/solids.mjs";

const mountSolid = (page, triangles, options) =>
  page.evaluate(
    ([positions, options]) => mount({ objects: [{ positions }], ...options }).then(() => {}),
    [triangles.flat(2), options],
  );

const figures = (page) =>
  read(page, () => [...document.querySelectorAll("canvas + span > span")].map((label) => label.textContent));

pageTest(
  "the edge tool takes the nearest visible edge, and a double click its tangent chain",
  { hasTouch: true },
  async (page) => {
    await mountSolid(page, roundedPlate(1), { tool: "edge" });
    /** The kind and the height of each selected edge. */
    const taken = () =>
      read(page, () =>
        widget.selection.flatMap(({ triangles, edges }) => [
          ...triangles,
          ...edges.map((id) => scene.edge(0, id)).map(({ kind, points }) => `${kind} ${points[0][2]}`),
        ]),
      );
    await page.mouse.click(100, 58);
    assert.deepEqual(await taken(), ["line 0"]);
    assert.equal(await read(page, () => events.pick[0].hit.snap.edge === widget.selection[0].edges[0]), true);
    await page.mouse.click(100, 62);
    assert.deepEqual(await taken(), []);
    await page.touchscreen.tap(172, 53);
    assert.deepEqual(await taken(), ["circle 0"]);
    await penStroke(page, [[100, 157]]);
    await holding(page, "Shift", () => page.mouse.click(20, 100));
    assert.deepEqual(await taken(), ["line 0", "line 0"]);

    await page.mouse.dblclick(100, 45);
    assert.deepEqual((await taken()).sort(), [...Array(4).fill("circle 0"), ...Array(4).fill("line 0")]);
    assertNear(await read(page, () => scene.measure(widget.selection).length), 6 + Math.PI, 1e-4);
    await page.evaluate(() => widget.configure({ mode: "toggle" }));
    await page.mouse.dblclick(100, 155);
    assert.deepEqual(await taken(), []);

    await page.evaluate(() => Object.assign(widget, { camera: { position: [0, 0.9, 5], target: [0, 0.9, 0] } }));
    await page.keyboard.press("Enter");
    assert.deepEqual(await taken(), ["line 0"]);
    const target = await read(page, () => {
      widget.fit(widget.selection);
      return widget.camera.target;
    });
    assertNear(target, [0, 1, 0]);
  },
);

pageTest("the body tool, `whole`, `contained` and `pickAll` on two solids of one mesh", async (page) => {
  await mountSolid(page, [...box([-1.5, -1, -1], [-0.5, 1, 0]), ...box([0.5, -1, -1], [1.5, 1, 0])], { tool: "body" });
  const taken = () => read(page, () => widget.selection.flatMap(({ triangles }) => [triangles[0], triangles.length]));
  const configure = (options) => page.evaluate((options) => widget.configure(options), options);
  await page.mouse.click(150, 100);
  assert.deepEqual(await taken(), [12, 12]);
  const around = [
    [10, 30],
    [140, 170],
  ];
  for (const [options, expected] of [
    [{ tool: "box", whole: "body" }, [0, 24]],
    [{ contained: true }, [0, 12]],
    [{ whole: null }, [10, 2]],
  ]) {
    await configure(options);
    await drag(page, around);
    assert.deepEqual(await taken(), expected, JSON.stringify(options));
  }
  await configure({ tool: "brush", whole: "body", brushRadius: 40 });
  await drag(page, [
    [50, 40],
    [50, 100],
    [50, 160],
  ]);
  assert.deepEqual(await taken(), [0, 12]);

  const depths = await read(page, () => {
    for (let step = 1; step <= 3; step++) scene.instance(0, { transform: placement([0, 0, -2 * step]) });
    widget.configure({ clip: [[0, 0, -1, -0.5]] });
    const at = { clientX: 140, clientY: 90 };
    return [undefined, { objects: [1] }].map((filter) => widget.pickAll(at, filter).map(({ point }) => point[2]));
  });
  assert.deepEqual(depths, [
    [-1, -2, -3, -4, -5, -6, -7],
    [-2, -3],
  ]);
});

pageTest("dimensions stay, their text is plain, and bad arguments change nothing", async (page) => {
  await page.evaluate(async () => {
    await mount({ tool: "distance", markerColor: "blue" });
    widget.dimension("a", { from: [-1, 1.5, 0], to: [1, 1.5, 0] });
    widget.dimension("b", { from: [-1.5, -1, 0], to: [-1.5, 1, 0], text: "<b>x</b>" });
    widget.dimension("c", { from: [0, 0, 0], to: [4.89e-7, 0, 0] });
  });
  for (const x of [54, 104]) await page.mouse.click(x, 146);
  assert.deepEqual(await figures(page), ["2", "<b>x</b>", "0", "1"]);
  assert.equal(await read(page, () => colorAt(60, 25)), "blue");
  const errors = await read(page, () =>
    [
      () => widget.dimension("a", { from: [0, 0, 0], to: [1, Number.NaN, 0] }),
      () => widget.dimension("a", { from: [0, 0, 0], to: [1, 0, 0], text: 5 }),
      () => widget.dimension("a"),
      () => widget.dimension(1, null),
      () => widget.pickAll({ clientX: 1 }),
      ...[{ format: "mm" }, { whole: "edge" }, { contained: 1 }, { xray: "yes" }].map(
        (bad) => () => widget.configure({ tool: "none", ...bad }),
      ),
    ].map((call) => errorOf(call).split(":")[0]),
  );
  assert.deepEqual(errors, Array(9).fill("invalid-argument"));
  await page.evaluate(() => {
    widget.configure({ format: (length) => `${length.toFixed(1)} mm` });
    widget.dimension("c", null);
  });
  assert.deepEqual(await figures(page), ["2.0 mm", "<b>x</b>", "1.0 mm"]);
  await page.evaluate(() => widget.dimension("ruler", { from: [0, 0, 0], to: [1, 1, 0], text: "mine" }));
  assert.deepEqual(await figures(page), ["2.0 mm", "<b>x</b>", "mine"]);
  for (const x of [54, 146]) await page.mouse.click(x, 146);
  assert.deepEqual(await figures(page), ["2.0 mm", "<b>x</b>", "2.0 mm"]);
  await page.evaluate(() => {
    for (const name of ["ruler", "a"]) widget.dimension(name, null);
    widget.configure({ tool: "face" });
  });
  assert.deepEqual([await figures(page), await read(page, () => colorAt(60, 25))], [["<b>x</b>"], "clear"]);
});

pageTest("the distance tool measures between the centres of two open bores", needsData, async (page) => {
  const places = await page.evaluate(async () => {
    const camera = { position: [25, 8, 40], target: [25, 10, 2] };
    await mount({ style: "width:400px;height:200px", objects: [], tool: "distance", camera });
    await scene.load("/cases/two-holes.stl");
    return [10, 40].map((x) => widget.locate([x, 10, 3]));
  });
  for (const { x, y } of places) await page.mouse.click(x, y + 2);
  const { from, to } = await read(page, () => events.distance[0]);
  assertNear([...from, ...to], [10, 10, 4, 40, 10, 4], 1e-5);
  assert.deepEqual(await figures(page), ["30"]);
});
