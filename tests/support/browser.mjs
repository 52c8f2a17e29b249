// One Chromium for a test file, and a fresh page for each test. The page's side is in browser-page.mjs.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchChromium } from "../../scripts/lib/browsers.mjs";
import { assertNear as assertWithin } from "./assertions.mjs";
import { serveTests, TEST_PAGE } from "./browser-server.mjs";

const [server, browser] = await Promise.all([serveTests(), launchChromium(["--js-flags=--expose-gc"])]);
after(() => Promise.all([browser.close(), server.close()]));

/**
 * A test that gets a page. It also fails on an uncaught error or a WebGL error there, unless it takes that out of
 * `page.problems`. Options other than `skip`, `path` and `init` are those of Playwright's `newPage`.
 */
export function pageTest(name, ...rest) {
  const [body, { skip, path = TEST_PAGE, init = path === TEST_PAGE, ...options } = {}] = rest.reverse();
  test(name, { skip, timeout: 180_000 }, async (context) => {
    const page = await browser.newPage({ viewport: { width: 500, height: 400 }, ...options });
    context.after(() => page.close());
    page.problems = [];
    page.on("pageerror", (error) => page.problems.push(error.message));
    page.on(
      "console",
      (message) => /INVALID_|Too many active/.test(message.text()) && page.problems.push(message.text()),
    );
    await page.goto(server.url + path);
    if (init) await page.evaluate(() => raypick.init());
    await body(page, context);
    assert.deepEqual(page.problems, []);
  });
}

/** Puts the helpers of browser-looks.mjs on `window`, and mounts a widget with an empty scene. */
export const mountForLooks = (page, options) =>
  page.evaluate(async (options) => {
    Object.assign(window, await import("/tests/support/browser-looks.mjs"));
    await mount({ objects: [], ...options });
  }, options);

/** Waits until the page has answered the input so far, and drawn what that asks for. */
export const settled = (page) =>
  page.evaluate(async () => {
    const frame = () => new Promise(requestAnimationFrame);
    while (document.querySelector("canvas[aria-busy]")) await frame();
    await frame().then(frame);
  });

export async function read(page, reader, argument) {
  await settled(page);
  return page.evaluate(reader, argument);
}

export const colorsAt = (page, ...points) => read(page, (all) => all.map(([x, y]) => colorAt(x, y)), points);

/** The triangle of each pick since the last call, with null for a miss. */
export const takePicks = (page) => read(page, () => events.pick.splice(0).map(({ hit }) => hit?.triangle ?? null));

/** Each selected triangle as "object:triangle". */
export const selected = (page) =>
  read(page, () => widget.selection.flatMap(({ object, triangles }) => triangles.map((one) => `${object}:${one}`)));

/** With a looser default, for what has been through the page's layout. */
export const assertNear = (actual, expected, tolerance = 1e-6) => assertWithin(actual, expected, tolerance);
