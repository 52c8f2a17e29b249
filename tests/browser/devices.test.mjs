// What other GPUs, browsers and input devices do, imitated where Chromium on Linux does not do it.

import assert from "node:assert/strict";
import { colorsAt, pageTest, read, selected, takePicks } from "../support/browser.mjs";

/** Has the calls for which `fails` says so do nothing but raise OUT_OF_MEMORY, and logs the widget's errors. */
const starve = (page, method, fails) =>
  page.evaluate(
    ([method, text]) => {
      const { prototype } = WebGL2RenderingContext;
      const [call, getError, fails] = [prototype[method], prototype.getError, new Function(`return ${text}`)()];
      let isRaised = false;
      Object.assign(window, { calls: 0, isStarved: true, errors: [] });
      prototype[method] = function (...args) {
        window.calls++;
        if (window.isStarved && fails(...args)) isRaised = true;
        else call.apply(this, args);
      };
      prototype.getError = function () {
        const error = isRaised ? this.OUT_OF_MEMORY : getError.call(this);
        isRaised = false;
        return error;
      };
      const dispatch = Widget.prototype.dispatchEvent;
      Widget.prototype.dispatchEvent = function (event) {
        if (event.type === "error") errors.push(event.detail.error.code);
        return dispatch.call(this, event);
      };
    },
    [method, String(fails)],
  );

pageTest("without memory for multisampling, it draws without", async (page) => {
  await starve(page, "renderbufferStorageMultisample", (_, samples) => samples > 0);
  await page.evaluate(() => mount());
  assert.deepEqual([await colorsAt(page, [75, 75]), await page.evaluate(() => errors)], [["green"], []]);
});

for (const method of ["renderbufferStorageMultisample", "texStorage2D", "bufferData", "linkProgram"]) {
  pageTest(`where ${method} fails, it says so once, stops trying and goes on picking`, async (page) => {
    await starve(page, method, () => true);
    await page.evaluate(() => mount());
    const calls = await read(page, () => window.calls);
    await page.mouse.click(125, 125);
    await page.mouse.wheel(0, 50);
    assert.deepEqual(
      [await takePicks(page), await read(page, () => [errors, window.calls])],
      [[0], [["gpu-failed"], calls]],
    );
    await page.evaluate(() => {
      window.isStarved = false;
      scene.add({ ...quad(1), color: "blue" });
    });
    // A smaller or another scene may fit, but a shader will not mend.
    assert.deepEqual(await colorsAt(page, [75, 75]), [method === "linkProgram" ? "clear" : "blue"]);
    page.problems.length = 0;
  });
}

for (const [deviceScaleFactor, expected] of [
  [1, 4],
  [2, 4],
  [3, 0],
]) {
  pageTest(`at pixel ratio ${deviceScaleFactor} it takes ${expected} samples`, { deviceScaleFactor }, async (page) => {
    const samples = await page.evaluate(async () => {
      const calls = spyOnGl("renderbufferStorageMultisample");
      await mount();
      return calls.map((args) => args[1]);
    });
    assert.deepEqual(samples, [expected, expected]);
  });
}

pageTest("off screen it keeps its picture but no layers, and still follows the scene", async (page) => {
  const found = await page.evaluate(async () => {
    const [made, deleted] = ["create", "delete"].map((verb) =>
      ["Texture", "Renderbuffer"].map((kind) => spyOnGl(verb + kind)),
    );
    const kept = () => made.flat().length - deleted.flat().length;
    await mount({ style: "width:200px;height:200px;margin-bottom:3000px" });
    const found = [kept()];
    scrollTo(0, 2000);
    await until(() => kept() === 0);
    found.push(colorAt(75, 75));
    widget.selection = [{ object: 0, triangles: [1] }];
    await frames();
    await until(() => kept() === 0);
    return [...found, colorAt(75, 75), colorAt(125, 125)];
  });
  assert.deepEqual(found, [4, "green", "red", "green"]);
});

pageTest("moved vertices go up in one call", async (page) => {
  const sizes = await page.evaluate(async () => {
    const mesh = sheet(400, 300, (x, y) => [x / 200 - 1, y / 150 - 1, 0]);
    await mount({ objects: [mesh], style: "width:8px;height:8px" });
    await frames(5);
    const calls = ["bufferData", "bufferSubData"].map(spyOnGl);
    scene.update(0, { positions: mesh.positions.map((value) => value / 2) });
    await frames();
    return calls
      .flat()
      .map((args) => args.find(ArrayBuffer.isView)?.byteLength)
      .filter((size) => size > 1000);
  });
  assert.deepEqual(sizes, [401 * 301 * 12]);
});

