// Opening files in the demo, and what it says when that fails.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "../package/support/install.mjs";
import { pageTest } from "../support/browser.mjs";
import {
  CUBE,
  census,
  choose,
  clickModel,
  DEMO,
  drop,
  file,
  hitField,
  onCanvas,
  open,
  openWithWidget,
  shows,
} from "../support/demo.mjs";
import { BOX_BUFFER, boxesGltf, obj, plateWithHole } from "../support/files.mjs";
import { knot } from "../support/meshes.mjs";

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
  assert.deepEqual([await page.isVisible("#message"), await page.locator("b:has-text('Box')").count()], [false, 0]);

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

pageTest(
  "of several files one opens, the other models are a choice away, and all else is named",
  DEMO,
  async (page) => {
    await shows(page, "#model-summary", "Pipe elbow");
    await drop(page, [
      file("plate <i>.obj", plateWithHole()),
      CUBE,
      file("a.stl", ""),
      file("part.step", "ISO-10303-21;"),
      file("cube.mtl", ""),
    ]);
    await shows(page, "#model-summary", "cube.obj");
    await shows(page, "#message", "Left out");
    assert.deepEqual(await page.locator("#message p").allTextContents(), [
      "Could not open a.stl: the file is empty",
      "One model is shown at a time. The list below also has plate <i>.obj.",
      "Left out, since raypick does not read the format: part.step.",
    ]);
    await page.selectOption("#given-models", "plate <i>.obj");
    await shows(page, "#model-summary", "plate <i>.obj");
    await page.selectOption("#given-models", "a.stl");
    await shows(page, "#message", /^Could not open a.stl/);
    assert.equal(await page.inputValue("#given-models"), "plate <i>.obj");
    await open(page, CUBE);
    assert.equal(await page.isVisible("#given-models"), false);
  },
);

pageTest(
  "a file with nothing to show is refused in plain words, and the model and its marks stay",
  DEMO,
  async (page) => {
    await openWithWidget(page, CUBE);
    await clickModel(page);
    await page.mouse.move(0, 0);
    await shows(page, "#selection-summary", "2 triangles");
    const before = await census(page);
    const holed = "v nan nan nan\nv nan 0 0\nv 0 inf 0\nf 1 2 3\n";
    for (const [model, words] of [
      [file("empty.glb", ""), "the file is empty"],
      [file("bare.stl", "solid a\nendsolid a\n"), "no triangles"],
      [file("nan.obj", holed), "NaN or infinite"],
    ]) {
      await drop(page, [model]);
      await shows(page, "#message", new RegExp(`^Could not open ${model.name}: .*${words}`));
      assert.deepEqual([await census(page), await page.evaluate(() => widget.scene.objects().length)], [before, 1]);
    }
    await open(page, file("some.obj", `${holed}v 0 0 0\nv 1 0 0\nv 0 1 0\nf 4 5 6\n`));
    await shows(page, "#message", "some.obj: 1 of 2 triangles was left out");
  },
);

pageTest("without a network a file fails in plain words, and opens once it is back", DEMO, async (page) => {
  await shows(page, "#model-summary", "Pipe elbow");
  await page.context().setOffline(true);
  await page.setInputFiles("#model-files", CUBE);
  await shows(page, "#message", /^Could not open cube.obj: a part of this page did not arrive. Check the connection/);
  await choose(page, "Explore an assembly");
  await shows(page, "#model-summary", "Gear motor");
  await page.context().setOffline(false);
  await open(page, CUBE);
  assert.equal(await page.isVisible("#message"), false);
});
