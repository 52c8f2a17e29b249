// Tests of the element. Every page here is under a policy of only 'self' and 'wasm-unsafe-eval'.

import assert from "node:assert/strict";
import { test } from "node:test";
import { obj, stl } from "../package/support/models.mjs";
import { openPage } from "../package/support/pages.mjs";
import { countPixels } from "../package/support/pixels.mjs";
import { serveFiles } from "../package/support/routes.mjs";
import { las } from "./las.mjs";
import { cube, knot, quad } from "./meshes.mjs";
import { threeMf } from "./three-mf.mjs";

const FILES = {
  "quad.stl": stl(quad()),
  "cube.obj": obj(cube()),
  "cube.3mf": threeMf(cube()),
  "ground.las": las(100, (index) => ({ at: [index % 10, Math.floor(index / 10), index % 3] })),
  "knot.stl": stl(knot(2000)),
  "markup.gltf": JSON.stringify({ asset: { version: "2.0" }, extensionsRequired: ["<img src=x>"] }),
};

/** Runs in the page, before the element is defined. */
function setUp() {
  const [events, bubbled] = [[], []];
  for (const type of ["load", "loadprogress", "loaderror", "pick", "hover", "select", "distance", "camera", "error"]) {
    document.addEventListener(type, (event) => event.target.localName === "ray-pick" && events.push(event), true);
    document.body.addEventListener(type, () => bubbled.push(type));
  }
  Object.assign(globalThis, {
    element: document.querySelector("ray-pick"),
    bubbled,
    detailsOf: (type) => events.filter((event) => event.type === type).map(({ detail }) => detail),
    trianglesOf: (widget) => widget.scene.objects().map(({ id, triangles }) => [id, triangles]),
    isDisposed(widget) {
      try {
        return !widget.scene.objects();
      } catch (error) {
        return error.code === "disposed";
      }
    },
    someFrames: async () => {
      for (let count = 0; count < 3; count++) await new Promise(requestAnimationFrame);
    },
  });
}

export function elementTest(name, html, body, beforeUpgrade = () => {}, options = {}) {
  test(name, async (context) => {
    const server = await serveFiles(context, { ...FILES, "": `<!doctype html><title>Test</title><body>${html}` });
    const { page, problems } = await openPage(context, server.url, options);
    await page.evaluate(setUp);
    await page.evaluate(beforeUpgrade);
    await page.evaluate(async () => void (await import("/dist/element.js")));
    await body(page, server);
    assert.deepEqual(problems, []);
    assert.deepEqual(await page.evaluate(() => bubbled), []);
  });
}

export const QUAD = '<ray-pick src="quad.stl"></ray-pick>';
export const ready = (page) =>
  page.evaluate(async () => {
    globalThis.widget = await element.ready;
    return trianglesOf(widget);
  });
export const details = (page, type) => page.evaluate((type) => detailsOf(type), type);
export const isDrawn = async (locator) => (await countPixels(locator)).shaded > 2000;
