// The demo's groups: made, edited, kept, saved and restored.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pageTest } from "../support/browser.mjs";
import {
  addGroup,
  CUBE,
  census,
  choose,
  clickModel,
  DEMO,
  downloadBy,
  drop,
  file,
  names,
  open,
  press,
  restore,
  shows,
  valuesOf,
} from "../support/demo.mjs";
import { obj } from "../support/files.mjs";
import { cube } from "../support/meshes.mjs";

const LONG_CUBE = file(
  "cube.obj",
  obj({ ...cube(), positions: cube().positions.map((value, at) => value * (at % 3 ? 1 : 1.2)) }),
);

pageTest("groups are saved, fit the same model under any name, and refuse what does not fit", DEMO, async (page) => {
  const name = "<img src=x onerror=alert(1)>";
  await open(page, CUBE);
  await addGroup(page, name);
  const saved = JSON.parse(await downloadBy(page, "Save JSON"));
  const group = { name, color: "#f5b301", set: [{ object: 0, triangles: [0, 1] }] };
  const { fingerprint } = saved.model;
  assert.deepEqual(saved, { version: 1, model: { name: "cube.obj", triangles: [12], fingerprint }, groups: [group] });

  await press(page, "Delete");
  assert.equal((await census(page)).yellow, 0);
  await drop(page, [file("saved.json", JSON.stringify(saved)), { ...CUBE, name: "again.obj" }]);
  await shows(page, "#groups li", "area 4");
  await shows(page, "#model-summary", "again.obj");
  assert.deepEqual([await names(page), await page.locator("img").count()], [[name], 0]);

  const withGroup = (change) => ({ ...saved, groups: [{ ...group, ...change }] });
  await page.setInputFiles("#groups-file", file("bad.json", "{"));
  await shows(page, "#message", "it is not JSON");
  for (const [content, words] of [
    [null, "not a file of saved groups"],
    [{ ...saved, version: 2 }, "it is version 2"],
    [{ ...saved, model: { name: "ball.stl", triangles: [80] } }, "another model, ball.stl"],
    [withGroup({ color: "url(x)" }), "group 1 has no #rrggbb colour"],
    [withGroup({ set: [{ object: 1, triangles: [0] }] }), "group 1 names an object"],
    [withGroup({ set: [{ object: 0, triangles: [12] }] }), "group 1 names a triangle"],
  ]) {
    await restore(page, content);
    await shows(page, "#message", words);
  }
  assert.ok((await census(page)).yellow > 1000);

  await restore(page, withGroup({ name: "Other" }));
  await shows(page, "dialog", "has 1 group already");
  await press(page, "Keep both");
  await page.locator("#groups li").nth(1).waitFor();
  assert.deepEqual(await names(page), [name, "Other"]);

  await open(page, LONG_CUBE);
  const unmarked = { ...saved, model: { name: "die.obj", triangles: [12] } };
  for (const [content, answer, expected] of [
    [saved, "Cancel", 0],
    [unmarked, "Use them", 1],
  ]) {
    await restore(page, content);
    await shows(page, "dialog", `another model with as many triangles, ${content.model.name}`);
    await press(page, answer);
    await census(page);
    assert.equal((await names(page)).length, expected);
  }
});

pageTest("groups that release 7fc0587 saved open whole", DEMO, async (page) => {
  const saved = JSON.parse(readFileSync(new URL("saved/elbow-7fc0587.groups.json", import.meta.url), "utf8"));
  await shows(page, "#model-summary", "Pipe elbow");
  await choose(page, "Groups");
  await restore(page, saved);
  await page.locator("#groups li").nth(1).waitFor();
  assert.ok((await census(page)).yellow > 1000);
  assert.deepEqual(JSON.parse(await downloadBy(page, "Save JSON")).groups, saved.groups);
});

pageTest("groups that overlap open whole, and labels leave them so", DEMO, async (page) => {
  const groupOf = (name, triangles) => ({ name, color: "#f5b301", set: [{ object: 0, triangles }] });
  const groups = [groupOf("A", [0, 1, 2]), groupOf("B", [1, 2, 3])];
  await open(page, CUBE);
  await restore(page, { version: 1, model: { name: "cube.obj", triangles: [12] }, groups });
  await choose(page, "Label a scan");
  await choose(page, "Object");
  await clickModel(page);
  await shows(page, '[data-label="1"]', "12 triangles");
  await shows(page, "#labels-kept", "are kept");
  await page.reload();
  await open(page, CUBE);
  await shows(page, '[data-label="1"]', "12 triangles");
  await choose(page, "Inspect a part");
  await choose(page, "Groups");
  assert.deepEqual(JSON.parse(await downloadBy(page, "Save JSON")).groups, groups);
});

pageTest("groups come back after another model, a link and a reload", DEMO, async (page) => {
  await open(page, CUBE);
  await addGroup(page, "Front");
  const painted = await census(page);
  await open(page, { ...LONG_CUBE, name: "long.obj" });
  assert.deepEqual(await names(page), []);
  await open(page, CUBE);
  assert.deepEqual([await names(page), await census(page)], [["Front"], painted]);

  await page.click("#menu");
  await page.getByRole("link", { name: "Minimal" }).click();
  await page.getByRole("link", { name: "Back to the demo" }).click();
  await shows(page, "#message", "Open cube.obj again");
  await open(page, CUBE);
  await page.reload();
  await open(page, CUBE);
  assert.deepEqual(await names(page), ["Front"]);
});

pageTest("where the browser cannot keep groups, it asks before they go", DEMO, async (page) => {
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await open(page, CUBE);
  await addGroup(page, "Front");
  await shows(page, "#kept", "cannot keep");
  const painted = await census(page);
  const long = { ...LONG_CUBE, name: "long.obj" };
  await page.setInputFiles("#model-files", long);
  await press(page, "Cancel");
  assert.deepEqual([await census(page), await names(page)], [painted, ["Front"]]);

  await page.click("#menu");
  const asked = page.waitForEvent("dialog").then(async (dialog) => (await dialog.dismiss()) ?? dialog.type());
  await page.getByRole("link", { name: "Minimal" }).click({ noWaitAfter: true });
  assert.equal(await asked, "beforeunload");

  await page.setInputFiles("#model-files", long);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click('dialog [value="Save JSON"]')]);
  assert.equal(JSON.parse(readFileSync(await download.path(), "utf8")).groups[0].name, "Front");
  await shows(page, "#model-summary", "long.obj");
});

pageTest("groups differ in name and colour, can be renamed, and a double click deletes one", DEMO, async (page) => {
  await open(page, CUBE);
  await addGroup(page);
  for (let more = 0; more < 11; more++) {
    await page.locator("#groups .select").first().dispatchEvent("click");
    await page.dispatchEvent("#add-group", "click");
  }
  assert.equal(new Set(await valuesOf(page, "color")).size, 12);
  await page.locator("#groups [type=text]").nth(1).fill("Seal");
  await page.locator("#groups .delete").first().dblclick();
  assert.deepEqual((await names(page)).slice(0, 2), ["Seal", "Group 3"]);
  await addGroup(page);
  assert.equal(new Set(await names(page)).size, 12);
  for (let step = 0; step < 4; step++) await press(page, "Undo");
  assert.deepEqual((await names(page)).slice(0, 2), ["Group 1", "Group 2"]);
});
