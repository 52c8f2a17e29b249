// Wasm memory, GL objects, listeners and observers come back to where they were.

import assert from "node:assert/strict";
import { mountForLooks, pageTest } from "../support/browser.mjs";

const startCounting = (page) =>
  page.evaluate(async () => {
    const [memory, resources] = [spyOnWasmMemory(), spyOnResources()];
    await init();
    window.count = () => ({ ...resources(), memory: memory() });
  });

pageTest("200 rounds of create and dispose", { init: false }, async (page) => {
  await startCounting(page);
  const { before, during, after } = await page.evaluate(async () => {
    const [canvas, mesh] = [makeCanvas("width:16px;height:16px"), knot(2000)];
    let during;
    const round = async (draws) => {
      const widget = new Widget(canvas, { edges: true });
      widget.selection = [{ object: widget.scene.add(mesh), triangles: [0] }];
      if (draws) await frames(1);
      during = count();
      widget.dispose();
    };
    for (let left = 5; left > 0; left--) await round(true);
    const before = count();
    // A round that draws compiles shaders, which is slow in software.
    for (let left = 199; left >= 0; left--) await round(left % 5 === 0);
    return { before, during, after: count() };
  });
  assert.deepEqual(after, before);
  assert.deepEqual([after.glObjects, after.observers, after.listeners], [0, 0, 0]);
  assert.ok(during.glObjects > 0 && during.observers > 0 && during.listeners > 0);
});

pageTest("1,000 rounds of add, pick, select and remove", { init: false }, async (page) => {
  await startCounting(page);
  const { before, after, hits } = await page.evaluate(async () => {
    await mount({ objects: [], style: "width:16px;height:16px" });
    const mesh = sheet(20, 20, (x, y) => [x / 10 - 1, y / 10 - 1, 0]);
    let hits = 0;
    const rounds = async (total) => {
      for (let round = 0; round < total; round++) {
        const object = scene.add(mesh);
        const hit = widget.pick({ clientX: 8, clientY: 8 });
        hits += hit.object === object;
        widget.selection = scene.select({ box: [0, 0, 8, 8] }, widget.view);
        widget.highlight("face", scene.grow(hit));
        if (round % 10 === 0) await frames(1);
        scene.remove(object);
      }
      await frames();
      return count();
    };
    // The first run is the warm-up, in which the allocator's free space settles.
    return { before: await rounds(1000), after: await rounds(1000), hits };
  });
  assert.deepEqual(after, before);
  assert.equal(hits, 2000);
});

pageTest("rounds of caps, creases, triangle colours and the face tool's tint", { init: false }, async (page) => {
  await startCounting(page);
  await page.evaluate(async () => {
    await mount({ objects: [], style: "width:16px;height:16px" });
    widget.configure({ tool: "face", edges: "creases", cap: true, clip: [[0, 0, -1, 0]] });
  });
  await page.mouse.move(8, 8);
  const { before, after } = await page.evaluate(async () => {
    const rounds = async (total) => {
      for (let round = 0; round < total; round++) {
        const object = scene.add({
          ...(await import("/tests/support/meshes.mjs")).cube(),
          triangleColors: new Uint8Array(36),
        });
        widget.highlight("all", [{ object }]);
        widget.fit([{ object }], { direction: [0, 0.1, 1] });
        widget.configure({ cap: round % 2 === 0 });
        await frames(1);
        scene.remove(object);
      }
      await frames();
      return count();
    };
    return { before: await rounds(40), after: await rounds(40) };
  });
  assert.deepEqual(after, before);
});

