// Widgets that are made, disposed, shared and deprived of their contexts.

import assert from "node:assert/strict";
import { colorsAt, pageTest, read, selected, takePicks } from "../support/browser.mjs";

pageTest("results are unchanged by a large load", async (page) => {
  await page.evaluate(() => mount());
  await page.mouse.click(125, 125);
  const [before, after] = await page.evaluate(async () => {
    const kept = [events.pick, events.select, widget.view, widget.camera, widget.selection, scene.geometry(0)];
    const before = JSON.stringify(kept);
    await scene.load({ ...knot(300_000), visible: false });
    widget.pick({ clientX: 60, clientY: 70 });
    return [before, JSON.stringify(kept)];
  });
  assert.equal(after, before);
  assert.match(before, /"triangle":0/);
});

const LISTENERS = {
  picks: "widget.pick({ clientX: 75, clientY: 75 })",
  "replaces the mesh": "for (const { id } of scene.objects()) scene.remove(id); scene.add(quad())",
  "disposes the widget": "widget.dispose()",
  "disposes the scene": "scene.dispose()",
  throws: "throw new Error('from a listener')",
};
for (const [name, code] of Object.entries(LISTENERS)) {
  pageTest(`a listener that ${name} breaks nothing`, async (page) => {
    await page.evaluate(async () => {
      window.other = await mount({ style: "width:200px;height:200px;position:fixed;left:250px" });
      window.otherCanvas = canvas;
    });
    for (const type of ["pick", "select", "hover", "camera"]) {
      await page.mouse.move(225, 0);
      await page.evaluate(
        async ([type, code]) => {
          if (widget !== other) [widget.dispose(), canvas.remove()];
          await mount();
          window.ran = false;
          widget.addEventListener(type, new Function(`ran = true; ${code}`), { once: true });
          widget.camera = { position: [0, 0, 5.1] };
        },
        [type, code],
      );
      await page.mouse.click(125, 125);
      await page.waitForFunction(() => ran);
    }
    await page.mouse.click(375, 125);
    assert.equal(await read(page, () => colorAt(140, 110, otherCanvas)), "red");
    assert.deepEqual(page.problems.splice(0), name === "throws" ? Array(4).fill("from a listener") : []);
  });
}

pageTest("a canvas takes a new widget in the same task, or after its context was given up", async (page) => {
  const remounts = [
    () => {
      const canvas = makeCanvas();
      new Widget(canvas).dispose();
      return mount({ canvas });
    },
    () => {
      widget.dispose();
      return mount({ canvas });
    },
    async () => {
      widget.dispose();
      canvas.remove();
      await new Promise((lost) => canvas.addEventListener("webglcontextlost", lost));
      await mount({ canvas: document.body.appendChild(canvas) });
    },
    async () => {
      widget.dispose();
      canvas.remove();
      await until(() => canvas.getContext("webgl2").isContextLost());
      await frames(5);
      await mount({ canvas: document.body.appendChild(canvas) });
    },
  ];
  for (const remount of remounts) {
    await page.evaluate(remount);
    await page.waitForFunction(() => colorAt(75, 75) === "green");
    await page.mouse.click(125, 125);
    assert.deepEqual([await takePicks(page), await colorsAt(page, [140, 110])], [[0], ["red"]]);
  }
});

pageTest("a canvas that stays in the page is blank after dispose", async (page) => {
  await page.evaluate(() => void Object.assign(window, { canvas: makeCanvas() }));
  const blank = await page.screenshot();
  await page.evaluate(() => mount({ canvas }).then(() => {}));
  assert.ok(!blank.equals(await page.screenshot()));
  await page.evaluate(() => {
    widget.dispose();
    return frames(5);
  });
  assert.ok(blank.equals(await page.screenshot()));
});

pageTest("dispose gives the canvas back as it was", { deviceScaleFactor: 2 }, async (page) => {
  const [before, after] = await page.evaluate(async () => {
    const canvas = Object.assign(makeCanvas("touch-action:pan-x"), { width: 120, height: 80, ariaLabel: "Mine" });
    const before = canvas.outerHTML;
    (await mount({ canvas })).dispose();
    return [before, canvas.outerHTML];
  });
  assert.equal(after, before);
});

pageTest("picks answer while the context is lost, and the picture returns with it", async (page) => {
  await page.evaluate(async () => {
    await mount();
    widget.highlight("kept", [{ object: 0, triangles: [1] }], "blue");
    window.loser = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
  });
  for (const round of [1, 2]) {
    await page.evaluate(
      () => new Promise((lost) => [canvas.addEventListener("webglcontextlost", lost), loser.loseContext()]),
    );
    await page.mouse.click(125, 125);
    assert.deepEqual([await takePicks(page), await colorsAt(page, [75, 75])], [[0], ["clear"]], `round ${round}`);
    await page.evaluate(() => loser.restoreContext());
    await page.waitForFunction(() => colorAt(75, 75) === "blue" && colorAt(140, 110) === "red");
  }
});

pageTest("a long-lived widget still draws after 100 others come and go", async (page) => {
  await page.evaluate(async () => {
    await mount();
    for (let round = 0; round < 100; round++) {
      const passing = makeCanvas("width:20px;height:20px");
      new Widget(passing, { scene }).dispose();
      passing.remove();
      if (round >= 50) await frames(1);
    }
  });
  await page.mouse.click(125, 125);
  assert.deepEqual(await colorsAt(page, [140, 110], [75, 75]), ["red", "green"]);
});

