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
  pageTest(`a brush stroke ${name} of 1M uploads little more than its own triangles`, async (page, context) => {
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
    // To take few calls, erasing also uploads what lies between its triangles, up to 1 MB.
    assert.ok(changed > 1000 && Math.max(...bytes) < (mode === "remove" ? 2 ** 20 : changed * 12 * 1.5));
  });
}

for (const isShuffled of [false, true]) {
  pageTest(
    `a move of an erasing brush takes 3 uploads at most, ${isShuffled ? "shuffled" : "in rows"}`,
    async (page) => {
      const { uploads, copies, bytes, match } = await page.evaluate(async (isShuffled) => {
        const { mountCounting, compareColorsWithPicks } = await import("/tests/support/browser-crowds.mjs");
        const { spyOnGl } = await import("/tests/support/browser-spies.mjs");
        const costOf = await mountCounting({ tool: "brush", mode: "remove", brushRadius: 12 });
        // The coarse part is in view, and its triangles lie far apart among the others if they are shuffled.
        const spread = (at, count) => (at < 30 ? at / 7.5 - 2 : 9 + at / count);
        const { positions, indices: rows } = sheet(300, 300, (x, y) => [spread(x, 300), spread(y, 300), 0]);
        const count = rows.length / 3;
        const indices = isShuffled
          ? rows.map((_, at) => rows[((Math.floor(at / 3) * 7919) % count) * 3 + (at % 3)])
          : rows;
        await costOf(() => {
          scene.add({ positions, indices, color: "lime" });
          widget.selection = [{ object: 0, triangles: Uint32Array.from({ length: count - 1 }, (_, at) => at) }];
        });
        const [written, replaced, copied] = ["bufferSubData", "bufferData", "copyBufferSubData"].map(spyOnGl);
        const [uploads, bytes] = [[], []];
        const send = async (type, clientX, button, buttons) => {
          const pointer = {
            pointerType: "mouse",
            pointerId: 1,
            isPrimary: true,
            clientX,
            clientY: 90,
            button,
            buttons,
          };
          bytes.push((await costOf(() => canvas.dispatchEvent(new PointerEvent(type, pointer)))).bytes);
          const ofIndices = ([target]) => target === WebGL2RenderingContext.ELEMENT_ARRAY_BUFFER;
          uploads.push([...written.splice(0), ...replaced.splice(0)].filter(ofIndices).length);
        };
        await send("pointerdown", 40, 0, 1);
        for (const x of [70, 100, 130]) await send("pointermove", x, -1, 1);
        await send("pointerup", 130, 0, 0);
        await costOf(() => widget.configure({ tool: "none" }));
        const left = new Set(widget.selection[0].triangles);
        const match = compareColorsWithPicks(({ triangle }) => (left.has(triangle) ? "red" : "green"));
        return { uploads, bytes, copies: copied.length, match };
      }, isShuffled);
      assert.ok(Math.max(...uploads) <= 3 && Math.min(...uploads.slice(1, 4)) > 0, `${uploads}`);
      assert.ok(Math.max(...bytes) < 40_000, `${bytes}`);
      assert.equal(copies > 0, isShuffled);
      assert.ok(match.wrong === 0 && match.compared > 500, JSON.stringify(match));
    },
  );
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

pageTest("a large paint goes up over several frames and shows at once; a whole object's needs none", async (page) => {
  await start(page);
  const { whole, steps, restless } = await page.evaluate(async () => {
    const takeBytes = (await import("/tests/support/browser-spies.mjs")).spyOnUploads();
    const show = (triangles) => widget.highlight("most", [{ object: 0, triangles }], "red");
    const steps = [];
    show(most);
    while (steps.at(-1)?.[1] !== "red" && steps.length < 9) {
      await new Promise(requestAnimationFrame);
      steps.push([takeBytes(), colorAt(50, 95), colorAt(50, 25)]);
    }
    // Each of these needs a new buffer or a large change.
    let restless = 0;
    for (; colorAt(50, 95) === "red" && restless < 9; restless++) {
      show(most.subarray(0, 5e5).map((triangle) => triangle + (restless % 2 ? 2e5 : 7e5)));
      await new Promise(requestAnimationFrame);
    }
    const whole = await costOf(() => show(Uint32Array.from({ length: 1.2e6 }, (_, triangle) => triangle)));
    return { whole: [whole.bytes < 100, colorAt(50, 2), colorAt(50, 95)], steps, restless };
  });
  assert.ok(steps.length === 3 && steps.every(([bytes, low, high]) => bytes <= 2 ** 22 && low === high), `${steps}`);
  assert.ok(restless <= 3, `${restless}`);
  assert.deepEqual(whole, [true, "red", "red"]);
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