pageTest("rounds of textures and translucency, added, loaded and replaced", { init: false }, async (page) => {
  await startCounting(page);
  await mountForLooks(page, { style: "width:16px;height:16px" });
  const { before, after } = await page.evaluate(async () => {
    const [mesh, texture] = [mapped(ball(8)), holed(RED, 256)];
    const file = gltfOf(
      [{ ...mesh, material: unlit({ baseColorTexture: { index: 0 } }, { alphaMode: "MASK" }) }],
      [texture],
    );
    // It keeps the shaders from being compiled in each round.
    scene.add({ ...quad(), side: "front" });
    const rounds = async () => {
      for (let round = 0; round < 20; round++) {
        const ids = [scene.add({ ...mesh, texture, opacity: 0.5 }), ...(await scene.load(file))];
        await frames(1);
        scene.update(ids[round % 2], { texture: await createImageBitmap(texture) });
        errorOf(() => scene.update(ids[0], { texture, uvs: [] }));
        await frames(1);
        for (const id of ids) scene.remove(id);
      }
      await frames();
      // A load's listeners are on a signal of its own, and go with that.
      return { ...count(), listeners: 0 };
    };
    return { before: await rounds(), after: await rounds() };
  });
  assert.deepEqual(after, before);
});

pageTest(
  "a widget that is dropped without dispose is collected, and its memory used again",
  { init: false },
  async (page) => {
    const sizes = await page.evaluate(async () => {
      const memory = spyOnWasmMemory();
      await init();
      const [mesh, sizes] = [knot(20_000), []];
      let collected = 0;
      const registry = new FinalizationRegistry(() => collected++);
      const abandon = async () => {
        const canvas = makeCanvas("width:16px;height:16px");
        const widget = new Widget(canvas);
        widget.scene.add(mesh);
        for (const watched of [widget, widget.scene]) registry.register(watched);
        await frames();
        canvas.remove();
      };
      for (let round = 1; round <= 4; round++) {
        await abandon();
        await collectUntil(() => collected === round * 2);
        await collect();
        await collect();
        sizes.push(memory());
      }
      return sizes;
    });
    assert.equal(sizes[3], sizes[1]);
  },
);

pageTest("rounds of Widget.over and dispose, also in the middle of a press", { init: false }, async (page) => {
  await startCounting(page);
  const { before, during, after, pages } = await page.evaluate(async () => {
    await overRaw({ style: "width:16px;height:16px" });
    const view = widget.view;
    widget.dispose();
    let during;
    const rounds = async (total) => {
      for (let round = 0; round < total; round++) {
        const widget = Widget.over(canvas, { scene, view, tool: round % 2 ? "lasso" : "triangle" });
        widget.selection = [{ object: 0 }];
        widget.view = { ...view, viewport: [0, 0, 100, 100] };
        canvas.dispatchEvent(new PointerEvent("pointerdown", { clientX: 4, clientY: 12 }));
        if (round % 5 === 4) await frames(1);
        during = count();
        widget.dispose();
        await new Promise((resolve) => setTimeout(resolve));
      }
      // Until the browser has announced the loss of each context that was given up.
      await frames(3);
      return count();
    };
    const [before, after] = [await rounds(5), await rounds(20)];
    return { before, during, after, pages: [document.body.outerHTML, pageBefore] };
  });
  assert.deepEqual(after, before);
  assert.deepEqual([after.glObjects, after.observers], [0, 0]);
  assert.ok(during.glObjects > 0 && during.observers > 0 && during.listeners > after.listeners);
  assert.equal(...pages);
});

pageTest("a widget over a host that is dropped without dispose is collected", async (page) => {
  const left = await page.evaluate(async () => {
    let isCollected = false;
    const registry = new FinalizationRegistry(() => {
      isCollected = true;
    });
    const abandon = async () => {
      const [host, scene] = [makeCanvas(), new Scene()];
      const widget = Widget.over(host, {
        scene,
        view: { projection: placement([0, 0, 0]), viewport: [0, 0, 300, 150] },
      });
      widget.selection = [{ object: scene.add(quad()) }];
      registry.register(widget);
      await frames();
      host.remove();
    };
    await abandon();
    await collectUntil(() => isCollected);
    return document.querySelectorAll("canvas").length;
  });
  assert.equal(left, 0);
});
