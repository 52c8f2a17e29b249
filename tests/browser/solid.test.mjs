// What the widget draws and does with caps and creases.

import assert from "node:assert/strict";
import { assertNear, colorsAt, pageTest, read, selected } from "../support/browser.mjs";

const mountSection = (page, options) =>
  page.evaluate(async (options) => {
    const objects = [cube(), { ...cube(), color: "blue", transform: placement([0.75, 0, 0]) }];
    await mount({ objects, clip: [[0, 0, -1, 0]], cap: true, selectionColor: "red", hoverColor: "#0000", ...options });
  }, options);

pageTest(
  "a click on a cap takes no triangle, but the object tool takes the object and paints its cap",
  async (page) => {
    await mountSection(page);
    await page.mouse.click(170, 90);
    assert.deepEqual(await selected(page), []);
    const { object, cap, point } = await read(page, () => events.pick[0].hit);
    assertNear([object, ...cap.point, ...cap.normal, point[2]], [1, 1.4, 0.2, 0, 0, 0, 1, -1]);
    await page.evaluate(() => widget.configure({ tool: "object" }));
    await page.mouse.click(170, 90);
    assert.equal((await selected(page)).length, 12);
    assert.deepEqual(await colorsAt(page, [60, 120], [120, 120], [170, 120]), ["green", "green", "red"]);
  },
);

pageTest("the box and the ruler stop at a cap", async (page) => {
  await mountSection(page, { tool: "box" });
  const drag = async () => {
    await page.mouse.move(70, 70);
    await page.mouse.down();
    await page.mouse.move(130, 130, { steps: 2 });
    await page.mouse.up();
    return (await selected(page)).length;
  };
  assert.equal(await drag(), 0);
  await page.evaluate(() => widget.configure({ cap: false }));
  assert.ok((await drag()) >= 2);
  await page.evaluate(() => widget.configure({ cap: true, tool: "distance" }));
  await page.mouse.click(70, 100);
  await page.mouse.click(120, 100);
  const { from, to } = await read(page, () => events.distance[0]);
  assertNear([...from, ...to], [-0.6, 0, 0, 0.4, 0, 0]);
});

pageTest("caps follow the objects and the option", async (page) => {
  await mountSection(page);
  const after = async (change) => {
    await page.evaluate(change);
    return (await colorsAt(page, [60, 100], [120, 100], [170, 100])).join();
  };
  assert.equal(await after(() => {}), "green,green,blue");
  assert.equal(await after(() => scene.update(0, { visible: false })), "clear,blue,blue");
  assert.equal(await after(() => scene.update(1, { transform: placement([0, 0, 0]), color: "red" })), "red,red,clear");
  const yellow = () => scene.update(1, { triangleColors: new Uint8Array(36).map((_, at) => (at % 3 < 2 ? 255 : 0)) });
  assert.equal(await after(yellow), "red,red,clear");
  assert.equal(await after(() => widget.configure({ cap: false })), "yellow,yellow,clear");
  assert.match(await page.evaluate(() => errorOf(() => widget.configure({ cap: 1 }))), /^invalid-argument: cap/);
});

pageTest("a thousand caps side by side take a few draw calls", async (page) => {
  const calls = await page.evaluate(async () => {
    await mount({ objects: [{ ...cube(), visible: false }], clip: [[0, 0, -1, 0]] });
    for (let at = 0; at < 1024; at++) {
      scene.instance(0, { transform: placement([(at % 32) / 8 - 2, (at >> 5) / 8 - 2, 0], [0.04, 0.04, 0.04]) });
    }
    await frames();
    const draws = spyOnDraws();
    widget.configure({ cap: true });
    await frames();
    return draws.filter(({ isSquare }) => !isSquare).length;
  });
  assert.ok(calls >= 3 && calls < 10, `${calls} calls`);
});

for (const [name, cells] of [
  ["a pooled mesh", 4],
  ["a mesh with its own buffers", 140],
]) {
  pageTest(`creases of ${name} are its border and its fold, and follow its vertices`, async (page) => {
    const lines = await page.evaluate(async (cells) => {
      const roof = (height) =>
        sheet(cells, cells, (u, v) => {
          const [x, y] = [(u / cells) * 2 - 1, (v / cells) * 2 - 1];
          return [x + 0.01, y, -Math.abs(x) * height];
        });
      await mount({ objects: [{ ...roof(1), color: "white" }] });
      /** The columns at which a row of the picture is darker than it is without lines. */
      const linesWith = async (edges) => {
        const rows = [];
        for (const shown of [false, edges]) {
          widget.configure({ edges: shown });
          await idle();
          rows.push(picture().subarray(90 * 800, 91 * 800));
        }
        return [...Array(200).keys()].filter((x) => rows[0][x * 4] - rows[1][x * 4] > 20);
      };
      const seen = { all: await linesWith(true), folded: await linesWith("creases") };
      scene.update(0, { triangleColors: new Uint8Array(cells * cells * 6).fill(255) });
      seen.split = await linesWith("creases");
      scene.update(0, { positions: roof(0.1).positions });
      await frames();
      seen.foldAfter = pixel(100, 90)[0];
      seen.flat = await linesWith("creases");
      seen.error = errorOf(() => widget.configure({ edges: "all" }));
      return seen;
    }, cells);
    assert.ok(lines.all.length > 6);
    assert.deepEqual(
      [lines.folded, lines.split, lines.flat],
      [
        [50, 100, 150],
        [50, 100, 150],
        [50, 150],
      ],
    );
    assert.ok(lines.foldAfter > 128);
    assert.match(lines.error, /^invalid-argument: edges/);
  });
}
