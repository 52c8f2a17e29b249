// The demo and the minimal page, used as a visitor would.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "../package/support/install.mjs";
import { pageTest } from "../support/browser.mjs";
import { drag } from "../support/browser-input.mjs";
import {
  CUBE,
  census,
  choose,
  clickModel,
  DEMO,
  downloadBy,
  drop,
  file,
  hitField,
  onCanvas,
  open,
  press,
  shows,
} from "../support/demo.mjs";
import { BOX_BUFFER, boxesGltf, obj, PUMP_NODES, plateWithHole } from "../support/files.mjs";
import { knot } from "../support/meshes.mjs";

pageTest("the minimal page turns magenta on a hit and blue on a miss", { path: "/minimal" }, async (page) => {
  await page.locator("canvas").waitFor();
  const { blue } = await census(page);
  assert.ok(blue > 10_000);
  await page.mouse.click(...(await onCanvas(page, -50, 50)));
  assert.equal((await census(page)).magenta, blue);
  await page.mouse.click(...(await onCanvas(page, 100, -100)));
  assert.equal((await census(page)).blue, blue);
});

/** Each control that is small, outside the window, covered or over another, or that hides the model when scrolled to. */
function faultsOfLayout(least) {
  const faults = [];
  const targets = "button, a, select, label:has(input), input:not([type=radio], [type=checkbox])";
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
  ["an upright phone", 320, 640, 16],
  ["a phone on its side", 700, 340, 16],
  ["a phone with text twice as large", 390, 800, 32],
]) {
  const phone = { path: "/", viewport: { width, height }, hasTouch: true, isMobile: true };
  pageTest(`on ${name} a tap picks, and every control works with the model in view`, phone, async (page) => {
    const session = await page.context().newCDPSession(page);
    await session.send("Page.setFontSizes", { fontSizes: { standard: fontSize } });
    await shows(page, "#model-summary", "Pipe elbow");
    await open(page, CUBE);
    assert.equal((await census(page)).red, 0);
    await page.touchscreen.tap(...(await onCanvas(page, 0, 10)));
    await shows(page, "#selection-summary", "1 triangle,");
    assert.equal(await page.textContent("#headline"), `Triangle ${await hitField(page, "Triangle")}`);
    assert.ok((await census(page)).red > 0);
    await choose(page, "Groups");
    await press(page, "Add group");
    for (const panel of ["Groups", "Labels", "Holes", "Pick", "Parts", "View"]) {
      await choose(page, panel);
      assert.deepEqual(await page.evaluate(faultsOfLayout, 44), []);
    }
    await page.setInputFiles("#model-files", file("empty.stl", ""));
    await shows(page, "#message", "Could not open empty.stl");
    const { y, height: tall } = await page.locator("#message").boundingBox();
    assert.ok(y > 0 && y + tall < height);
  });
}

pageTest("the demo's tools, switches, section and undo act on the model", DEMO, async (page) => {
  await open(page, CUBE);
  const reach = (await page.locator("canvas").boundingBox()).height / 2 - 2;
  const around = async () => [await onCanvas(page, -230, -reach), await onCanvas(page, 230, reach)];
  await choose(page, "Box");
  await drag(page, await around());
  await shows(page, "#selection-summary", "6 triangles, area 12");
  await page.getByLabel("Through").check();
  await drag(page, await around());
  await shows(page, "#selection-summary", "12 triangles, area 24");
  await choose(page, "Surface");
  await choose(page, "Remove");
  await clickModel(page, -40, 30);
  await shows(page, "#selection-summary", "10 triangles");
  assert.equal(await hitField(page, "Normal"), "0, 0, 1 (front)");
  await page.keyboard.press("Control+z");
  await shows(page, "#selection-summary", "12 triangles");

  await choose(page, "View");
  await page.fill("#section", "0.3");
  await shows(page, "#selection-summary", "area 24, counting what is cut off");
  await page.fill("#section", "1");
  await press(page, "Undo");
  await press(page, "Undo");
  assert.deepEqual([await page.isDisabled("#undo"), (await census(page)).red], [true, 0]);

  await choose(page, "Off");
  const plain = await census(page);
  await choose(page, "Creases");
  const creased = await census(page);
  await choose(page, "All");
  assert.equal(new Set([plain.light, creased.light, (await census(page)).light]).size, 3);
  await choose(page, "Off");
  await page.fill("#section", "0.3");
  const filled = await census(page);
  assert.ok(filled.drawn < plain.drawn * 0.8);
  await page.getByLabel("Fill the cut").uncheck();
  assert.notEqual((await census(page)).light, filled.light);
  await page.fill("#section", "1");
  assert.deepEqual(await census(page), plain);
  await choose(page, "Orthographic");
  assert.notEqual((await census(page)).drawn, plain.drawn);

  await choose(page, "Z");
  await choose(page, "Triangle");
  await clickModel(page, 0, -110);
  assert.equal(await hitField(page, "Normal"), "0, 0, 1 (front)");
});

pageTest("the panel names the red triangle after Undo and Clear, and Fit view fits the model", DEMO, async (page) => {
  await open(page, CUBE);
  const plain = await census(page);
  await clickModel(page, -40, 30);
  await page.mouse.move(0, 0);
  const [first, painted] = [await hitField(page, "Triangle"), await census(page)];
  assert.equal(await hitField(page, "Object"), "0");
  assert.match(await hitField(page, "Pick time"), /^[\d.]+ ms$/);
  await clickModel(page, -40, 31);
  await clickModel(page, 90, 30);
  assert.notEqual(await hitField(page, "Triangle"), first);
  await press(page, "Undo");
  assert.equal(await hitField(page, "Triangle"), first);
  assert.ok(Math.abs((await census(page)).red - painted.red) < 50);
  await press(page, "Zoom to it");
  assert.notEqual((await census(page)).drawn, plain.drawn);
  await press(page, "Fit view");
  assert.ok(Math.abs((await census(page)).drawn - plain.drawn) < 20);
  await press(page, "Clear");
  assert.deepEqual([await page.textContent("#hit"), await page.textContent("#headline")], ["", "Click a triangle."]);
  await press(page, "Undo");
  await press(page, "Undo");
  assert.equal(await page.isDisabled("#undo"), true, "the same click twice is one step");
});

