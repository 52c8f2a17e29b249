// The demo's part tree, and how it and the picture follow each other.

import assert from "node:assert/strict";
import { assembly } from "../support/assemblies.mjs";
import { pageTest } from "../support/browser.mjs";
import { holding } from "../support/browser-input.mjs";
import {
  census,
  choose,
  clickAt,
  clickModel,
  DEMO,
  downloadBy,
  drop,
  file,
  hitField,
  objLines,
  onModel,
  open,
  openWithWidget,
  press,
  shows,
} from "../support/demo.mjs";
import { BOX_BUFFER, boxesGltf, PUMP_NODES } from "../support/files.mjs";
import { box } from "../support/solids.mjs";

const rows = (page) => page.locator("#parts .name").allTextContents();
const rowOf = (page, part) => page.locator("#parts li").filter({ has: page.getByText(part, { exact: true }) });

async function act(page, part, name) {
  await rowOf(page, part).hover();
  await rowOf(page, part).getByRole("button", { name, exact: true }).click();
  await page.mouse.move(0, 0);
}

/** Waits until the row with this mark has this name, and lies in the part of the list that is on show. */
const isInView = (page, mark, name) =>
  page.waitForFunction(
    ([mark, name]) => {
      const [row, view] = [`#parts ${mark}`, "#parts-view"].map((one) => document.querySelector(one));
      const [inner, outer] = [row, view].map((one) => one?.getBoundingClientRect());
      return (
        row?.querySelector(".name").textContent === name && inner.top >= outer.top && inner.bottom <= outer.bottom + 1
      );
    },
    [mark, name],
  );

/** Boxes in a row along x, 3 apart, each after its own lines. */
const boxesObj = (...heads) =>
  file("boxes.obj", heads.map((head, at) => `${head}\n${objLines(box([3 * at, 0, 0], [3 * at + 2, 2, 2]))}`).join(""));

pageTest("the part tree selects, hides, ghosts and isolates", DEMO, async (page) => {
  await shows(page, "#model-summary", "Pipe elbow");
  await drop(page, [file("box.bin", BOX_BUFFER), file("pump.gltf", boxesGltf(PUMP_NODES, "box.bin"))]);
  await shows(page, "#model-summary", "pump.gltf");
  const picked = async () => {
    await clickModel(page);
    const name = await hitField(page, "Object");
    await press(page, "Undo");
    return name;
  };
  const whole = await census(page);
  assert.deepEqual(await rows(page), ["Pump", "Housing", "Rotor"]);
  await act(page, "Rotor", "Parts inside");
  await act(page, "Shaft", "Shaft");
  await shows(page, "#selection-summary", "12 triangles, area 2.16");
  assert.equal(await page.textContent("#headline"), "Shaft");
  await press(page, "Undo");
  assert.equal(await picked(), "0, Housing");

  for (const [part, name] of [
    ["Housing", "Hide"],
    ["Housing", "Ghost"],
    ["Rotor", "Isolate"],
  ]) {
    await act(page, part, name);
    assert.equal(await picked(), "1, Shaft");
    assert.ok((await census(page)).drawn < whole.drawn / 5, `${name} leaves only the shaft opaque`);
    await act(page, part, name);
    assert.deepEqual(await census(page), whole);
  }
  await act(page, "Pump", "Hide");
  assert.equal(await page.locator('.hide[aria-pressed="true"]').count(), 4);
  await press(page, "Show all");
  assert.deepEqual(await census(page), whole);

  for (const hide of [() => page.keyboard.press("h"), () => page.dblclick("#hide-selected")]) {
    await clickModel(page);
    await shows(page, "#headline", "Housing");
    await hide();
    assert.equal(await picked(), "1, Shaft");
    await press(page, "Bring back");
    assert.deepEqual(await census(page), whole);
  }
});

