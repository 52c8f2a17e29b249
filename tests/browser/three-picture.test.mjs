// A link beside three.js's own picture, and when it syncs in a page. RAYPICK_PICTURES keeps the pictures.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pageTest, read } from "../support/browser.mjs";

const folder = process.env.RAYPICK_PICTURES;

pageTest("a pick gives what three.js draws at each pixel", async (page, context) => {
  const names = await page.evaluate(async () => {
    window.scenes = await import("/tests/support/three-scenes.mjs");
    return Object.keys(scenes.SCENES);
  });
  for (const name of names) {
    await context.test(name, async () => {
      const { picture, ...counts } = await page.evaluate((name) => scenes.compare(name), name);
      if (folder) writeFileSync(join(folder, `${name}.png`), Buffer.from(picture.split(",")[1], "base64"));
      assert.ok(counts.mesh > 500 && counts.floor > 500 && counts.wrong === 0, JSON.stringify(counts));
    });
  }
});

pageTest("a link syncs once in each frame that asks, and an idle one does nothing", async (page) => {
  const found = await page.evaluate(async () => {
    const [THREE, { link }] = await Promise.all([import("three"), import("/dist/three.js")]);
    const mesh = new THREE.Mesh(new THREE.PlaneGeometry());
    const { scene } = await link(mesh);
    const counts = { syncs: 0, frames: 0 };
    const [update, request] = [mesh.updateMatrixWorld, requestAnimationFrame.bind(window)];
    mesh.updateMatrixWorld = (force) => [counts.syncs++, update.call(mesh, force)];
    const heights = [];
    const ask = () => heights.push(scene.raycast({ origin: [0.1, 0.2, 9], direction: [0, 0, -1] }).point[2]);
    await new Promise((done) => {
      // This loop's next callback comes before any that the link asks for.
      request(function step() {
        request(++mesh.position.z < 4 ? step : done);
        request(() => mesh.position.z > 1 && heights.length < 7 && ask());
        ask();
      });
    });
    const { syncs } = counts;
    window.requestAnimationFrame = (callback) => [counts.frames++, request(callback)][1];
    await new Promise((done) => setTimeout(done, 200));
    return { heights, syncs, idle: [counts.syncs - syncs, counts.frames] };
  });
  assert.deepEqual(found, { heights: [1, 2, 2, 3, 3, 4, 4], syncs: 4, idle: [0, 0] });
});

pageTest("a widget's click and paint go through a hole, follow a mesh with no sync, and then rest", async (page) => {
  await page.evaluate(async () => {
    await overThree();
    const THREE = await import("three");
    const data = Uint8Array.from({ length: 36 }, (_, at) => (at === 19 ? 0 : 255));
    const map = Object.assign(new THREE.DataTexture(data, 3, 3), { needsUpdate: true });
    const grille = new THREE.Mesh(
      new THREE.PlaneGeometry(2.4, 2.4),
      new THREE.MeshBasicMaterial({ map, alphaTest: 0.5 }),
    );
    world.add(grille.translateZ(1));
    render();
  });
  const box = await page.locator("canvas").first().boundingBox();
  await page.mouse.click(box.x + 88, box.y + 108);
  await page.mouse.move(450, 350);
  assert.equal(await read(page, () => events.pick.at(-1).hit.object), 0);
  const painted = (...points) =>
    read(page, (all) => all.map(([x, y]) => picture(overlay())[(y * 200 + x) * 4 + 3] > 0), points);
  await page.evaluate(() => Object.assign(widget, { selection: [{ object: 0 }] }) && undefined);
  assert.deepEqual(await painted([88, 108], [60, 108]), [true, false]);
  if (folder) await page.screenshot({ path: join(folder, "paint through a hole.png") });

  await page.evaluate(() => {
    world.children[2].position.x = -0.6;
    render();
  });
  await read(page, () => {});
  assert.deepEqual(await painted([110, 108], [60, 108]), [false, true]);
  const frames = await page.evaluate(async () => {
    await new Promise((done) => setTimeout(done, 500));
    const request = requestAnimationFrame.bind(window);
    let count = 0;
    window.requestAnimationFrame = (callback) => [count++, request(callback)][1];
    await new Promise((done) => setTimeout(done, 300));
    return count;
  });
  assert.equal(frames, 0);
});

pageTest("in an animation under a moving pointer, each frame has one sync, after the host's move", async (page) => {
  const { synced, drawn } = await page.evaluate(async () => {
    await overThree();
    widget.selection = [{ object: 1 }];
    const [mesh, synced, drawn] = [world.children[1], [], []];
    const update = mesh.updateMatrixWorld;
    for (let step = 0; step < 8; step++) {
      await new Promise(requestAnimationFrame);
      mesh.position.x = step / 10;
      mesh.updateMatrixWorld = (force) => [synced.push(mesh.position.x), update.call(mesh, force)];
      widget.view = { ...widget.view };
      if (step === 1) synced.length = 0;
      if (step > 1) drawn.push(mesh.position.x);
      setTimeout(() => canvas.dispatchEvent(new PointerEvent("pointermove", { clientX: 80 + step, clientY: 90 })));
    }
    return { synced, drawn };
  });
  assert.deepEqual(synced, drawn);
});
