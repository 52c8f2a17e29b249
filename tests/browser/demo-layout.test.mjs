// The demo on small screens.

import assert from "node:assert/strict";
import { pageTest } from "../support/browser.mjs";
import { CUBE, census, choose, file, hitField, onCanvas, open, press, shows } from "../support/demo.mjs";

/** Each control that is small, outside the window, covered or over another, or that hides the model when scrolled to. */
function faultsOfLayout(least) {
  const faults = [];
  const targets = "button, summary, a, select, label:has(input), input:not([type=radio], [type=checkbox])";
  for (const target of document.querySelectorAll(targets)) {
    if (!target.checkVisibility({ visibilityProperty: true })) continue;
    target.scrollIntoView({ block: "nearest", inline: "nearest" });
    const { x, y, width, height, right } = target.getBoundingClientRect();
    const model = document.querySelector("canvas").getBoundingClientRect();
    const checks = {
      small: Math.min(width, height) < least,
      outside: x < -1 || right > innerWidth + 1,
      covered: !target.contains(document.elementFromPoint(x + width / 2, y + height / 2)),
      overprinted: target.matches("button, label") && target.scrollWidth > target.clientWidth + 1,
      "without the model": model.top < 0 || model.bottom > innerHeight || model.height < 120,
    };
    for (const [fault, isSo] of Object.entries(checks))
      if (isSo) faults.push(`${target.id || target.textContent}: ${fault}`);
  }
  const header = document.querySelector("header");
  return header.scrollWidth > innerWidth || document.documentElement.scrollWidth > innerWidth ? ["too wide"] : faults;
}

for (const [name, width, height, fontSize] of [
  ["a narrow phone", 320, 640, 16],
  ["a short phone", 360, 560, 16],
  ["a phone on its side", 560, 360, 16],
  ["a phone with text twice as large", 390, 800, 32],
]) {
  const phone = { path: "/", viewport: { width, height }, hasTouch: true, isMobile: true };
  pageTest(`on ${name} a tap picks, and every control works with the model in view`, phone, async (page) => {
    const session = await page.context().newCDPSession(page);
    await session.send("Page.setFontSizes", { fontSizes: { standard: fontSize } });
    await shows(page, "#model-summary", "Pipe elbow");
    await open(page, CUBE);
    await choose(page, "Triangle");
    assert.equal((await census(page)).red, 0);
    await page.touchscreen.tap(...(await onCanvas(page, 0, 10)));
    await shows(page, "#selection-summary", "1 triangle,");
    assert.equal(await page.textContent("#headline"), `Triangle ${await hitField(page, "Triangle")}`);
    assert.ok((await census(page)).red > 0);
    await choose(page, "Groups");
    await press(page, "Add group");
    const check = async () => assert.deepEqual(await page.evaluate(faultsOfLayout, 44), []);
    for (const [job, ...panels] of [
      ["Inspect a part", "Details", "Holes", "Groups", "View"],
      ["Label a scan", "Labels"],
      ["Explore an assembly", "Parts"],
    ]) {
      await choose(page, job);
      for (const panel of panels) await choose(page, panel).then(check);
    }
    await choose(page, "Label a scan");
    for (const tool of ["Segment", "Brush"]) await choose(page, tool).then(check);
    await page.click("#menu summary");
    assert.deepEqual(
      await page.evaluate(faultsOfLayout, 44).then((all) => all.filter((one) => /elbow|Large/.test(one))),
      [],
    );
    await page.keyboard.press("Escape");
    await page.setInputFiles("#model-files", file("empty.stl", ""));
    await shows(page, "#message", "Could not open empty.stl");
    const { y, height: tall } = await page.locator("#message").boundingBox();
    assert.ok(y > 0 && y + tall < height);
  });
}

const SHORT = { path: "/", viewport: { width: 360, height: 560 }, hasTouch: true, isMobile: true };
pageTest(
  "on 360 × 560 the model has most of the height in every job, and the readout is clear of it",
  SHORT,
  async (page) => {
    for (const [job, sample] of [
      ["Inspect a part", "elbow"],
      ["Label a scan", "arch"],
      ["Explore an assembly", "motor"],
    ]) {
      await choose(page, job);
      await shows(page, "#model-summary", sample);
      const [model, readout] = await Promise.all(["canvas", "#readout"].map((one) => page.locator(one).boundingBox()));
      assert.ok(model.height > 0.58 * 560, `${model.height}`);
      assert.ok(readout.y + readout.height <= model.y);
      assert.ok(
        await page.locator("#readout").evaluate((line) => line.scrollHeight <= line.clientHeight + 1),
        "it is whole",
      );
    }
  },
);