pageTest("it turns off the copy menu and the tap flash of iOS, and gives them back", async (page) => {
  const [during, after] = await page.evaluate(async () => {
    const { prototype } = CSSStyleDeclaration;
    const [setProperty, values] = [prototype.setProperty, {}];
    prototype.setProperty = function (name, value) {
      values[name] = value;
      setProperty.call(this, name, value);
    };
    await mount();
    const during = [
      values["-webkit-touch-callout"],
      getComputedStyle(canvas).webkitTapHighlightColor,
      getComputedStyle(canvas).userSelect,
    ];
    widget.dispose();
    return [during, canvas.style.cssText];
  });
  assert.deepEqual(
    [during, after],
    [["none", "rgba(0, 0, 0, 0)", "none"], "display: block; width: 200px; height: 200px;"],
  );
});

pageTest("Safari's menu for Control and a drag stays shut, and a sideways wheel does not swipe back", async (page) => {
  const isPrevented = (Type, type, fields) =>
    page.evaluate(
      ([Type, type, fields]) =>
        !canvas.dispatchEvent(new window[Type](type, { cancelable: true, clientX: 9, clientY: 9, ...fields })),
      [Type, type, fields],
    );
  await page.evaluate(() => mount());
  assert.equal(await isPrevented("MouseEvent", "contextmenu", {}), false, "the keyboard's menu key still works");
  await page.mouse.move(100, 100);
  await page.mouse.down();
  assert.equal(await isPrevented("MouseEvent", "contextmenu", { ctrlKey: true }), true);
  await page.mouse.up();
  assert.equal(await isPrevented("WheelEvent", "wheel", { deltaX: 80 }), true);
  assert.deepEqual(await page.evaluate(() => widget.camera.position), [0, 0, 5]);
  await page.evaluate(() => widget.configure({ controls: "cooperative" }));
  assert.equal(await isPrevented("WheelEvent", "wheel", { deltaX: 80 }), false);
});

for (const tool of ["triangle", "brush"]) {
  pageTest(`a pen's eraser removes with the ${tool}`, async (page) => {
    await page.evaluate(async (tool) => {
      await mount({ tool, brushRadius: 3 });
      widget.selection = [{ object: 0, triangles: [0, 1] }];
      const pen = { pointerType: "pen", pointerId: 7, isPrimary: true, clientX: 130, clientY: 130 };
      const end = { clientX: tool === "brush" ? 145 : 130 };
      canvas.dispatchEvent(new PointerEvent("pointerdown", { ...pen, button: 5, buttons: 32 }));
      canvas.dispatchEvent(new PointerEvent("pointermove", { ...pen, ...end, button: -1, buttons: 32 }));
      canvas.dispatchEvent(new PointerEvent("pointerup", { ...pen, ...end, button: 5, buttons: 0 }));
    }, tool);
    assert.deepEqual([await selected(page), await read(page, () => events.select[0].mode)], [["0:1"], "remove"]);
  });
}

pageTest(
  "without contain-intrinsic-size, a canvas with no CSS size keeps its own",
  { deviceScaleFactor: 2 },
  async (page) => {
    const sizes = await page.evaluate(async () => {
      const { prototype } = CSSStyleDeclaration;
      const { setProperty } = prototype;
      prototype.setProperty = function (name, value) {
        if (name !== "contain-intrinsic-size") setProperty.call(this, name, value);
      };
      const sizes = [];
      for (const style of ["", "width:50%"]) {
        await mount({ style });
        await frames(4);
        sizes.push([canvas.clientWidth, canvas.clientHeight, canvas.width, canvas.style.width]);
        widget.dispose();
        sizes.push(canvas.style.width);
      }
      return sizes;
    });
    assert.deepEqual(sizes, [[300, 150, 600, "300px"], "", [250, 125, 500, "50%"], "50%"]);
  },
);

pageTest("a canvas that another renderer draws on is refused, and one that only has a context is not", async (page) => {
  const [drawn, named, bare, isUntouched] = await page.evaluate(() => {
    const [drawn, named, bare] = [makeCanvas(), makeCanvas(), makeCanvas()];
    const [gl] = [drawn, named, bare].map((canvas) => canvas.getContext("webgl2"));
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    named.dataset.engine = "three.js r188";
    const before = drawn.outerHTML;
    return [...[drawn, named, bare].map((canvas) => errorOf(() => new Widget(canvas))), drawn.outerHTML === before];
  });
  for (const error of [drawn, named]) assert.match(error, /^invalid-argument: another renderer/);
  assert.deepEqual([bare, isUntouched], ["no error", true]);
});
