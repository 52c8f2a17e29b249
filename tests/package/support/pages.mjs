// Opens pages in Chromium, for tests.

import assert from "node:assert/strict";
import { after } from "node:test";
import { launchChromium } from "../../../scripts/lib/browsers.mjs";
import { serve } from "../../../scripts/lib/serve.mjs";

export const STRICT_POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

let launched;
after(async () => (await launched)?.close());

/** Serves until the test ends, and returns the address. */
export async function serveFor(context, mounts, options) {
  const server = await serve(mounts, options);
  context.after(() => server.close());
  return server.url;
}

/** `problems` gathers uncaught errors, unhandled rejections and breaches of the page's policy. */
export async function openPage(context, url, { prepare, ...options } = {}) {
  launched ??= launchChromium();
  const page = await (await launched).newPage({ viewport: { width: 800, height: 600 }, ...options });
  context.after(() => page.close());
  page.setDefaultTimeout(120_000);
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => /Content Security Policy/i.test(message.text()) && problems.push(message.text()));
  await prepare?.(page);
  await page.goto(url);
  return { page, problems };
}

/** Unlike `waitForFunction`, this evaluates no text in the page, which a strict policy forbids. */
export async function until(condition) {
  for (const deadline = Date.now() + 120_000; !(await condition()); ) {
    assert.ok(Date.now() < deadline, `never true: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

/** Clicks this far from the middle of an element. */
export async function clickNearMiddle(locator, right = 0, down = 0) {
  const { width, height } = await locator.boundingBox();
  await locator.click({ position: { x: width / 2 + right, y: height / 2 + down } });
}

/** For the pages in ../app, which show the quad and tell what happens in their body's data attributes. */
export async function assertLoadsAndPicks({ page, problems }, { readInWorker = 1 } = {}) {
  const told = () => page.evaluate(() => ({ ...document.body.dataset }));
  await until(async () => (await told()).loaded || problems.length > 0);
  assert.deepEqual(problems, []);
  await clickNearMiddle(page.locator("canvas"), 20, 20);
  await clickNearMiddle(page.locator("canvas"), -20, -20);
  await until(async () => (await told()).picks?.split(" ").length >= 2);
  assert.deepEqual(await told(), { loaded: "0", picks: "0 1", readInWorker: String(readInWorker) });
  assert.deepEqual(problems, []);
}
