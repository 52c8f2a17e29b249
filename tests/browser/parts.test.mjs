// The part tool, and how a 3MF is drawn.

import assert from "node:assert/strict";
import { needsData } from "../../scripts/lib/data.mjs";
import { assembly } from "../support/assemblies.mjs";
import { colorsAt, pageTest, read, selected } from "../support/browser.mjs";
import { holding } from "../support/browser-input.mjs";
import { quad } from "../support/meshes.mjs";
import { modelXml, objectXml, packed } from "../support/three-mf.mjs";

const mountFile = (page, file, options) =>
  page.evaluate(
    async ([bytes, options]) => {
      await mount({ ...options, objects: [] });
      await scene.load(Uint8Array.from(bytes));
      await frames();
    },
    [[...Buffer.from(file)], options],
  );
const whole = (...objects) => objects.flatMap((object) => [`${object}:0`, `${object}:1`]);

pageTest("the part tool tints and takes the objects of a node, or else the object", async (page) => {
  // Objects 0 and 1 are at x = 100 and 130, their node's child is above them, and an instance below.
  const nodes = [
    { mesh: 1, scale: [0.2, 0.2, 1], children: [1] },
    { mesh: 0, translation: [0, 5, 0] },
  ];
  await mountFile(page, assembly(nodes), { tool: "part" });
  await page.evaluate(() => scene.instance(0, { transform: placement([0, -1, 0], [0.2, 0.2, 1]) }));
  const pixels = () =>
    read(page, () => [pixel(103, 104), pixel(133, 104), pixel(103, 54), pixel(103, 154)].map(String));
  const plain = await pixels();
  const tinted = async () => (await pixels()).map((value, place) => value !== plain[place]);

  await page.mouse.move(130, 100);
  assert.deepEqual(await tinted(), [true, true, false, false]);
  await page.mouse.move(100, 50);
  assert.deepEqual(await tinted(), [false, false, true, false]);
  await page.mouse.click(130, 100);
  assert.deepEqual(await selected(page), whole(0, 1));
  await holding(page, "Shift", () => page.mouse.click(100, 150));
  assert.deepEqual(await selected(page), whole(0, 1, 3));
  await page.evaluate(() => scene.remove(0));
  await page.mouse.click(130, 100);
  assert.deepEqual(await selected(page), whole(1));
});

pageTest("the part tool takes one `o` of an OBJ, and the object tool all", needsData, async (page) => {
  const at = await page.evaluate(async () => {
    await mount({ tool: "part", objects: [] });
    await scene.load("/cases/three-objects.obj");
    widget.fit(undefined, { direction: [0.1, 0.1, 1] });
    await idle();
    for (let y = 5; y < 200; y += 4)
      for (let x = 5; x < 200; x += 4) {
        const { triangle = 0 } = widget.pick({ clientX: x, clientY: y }) ?? {};
        if (triangle >= 12 && triangle < 24) return [x, y];
      }
  });
  await page.mouse.click(...at);
  assert.deepEqual(
    await selected(page),
    Array.from({ length: 12 }, (_, t) => `0:${12 + t}`),
  );
  await page.evaluate(() => widget.configure({ tool: "object" }));
  await page.mouse.click(...at);
  assert.equal((await selected(page)).length, 36);
});

pageTest("a 3MF has its colours by object, triangle and corner, also where mirrored", async (page) => {
  const colors = ["#ff0000", "#00ff00", "#0000ff"];
  const resources = [
    `<basematerials id="8">${colors.map((color) => `<base name="${color}" displaycolor="${color}00"/>`).join("")}</basematerials>`,
    `<m:colorgroup id="9">${colors.map((color) => `<m:color color="${color}"/>`).join("")}</m:colorgroup>`,
    objectXml(1, quad(), 'pid="8" pindex="2"'),
    objectXml(2, quad(), 'pid="8" pindex="1"', ['p1="0"']),
    objectXml(3, quad(), "", ['pid="9" p1="0" p2="1" p3="2"']),
  ];
  const item = (id, scale, x, y) => `<item objectid="${id}" transform="${scale} 0 0 0 0.8 0 0 0 1 ${x} ${y} 0"/>`;
  const build = item(1, 0.8, -1, 1) + item(2, 0.8, 1, 1) + item(3, 0.8, -1, -1) + item(2, -0.8, 1, -1);
  await mountFile(page, packed(modelXml(resources.join(""), build)));
  assert.deepEqual(await colorsAt(page, [50, 50], [170, 70], [130, 30], [130, 170], [170, 130]), [
    "blue",
    "red",
    "green",
    "red",
    "green",
  ]);
  assert.deepEqual(await colorsAt(page, [17, 188], [87, 187], [88, 117], [30, 130]), ["red", "green", "blue", "grey"]);
});
