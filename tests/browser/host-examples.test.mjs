// The examples in which another renderer draws. RAYPICK_SCREENSHOTS names a folder to keep their pictures in.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/lib/run.mjs";
import { clickNearMiddle, openPage, serveFor, until } from "../package/support/pages.mjs";
import { countPixels } from "../package/support/pixels.mjs";
import { drag } from "../support/browser-input.mjs";

async function open(context, name, options) {
  const url = `${await serveFor(context, { "/": join(root, "site") })}/examples/${name}/`;
  const { page, problems } = await openPage(context, url, { reducedMotion: "reduce", ...options });
  const output = page.locator("output");
  await until(async () => (await output.textContent()) !== "Loading…");
  return { page, problems, output, canvas: page.locator("canvas").first() };
}

for (const name of ["three", "raw-webgl"]) {
  test(`on a phone, the ${name} example shows all of its model, and a lasso selects`, async (context) => {
    const { page, problems, output, canvas } = await open(context, name, { viewport: { width: 320, height: 760 } });
    await until(async () => (await countPixels(canvas)).shaded > 5000);
    const { x, y, width, height } = await canvas.boundingBox();
    await page.getByLabel("Tool").selectOption("box");
    for (const edge of [x + 1, x + width - 6]) {
      await drag(page, [
        [edge, y + 20],
        [edge + 5, y + height - 20],
      ]);
      assert.equal(await output.textContent(), "0 selected.");
    }
    await page.getByLabel("Tool").selectOption("lasso");
    const [across, down] = [x + width / 2, y + height / 2];
    await drag(page, [
      [across - 90, down],
      [across + 60, down - 80],
      [across + 40, down + 70],
    ]);
    assert.match(await output.textContent(), /^[1-9]\d+ selected/);
    await until(async () => (await countPixels(canvas)).red > 1000);
    if (process.env.RAYPICK_SCREENSHOTS) {
      await page.screenshot({ path: join(process.env.RAYPICK_SCREENSHOTS, `${name}-phone.png`) });
    }
    assert.deepEqual([await page.evaluate(() => document.documentElement.scrollWidth), problems], [320, []]);
  });
}

test("the raw-webgl example draws again after a lost context", async (context) => {
  const { problems, canvas } = await open(context, "raw-webgl");
  await clickNearMiddle(canvas, 12, 9);
  await until(async () => (await countPixels(canvas)).red > 0);
  const before = await countPixels(canvas);
  await canvas.evaluate(async (canvas) => {
    const heard = (type) => new Promise((resolve) => canvas.addEventListener(type, () => setTimeout(resolve)));
    const loser = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
    await Promise.all([heard("webglcontextlost"), loser.loseContext()]);
    await Promise.all([heard("webglcontextrestored"), loser.restoreContext()]);
  });
  assert.deepEqual([await countPixels(canvas), problems], [before, []]);
});

test("viewOf picks what a WebGPURenderer draws, with a viewport and an ArrayCamera", async (context) => {
  const url = await serveFor(context, { "/": join(root, "dist"), "/three/": join(root, "node_modules/three/build") });
  const { page } = await openPage(context, `${url}/three.js`);
  const results = await page.evaluate(async () => {
    const [THREE, { link, viewOf }] = await Promise.all([import("/three/three.webgpu.js"), import("/three.js")]);
    const canvas = document.createElement("canvas");
    const renderer = await new THREE.WebGPURenderer({ canvas, forceWebGL: true }).init();
    renderer.setPixelRatio(2);
    renderer.setSize(100, 80);
    const spot = new THREE.Mesh(new THREE.PlaneGeometry(0.4, 0.4), new THREE.MeshBasicMaterial({ color: "red" }));
    const world = new THREE.Scene().add(spot.translateX(0.5).translateY(0.7));
    const { scene } = await link(world);
    const camera = new THREE.PerspectiveCamera().translateZ(3);
    const pickRed = (drawn) => {
      renderer.render(world, drawn);
      const copy = new OffscreenCanvas(200, 160).getContext("2d");
      copy.drawImage(canvas, 0, 0);
      const { data } = copy.getImageData(0, 0, 200, 160);
      const places = [...Array(200 * 160).keys()].filter((at) => data[at * 4] > 128);
      const mean = (of) => places.reduce((sum, at) => sum + of(at) + 0.5, 0) / places.length;
      return scene.pick(
        mean((at) => at % 200),
        160 - mean((at) => Math.floor(at / 200)),
        viewOf(camera, renderer),
      )?.point;
    };
    renderer.setViewport(10, 5, 50, 40);
    const results = [pickRed(camera)];
    renderer.setViewport(0, 0, 100, 80);
    camera.viewport = new THREE.Vector4(40, 30, 50, 45);
    return [...results, pickRed(new THREE.ArrayCamera([camera]).translateZ(3))];
  });
  for (const point of results) assert.ok(Math.hypot(point?.[0] - 0.5, point?.[1] - 0.7) < 0.04, String(results));
});

test("the three.js example measures while its balls turn, and keeps the figure", async (context) => {
  const { page, problems, output, canvas } = await open(context, "three", { reducedMotion: "no-preference" });
  await page.getByLabel("Tool").selectOption("distance");
  const { x, y, width, height } = await canvas.boundingBox();
  for (const up of [0, height * 0.26]) await page.mouse.click(x + width / 2, y + height / 2 - up);
  await until(async () => /^Distance/.test(await output.textContent()));
  const label = page.locator("canvas + span > span");
  await label.waitFor();
  const first = await label.boundingBox();
  await until(async () => Math.abs((await label.boundingBox()).x - first.x) > 1);
  const distance = Number(/\d\.\d+/.exec(await output.textContent())[0]);
  assert.ok(distance > 2 && distance < 3 && Math.abs(Number(await label.textContent()) - distance) < 1e-3);
  assert.deepEqual(problems, []);
});