pageTest("each of 30 widgets down a page draws when scrolled into view", async (page) => {
  const drawn = await page.evaluate(async () => {
    const canvases = Array.from({ length: 30 }, () => makeCanvas("width:60px;height:60px;margin-bottom:240px"));
    for (const canvas of canvases) new Widget(canvas).scene.add({ ...quad(), color: "#00ff00" });
    const drawn = [];
    for (const canvas of [...canvases, canvases[0], canvases[15]]) {
      canvas.scrollIntoView();
      await until(() => colorAt(30, 30, canvas) !== "clear");
      drawn.push(colorAt(30, 30, canvas));
    }
    return drawn;
  });
  assert.deepEqual(drawn, Array(32).fill("green"));
});

pageTest("a widget that the page's other contexts push out draws again once they are gone", async (page) => {
  await page.evaluate(async () => {
    await mount();
    const others = Array.from({ length: 16 }, () => document.createElement("canvas").getContext("webgl2"));
    await until(() => canvas.getContext("webgl2").isContextLost());
    others.length = 0;
    await collectUntil(() => colorAt(75, 75) === "green");
  });
  assert.match(page.problems.splice(0).join(), /Too many active/);
});

pageTest("two widgets on one scene share its geometry and nothing else", async (page) => {
  await page.evaluate(async () => {
    window.first = await mount({ scene: new Scene(), style: "width:200px;height:200px;position:fixed;left:250px" });
    window.firstCanvas = canvas;
    await mount({ scene, objects: [] });
    scene.update(0, { color: "blue" });
  });
  await page.mouse.click(375, 125);
  assert.deepEqual(await read(page, () => [colorAt(140, 110, firstCanvas), colorAt(140, 110)]), ["red", "blue"]);
  await page.evaluate(() => [first.dispose(), scene.update(0, { color: "yellow" })]);
  assert.deepEqual([await colorsAt(page, [140, 110]), await selected(page)], [["yellow"], []]);
});

pageTest("a scene disposed under its widget leaves it empty and working", async (page) => {
  await page.evaluate(() => mount({ scene: new Scene(), tool: "brush" }));
  await page.mouse.click(125, 125);
  await page.mouse.down();
  await page.mouse.move(75, 75);
  await read(page, () => scene.dispose());
  await page.mouse.up();
  await page.mouse.click(125, 125);
  assert.deepEqual([await takePicks(page), await selected(page)], [[0, null], []]);
  assert.deepEqual(await colorsAt(page, [75, 75]), ["clear"]);
});

pageTest("a hovered object can be removed in the frame in which the canvas is resized", async (page) => {
  await page.evaluate(() => mount({ objects: [quad(1), { ...quad(), color: "blue" }], hoverColor: "transparent" }));
  await page.mouse.move(125, 125);
  await read(page, async () => {
    await frames(1);
    scene.remove(0);
    canvas.style.width = "210px";
  });
  assert.deepEqual(await colorsAt(page, [75, 75]), ["blue"]);
});

pageTest("a panic in the widget is reported once as `internal`, and the canvas takes a new widget", async (page) => {
  await page.evaluate(async () => {
    await mount();
    // Changing the scene in the middle of a pick breaks Rust's rule on borrows.
    const interfere = () => {
      delete canvas.getBoundingClientRect;
      scene.remove(0);
    };
    const arm = () => Object.assign(canvas, { getBoundingClientRect: interfere });
    addEventListener("pointerdown", arm, { capture: true, once: true });
  });
  await page.mouse.click(125, 125);
  const later = await read(page, () => [
    errorOf(() => widget.camera),
    errorOf(() => scene.objects()),
    errorOf(() => widget.dispose()),
  ]);
  assert.deepEqual(
    later.map((text) => text.split(":")[0]),
    ["internal", "internal", "no error"],
  );
  assert.match(page.problems.splice(0).join("\n"), /^raypick has hit a bug.*borrowed.*$/);
  await page.evaluate(async () => void (await mount({ canvas })));
  await page.mouse.click(125, 125);
  assert.deepEqual(await takePicks(page), [0]);
});

pageTest("reading the camera and locating points leave the page's styles and layout alone", async (page) => {
  const { calls, moved } = await page.evaluate(async () => {
    await mount();
    const calls = [];
    const watch = (owner, name) => {
      const { value, get } = Object.getOwnPropertyDescriptor(owner, name);
      function spy(...args) {
        calls.push(name);
        return (value ?? get).apply(this, args);
      }
      Object.defineProperty(owner, name, value ? { value: spy } : { get: spy });
    };
    watch(window, "getComputedStyle");
    watch(CSSStyleDeclaration.prototype, "setProperty");
    watch(Element.prototype, "getBoundingClientRect");
    watch(Element.prototype, "clientWidth");
    widget.camera = { position: [1, 0, 5], target: [1, 0, 0] };
    return { calls, moved: [widget.camera.target[0], Math.round(widget.locate([0, 0, 0]).x), widget.selection.length] };
  });
  assert.deepEqual([calls, moved], [[], [1, 50, 0]]);
});
