// The examples, served from a sub-path. RAYPICK_SCREENSHOTS names a folder to keep their pictures in.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/lib/run.mjs";
import { clickNearMiddle, openPage, serveFor, until } from "../package/support/pages.mjs";
import { countPixels } from "../package/support/pixels.mjs";
import { drag } from "../support/browser-input.mjs";

const site = join(root, "site");
const examples = readdirSync(join(root, "www/examples")).filter((name) => !name.includes("."));

for (const name of examples) {
  test(`the ${name} example draws, picks and links back to the demo`, async (context) => {
    const base = `${await serveFor(context, { "/some/path/": site })}/some/path/`;
    const failures = [];
    const prepare = (page) => page.on("response", (response) => response.ok() || failures.push(response.url()));
    const { page, problems } = await openPage(context, `${base}examples/${name}/`, {
      prepare,
      reducedMotion: "reduce",
    });
    const [canvas, output] = [page.locator("canvas").first(), page.locator("output")];

    await until(async () => /^Ready/.test(await output.textContent()) || problems.length > 0);
    assert.deepEqual(problems, []);
    await until(async () => (await countPixels(canvas)).shaded > 5000);
    assert.equal((await countPixels(canvas)).red, 0);

    await clickNearMiddle(canvas, 12, 9);
    await until(async () => /^Triangle \d+/.test(await output.textContent()));
    await until(async () => (await countPixels(canvas)).red > 0);
    if (process.env.RAYPICK_SCREENSHOTS)
      await page.screenshot({ path: join(process.env.RAYPICK_SCREENSHOTS, `${name}.png`) });

    await canvas.click({ position: { x: 12, y: 12 } });
    await until(async () => (await output.textContent()) === "Nothing there.");
    assert.equal(await page.getByRole("link").evaluate((link) => link.href), base);
    assert.deepEqual([...problems, ...failures], []);
  });
}

for (const name of examples) {
  test(`the ${name} example says so where there is no WebGL2, or no wasm`, async (context) => {
    const url = `${await serveFor(context, { "/": site })}/examples/${name}/`;
    for (const prepare of [
      (page) => page.addInitScript(() => Object.assign(HTMLCanvasElement.prototype, { getContext: () => null })),
      (page) => page.route("**/*.wasm", (route) => route.fulfill({ status: 503 })),
    ]) {
      const { page } = await openPage(context, url, { prepare });
      await until(async () => /^This example cannot run: \S/.test(await page.locator("output").textContent()));
    }
  });
}

test("on a small phone, each example fits without scrolling, and its picture has most of the height", async (context) => {
  const url = await serveFor(context, { "/": site });
  // The large one has the same page, and takes seconds.
  for (const name of examples.filter((name) => name !== "large")) {
    const { page } = await openPage(context, `${url}/examples/${name}/`, { viewport: { width: 360, height: 560 } });
    await until(async () => /^Ready/.test(await page.locator("output").textContent()));
    const { height } = await page.locator("canvas").first().boundingBox();
    const size = await page.evaluate(() => [
      document.documentElement.scrollWidth,
      document.documentElement.scrollHeight,
    ]);
    assert.deepEqual([size, height > 280], [[360, 560], true], name);
    await page.close();
  }
});

test("the React example counts what a lasso takes", async (context) => {
  const { page } = await openPage(context, `${await serveFor(context, { "/": site })}/examples/react/`);
  await page.getByLabel("Tool").selectOption("lasso");
  const { x, y, width, height } = await page.locator("canvas").boundingBox();
  const corners = [
    [-50, -50],
    [50, -50],
    [50, 50],
    [-50, 50],
  ];
  await drag(
    page,
    corners.map(([right, down]) => [x + width / 2 + right, y + height / 2 + down]),
  );
  await until(async () => /^[1-9]\d+ selected\.$/.test(await page.locator("output").textContent()));
});

test("viewOf gives the viewport and depth that a real three.js renderer draws with", async (context) => {
  const url = await serveFor(context, { "/": join(root, "dist"), "/three/": join(root, "node_modules/three/build") });
  const { page } = await openPage(context, `${url}/three.js`);
  const { viewports, depths } = await page.evaluate(async () => {
    const [THREE, { viewOf }] = await Promise.all([import("/three/three.module.js"), import("/three.js")]);
    const renderer = new THREE.WebGLRenderer({ canvas: document.createElement("canvas"), reversedDepthBuffer: true });
    const [gl, camera] = [renderer.getContext(), new THREE.PerspectiveCamera().translateZ(3)];
    const world = new THREE.Scene().add(new THREE.Mesh(new THREE.BoxGeometry()));
    const steps = [
      () => {},
      () => renderer.setPixelRatio(1.5),
      () => renderer.setViewport(11, 21, 101, 51),
      () => renderer.setRenderTarget(new THREE.WebGLRenderTarget(64, 32)),
      () => renderer.setRenderTarget(null),
    ];
    const viewports = steps.map((step) => {
      step();
      renderer.render(world, camera);
      return [viewOf(camera, renderer).viewport, [...gl.getParameter(gl.VIEWPORT)]];
    });
    const depthAt = (distance) => new THREE.Vector3(0, 0, 3 - distance).project(camera).z.toFixed(3);
    const drawn = [camera.near, camera.far].map((distance) => Number(depthAt(distance)) + 0);
    return { viewports, depths: [viewOf(camera, renderer).depth, drawn] };
  });
  for (const [found, drawn] of [...viewports, depths]) assert.deepEqual(found, drawn);
});