pageTest("a .gltf is dropped with its .bin or in a folder; alone, it leaves the model as it is", DEMO, async (page) => {
  const gltf = boxesGltf([{ mesh: 0, name: "<b>Box</b>" }], "data/the%20box.bin");
  await shows(page, "#model-summary", "Pipe elbow");
  const before = await census(page);
  await drop(page, [file("box.gltf", gltf)]);
  await shows(
    page,
    "#message",
    /Could not open box.gltf: .*box.bin.*missing\. Choose the .gltf together with its .bin\.$/,
  );
  assert.deepEqual([await census(page), await page.isVisible("#loading")], [before, false]);

  await drop(page, [file("the box.bin", BOX_BUFFER), file("box.gltf", gltf)]);
  await shows(page, "#model-summary", "box.gltf · 12 triangles");
  await clickModel(page);
  assert.equal(await hitField(page, "Object"), "0, <b>Box</b>");
  assert.deepEqual([await page.isVisible("#message"), await page.locator("b").count()], [false, 0]);

  const folder = temporaryFolder();
  mkdirSync(join(folder, "data"));
  writeFileSync(join(folder, "data/the box.bin"), Buffer.from(BOX_BUFFER));
  writeFileSync(join(folder, "packed.gltf"), gltf);
  const [[x, y], session] = [await onCanvas(page), await page.context().newCDPSession(page)];
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", { type, x, y, data });
  await shows(page, "#model-summary", "packed.gltf · 12 triangles");
});

pageTest("a wasm file that does not arrive is told in a visitor's words", DEMO, async (page) => {
  await shows(page, "#model-summary", "Pipe elbow");
  const unavailable = (route) => route.fulfill({ status: 503 });
  await page.context().route("**/*.wasm", unavailable);
  await page.setInputFiles("#model-files", CUBE);
  await shows(page, "#message", /^Could not open cube.obj: a part of this page did not arrive/);
  await page.context().unroute("**/*.wasm");
  await open(page, CUBE);
  await page.context().route("**/*.wasm", unavailable);
  await page.reload();
  await shows(page, "#message", /^The demo cannot start: a part of this page did not arrive/);
});

pageTest("the part tree selects, hides, ghosts and isolates", DEMO, async (page) => {
  await shows(page, "#model-summary", "Pipe elbow");
  await drop(page, [file("box.bin", BOX_BUFFER), file("pump.gltf", boxesGltf(PUMP_NODES, "box.bin"))]);
  await shows(page, "#model-summary", "pump.gltf");
  await choose(page, "Parts");
  const act = (part, name) =>
    page.locator("#parts .row", { hasText: part }).getByRole("button", { name, exact: true }).click();
  const picked = async () => {
    await clickModel(page);
    const name = await hitField(page, "Object");
    await press(page, "Undo");
    return name;
  };
  const whole = await census(page);
  assert.deepEqual(await page.locator("#parts .name").allTextContents(), ["Pump", "Housing", "Rotor"]);
  await act("Rotor", "Parts inside");
  await act("Shaft", "Shaft");
  await shows(page, "#selection-summary", "12 triangles, area 2.16");
  await press(page, "Undo");
  assert.equal(await picked(), "0, Housing");

  for (const [part, name] of [
    ["Housing", "Hide"],
    ["Housing", "Ghost"],
    ["Rotor", "Isolate"],
  ]) {
    await act(part, name);
    assert.equal(await picked(), "1, Shaft");
    assert.ok((await census(page)).drawn < whole.drawn / 5, `${name} leaves only the shaft opaque`);
    await act(part, name);
    assert.deepEqual(await census(page), whole);
  }
  await act("Pump", "Hide");
  assert.equal(await page.locator('.hide[aria-pressed="true"]').count(), 4);
  await press(page, "Show all");
  assert.deepEqual(await census(page), whole);
});

pageTest("a progress bar shows each stage of a load, and goes when it ends", DEMO, async (page) => {
  await page.evaluate(() => {
    const loading = document.querySelector("#loading");
    window.stages = new Set();
    const note = () => loading.hidden || stages.add(loading.textContent.split(" ")[0]);
    new MutationObserver(note).observe(loading, { subtree: true, childList: true });
  });
  await open(page, file("knot.obj", obj(knot(20_000))));
  assert.deepEqual(await page.evaluate(() => [...stages]), ["Reading", "Parsing", "Building"]);
  assert.equal(await page.isVisible("#loading"), false);
});

pageTest("the face tool names a hole and a plane, and a selection is saved as STL", DEMO, async (page) => {
  await open(page, file("plate.obj", plateWithHole()));
  await choose(page, "Face");
  await clickModel(page, -20, 9);
  await shows(page, "#readout", "Hole, ⌀ 5.00");
  await clickModel(page, -70, 0);
  await shows(page, "#readout", "Plane, area 380.5");

  await open(page, file("saved.stl", await downloadBy(page, "Save STL")));
  await shows(page, "#model-summary", "64 triangles");
  await shows(page, "#readout", "Click a flat");
});