pageTest("among 2,500 parts the tree follows picks and hovers, and the picture follows it", DEMO, async (page) => {
  const range = Array.from({ length: 50 }, (_, at) => at);
  const shelves = range.map((y) => ({
    name: `Shelf ${y}`,
    translation: [0, 3 * y, 0],
    children: range.map((x) => 50 + 50 * y + x),
  }));
  const tiles = range.flatMap((y) =>
    range.map((x) => ({ name: `Größe <${x}, ${y}>`, mesh: 0, translation: [3 * x, 0, 0] })),
  );
  await openWithWidget(page, file("store.gltf", assembly([...shelves, ...tiles], range)));
  await page.evaluate(() => widget.fit(undefined, { direction: [0, 0, 1] }));
  assert.ok((await rows(page)).length < 40, "only rows in view are made");

  await page.mouse.move(...(await onModel(page, [30, 135, 0])));
  await isInView(page, ".hovered", "Shelf 45");
  await clickAt(page, [120, 90, 0]);
  await isInView(page, ".current", "Größe <40, 30>");
  assert.equal(await page.textContent("#headline"), "Größe <40, 30>");
  await page.mouse.move(...(await onModel(page, [6, 6, 0])));
  await isInView(page, ".hovered", "Shelf 2");
  await page.mouse.move(0, 0);
  await isInView(page, ".current", "Größe <40, 30>");

  const plain = await census(page);
  await rowOf(page, "Größe <41, 30>").hover();
  assert.notDeepEqual(await census(page), plain);
  await holding(page, "Shift", () => page.getByText("Größe <41, 30>").click());
  const selected = () => page.evaluate(() => widget.selection.map(({ object }) => widget.scene.object(object).name));
  assert.deepEqual(await selected(), ["Größe <40, 30>", "Größe <41, 30>"]);

  await page.getByRole("searchbox").pressSequentially("49> GROSSE <17");
  assert.deepEqual(await rows(page), ["Shelf 49", "Größe <17, 49>"]);
  await page.keyboard.press("Enter");
  assert.deepEqual(await selected(), ["Größe <17, 49>"]);
  await page.getByRole("searchbox").fill("nothing");
  await shows(page, "#parts-summary", "No part has that name");
  await page.keyboard.press("Enter");
  assert.deepEqual(await selected(), ["Größe <17, 49>"]);
  await clickAt(page, [15, 15, 0]);
  await isInView(page, ".current", "Größe <5, 5>");
  assert.equal(await page.getByRole("searchbox").inputValue(), "");
});

pageTest("a node of several meshes has a row for each, and a click takes one", DEMO, async (page) => {
  await openWithWidget(page, file("pair.gltf", assembly([{ mesh: 1 }])));
  assert.deepEqual(await rows(page), ["pair", "Mesh 1", "Mesh 2"]);
  await clickAt(page, [3.2, 0.5, 0]);
  await isInView(page, ".current", "Mesh 2");
  await shows(page, "#selection-summary", /^2 triangles/);
});

pageTest("each `o` of an OBJ has a row, and hiding one leaves its labels whole", DEMO, async (page) => {
  const model = boxesObj("", "o Seat\ng wood", "g cloth", "o Leg\ng wood");
  await openWithWidget(page, model);
  assert.deepEqual(await rows(page), ["boxes.obj", "Seat", "Leg", "In no group"]);
  await clickAt(page, [7, 1, 2]);
  await isInView(page, ".current", "Seat");
  await shows(page, "#selection-summary", /^24 triangles/);
  await press(page, "Undo");
  await choose(page, "Label a scan");
  await choose(page, "Part");
  await clickAt(page, [7, 1, 2]);
  await shows(page, '[data-label="1"] output', /^24 /);
  const saved = await downloadBy(page, "Save PLY");

  await choose(page, "Explore an assembly");
  const seen = async () => {
    const points = await Promise.all([1, 4, 7, 10].map((x) => onModel(page, [x, 1, 2])));
    return page.evaluate(
      (all) => all.map(([clientX, clientY]) => widget.pick({ clientX, clientY })?.point[2] > 1.9),
      points,
    );
  };
  await act(page, "Leg", "Isolate");
  assert.deepEqual(await seen(), [false, false, false, true]);
  await act(page, "Leg", "Isolate");
  await act(page, "Seat", "Hide");
  assert.deepEqual(await seen(), [true, false, false, true]);

  // It is a label that hides them, of which the visitor's own must know nothing.
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  const { drawn } = await census(page);
  await act(page, "Leg", "Isolate");
  await press(page, "Fit view");
  assert.ok((await census(page)).drawn > drawn, "the view fits what shows");
  await choose(page, "Label a scan");
  await press(page, "Fit view");
  assert.deepEqual(await seen(), [true, true, true, true]);
  assert.deepEqual(await downloadBy(page, "Save PLY"), saved);
  await press(page, "Undo");
  await shows(page, '[data-label="0"] output', /^48 /);
  await press(page, "Redo");
  assert.equal(await page.isDisabled("#redo"), true);
  await page.fill("#label-number", "65535");
  await press(page, "Add label");
  await choose(page, "Part");
  await clickAt(page, [1, 1, 2]);
  await shows(page, '[data-label="65535"] output', /^12 /);
  await choose(page, "Explore an assembly");
  assert.deepEqual(await seen(), [false, false, false, true]);
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await page.locator("#labels-kept", { hasText: "are kept" }).waitFor({ state: "attached" });
  await page.reload();
  await open(page, model);
  for (const [label, count] of [
    [0, 12],
    [1, 24],
    [65535, 12],
  ])
    await shows(page, `[data-label="${label}"] output`, `${count} triangles`);
});
