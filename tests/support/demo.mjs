// What a visitor does on the demo's page.

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { dataFolder } from "../../scripts/lib/data.mjs";
import { obj } from "./files.mjs";
import { idle } from "./idle.mjs";
import { cube } from "./meshes.mjs";

export const DEMO = { path: "/", viewport: { width: 1000, height: 570 } };
export const file = (name, content) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
export const CUBE = file("cube.obj", obj(cube()));

export const shows = (page, selector, text) => page.locator(selector).filter({ hasText: text }).waitFor();
export const hitField = (page, name) => page.locator(`dt:text-is("${name}") + dd`).textContent();

export async function open(page, model) {
  await shows(page, "#model-summary", "·");
  // The model before may have the same name.
  await page.locator("#model-summary").evaluate((summary) => summary.replaceChildren());
  await page.setInputFiles("#model-files", model);
  await shows(page, "#model-summary", model.name);
}

/** A point so many pixels from the middle of the canvas. */
export async function onCanvas(page, right = 0, down = 0) {
  const { x, y, width, height } = await page.locator("canvas").boundingBox();
  return [x + width / 2 + right, y + height / 2 + down];
}

/** Counts the canvas's pixels of each kind. */
export async function census(page) {
  await page.evaluate(idle);
  return page.evaluate(() => {
    const canvas = document.querySelector("canvas");
    const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    context.drawImage(canvas, 0, 0);
    const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
    const counts = { drawn: 0, red: 0, yellow: 0, blue: 0, magenta: 0, light: 0 };
    for (let at = 0; at < data.length; at += 4) {
      if (data[at + 3] < 255) continue;
      const strong = [0, 1, 2].map((channel) => Number(data[at + channel] > 110)).join("");
      const name = { 100: "red", 110: "yellow", "001": "blue", 101: "magenta" }[strong];
      if (name) counts[name]++;
      counts.drawn++;
      counts.light += data[at + 1];
    }
    return counts;
  });
}

/** Asks for more tools where it is not among the job's own. */
export async function choose(page, name) {
  const radio = page.getByRole("radio", { name, exact: true });
  await page.locator("body[data-job]").waitFor();
  const isTool = await page.locator("#tools").getByText(name, { exact: true }).count();
  if (isTool && !(await radio.isVisible())) await page.click("#more-tools");
  await radio.click();
}
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

export async function clickModel(page, right = 0, down = 0) {
  await page.mouse.click(...(await onCanvas(page, right, down)));
}

export async function downloadBy(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return readFileSync(await download.path());
}

export async function drop(page, files) {
  const dataTransfer = await page.evaluateHandle(
    (files) => {
      const transfer = new DataTransfer();
      for (const [name, bytes] of files) transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    files.map(({ name, buffer }) => [name, [...buffer]]),
  );
  await page.dispatchEvent("canvas", "drop", { dataTransfer });
}

export const valuesOf = (page, type) =>
  page.locator(`#groups [type=${type}]`).evaluateAll((all) => all.map(({ value }) => value));
export const names = (page) => valuesOf(page, "text");
export const restore = (page, saved) => page.setInputFiles("#groups-file", file("saved.json", JSON.stringify(saved)));

export async function addGroup(page, name = "") {
  await choose(page, "Inspect a part");
  await choose(page, "Surface");
  await choose(page, "Groups");
  await clickModel(page, -40, 30);
  await page.fill("#group-name", name);
  await press(page, "Add group");
}

/** Another tab of the same browser, with this model open. */
export async function secondTab(page, model) {
  const [tab] = await Promise.all([page.waitForEvent("popup"), page.evaluate(() => void window.open("/"))]);
  tab.on("pageerror", (error) => page.problems.push(error.message));
  await open(tab, model);
  await choose(tab, "Inspect a part");
  await choose(tab, "Groups");
  return tab;
}

/** One of the public test files. */
export const dataFile = (path) => file(basename(path), readFileSync(join(dataFolder, path)));

/** Triangles, each three points, as an OBJ file with all of their digits. */
export const objFile = (name, triangles) => file(name, objLines(triangles));

export function objLines(triangles) {
  const facet = (corners) => `${corners.map((corner) => `v ${corner.join(" ")}\n`).join("")}f -3 -2 -1\n`;
  return triangles.map(facet).join("");
}

/** Puts the demo's widget on `window`, by which a test finds where to click. Opening a model configures it. */
export const exposeWidget = (page) =>
  page.evaluate(async () => {
    const { prototype } = (await import("raypick")).Widget;
    const { configure } = prototype;
    prototype.configure = function (options) {
      window.widget = this;
      return configure.call(this, options);
    };
  });

export async function openWithWidget(page, model) {
  await exposeWidget(page);
  await open(page, model);
}

export async function onModel(page, point) {
  const [box, { x, y }] = await Promise.all([
    page.locator("canvas").boundingBox(),
    page.evaluate((point) => widget.locate(point), point),
  ]);
  return [box.x + x, box.y + y];
}

export async function clickAt(page, ...points) {
  for (const point of points) await page.mouse.click(...(await onModel(page, point)));
}
