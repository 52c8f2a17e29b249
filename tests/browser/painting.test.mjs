// A change of paint uploads in proportion to the change.

import assert from "node:assert/strict";
import { pageTest } from "../support/browser.mjs";

/** A sheet of 1.2M triangles that fills the view, of which `most` is the lower 1M. */
const start = (page, options) =>
  page.evaluate(async (options) => {
    Object.assign(window, await import("/tests/support/browser-crowds.mjs"));
    window.costOf = await mountCounting({
      tool: "brush",
      brushRadius: 2,
      style: "width:100px;height:100px",
      ...options,
    });
    await costOf(() => scene.add({ ...sheet(1000, 600, (x, y) => [x / 250 - 2, y / 150 - 2, 0]), color: "lime" }));
    window.most = Uint32Array.from({ length: 1e6 }, (_, triangle) => triangle);
  }, options);

for (const [name, mode, y, before, after] of [
  ["beside a highlight", "replace", 8, "green", "red"],
  ["that adds to a selection", "add", 8, "green", "red"],
  ["that takes from a selection", "remove", 60, "red", "green"],
]) {
  pageTest(`a brush stroke ${name} of 1M uploads only its own triangles`, async (page, context) => {
    await start(page, { mode });
    const { colors, bytes, changed } = await page.evaluate(
      async ([mode, y]) => {
        const set = [{ object: 0, triangles: most }];
        await costOf(() =>
          mode === "replace" ? widget.highlight("most", set, "red") : Object.assign(widget, { selection: set }),
        );
        const [colors, bytes] = [[colorAt(30, y)], []];
        const send = async (type, clientX, button, buttons) => {
          const pointer = { pointerType: "mouse", pointerId: 1, isPrimary: true, clientX, clientY: y, button, buttons };
          bytes.push((await costOf(() => canvas.dispatchEvent(new PointerEvent(type, pointer)))).bytes);
        };
        await send("pointerdown", 20, 0, 1);
        for (const x of [30, 40, 50]) await send("pointermove", x, -1, 1);
        colors.push(colorAt(30, y));
        await send("pointerup", 50, 0, 0);
        colors.push(colorAt(30, y), colorAt(80, 80), colorAt(80, 8));
        return { colors, bytes, changed: events.select[0].gesture[0].triangles.length };
      },
      [mode, y],
    );
    context.diagnostic(`${changed} triangles: ${bytes} bytes`);
    assert.deepEqual(colors, [before, after, after, "red", "green"]);
    assert.ok(changed > 1000 && Math.max(...bytes) < changed * 12 * 1.5);
  });
}

pageTest("setting a large highlight again uploads only what differs", async (page) => {
  await start(page);
  const bytes = await page.evaluate(async () => {
    const show = async (triangles, color) =>
      (await costOf(() => widget.highlight("most", [{ object: 0, triangles }], color))).bytes;
    const fewer = most.filter((triangle) => triangle % 10_000 !== 5);
    return [await show(most, "red"), await show(most, "blue"), await show(fewer), await show([...most, 1_100_000])];
  });
  assert.ok(bytes[0] >= 12e6 && bytes[1] < 100 && bytes[2] < 3000 && bytes[3] < 3000, String(bytes));
});

pageTest("selecting one more of 20,000 meshes uploads that one", async (page) => {
  const bytes = await page.evaluate(async () => {
    const { mountCounting, addSquares } = await import("/tests/support/browser-crowds.mjs");
    const costOf = await mountCounting();
    const all = addSquares(20_000).map((object) => ({ object, triangles: [0, 1] }));
    const select = async (selection) => (await costOf(() => Object.assign(widget, { selection }))).bytes;
    await select(all.toSpliced(777, 1));
    return [await select(all), await select(all.toSpliced(5, 1))];
  });
  assert.deepEqual(bytes, [24, 24]);
});
