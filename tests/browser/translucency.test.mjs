// Translucent surfaces against their blend along each pixel's ray.

import assert from "node:assert/strict";
import { assertNear, mountForLooks, pageTest } from "../support/browser.mjs";

/** `looks` has each object's red, green, blue and alpha. Counts the pixels that lie on one stack, by its depth. */
async function compareWithRays(looks) {
  await frames();
  const [data, { view }, counts] = [picture(), widget, { wrong: [], deep: 0 }];
  const stackAt = (x, y) => {
    const [origin, end] = [0, 1].map((depth) => unproject([x, y, depth], view));
    return scene.raycastAll({ origin, direction: subtract(end, origin) }).map(({ object }) => object);
  };
  for (let y = 2; y < 118; y += 2) {
    for (let x = 2; x < 118; x += 2) {
      const [stack, ...around] = [0, 1, 2, 3].map((at) => stackAt(x - 0.5 + (at & 1) * 2, y - 0.5 + (at & 2)));
      if (around.some((other) => `${other}` !== `${stack}`)) continue;
      const expected = stack.reduceRight((under, object) => {
        const [red, green, blue, alpha] = looks[object];
        return [red, green, blue, 1].map((value, channel) => value * alpha + under[channel] * (1 - alpha));
      }, CLEAR);
      const shown = data.subarray(((119 - y) * 120 + x) * 4);
      const gap = (value, channel) =>
        Math.abs(value * 255 - (channel < 3 ? (shown[channel] * shown[3]) / 255 : shown[3]));
      if (Math.max(...expected.map(gap)) > 5)
        counts.wrong.push(`${stack} at ${x} ${y} is ${shown.subarray(0, 4)}, not ${expected}`);
      if (stack.length >= 4) counts.deep++;
    }
  }
  return counts;
}

for (const projection of ["perspective", "orthographic"]) {
  pageTest(`objects inside and through each other blend in order from every side, ${projection}`, async (page) => {
    await mountForLooks(page, { style: "width:120px;height:120px", camera: { projection } });
    const looks = await page.evaluate(async () => {
      const part = (mesh, color, matrix, rest) => ({
        ...mesh,
        matrix,
        material: unlit({ baseColorFactor: color }, rest),
      });
      const white = unlit({ baseColorTexture: { index: 0 } }, { alphaMode: "BLEND" });
      const parts = [
        part(cube(), [0, 1, 0, 0.5], placement([0.1, 0, 0], [0.6, -0.6, 0.6]), { alphaMode: "BLEND" }),
        part(cube(), [1, 0, 0, 1]),
        part(cube(), [1, 1, 0, 1], placement([0, 0.1, 0], [0.2, 0.2, 0.2])),
        { ...mapped(quad()), material: white, matrix: [1, 0, 1, 0, 0, 1.3, 0, 0, -1, 0, 1, 0, 0, 0, 0.05, 1] },
      ];
      await show(gltfOf(parts, [imageOf(1, 1, () => [0, 0, 255, 102])]));
      scene.update(1, { opacity: 0.3 });
      // So many that they are drawn as instances.
      for (let at = 0; at < 40; at++) {
        const transform = placement([at * 1.2 - 0.6, 1.8, 0], [0.4, 0.3, 0.4]);
        scene.instance(2, { opacity: at % 2 ? 1 : 0.6, visible: at < 2, transform });
      }
      const instances = Array.from({ length: 2 }, (_, at) => [1, 1, 0, at % 2 ? 1 : 0.6]);
      return [[0, 1, 0, 0.5], [1, 0, 0, 0.3], [1, 1, 0, 1], [0, 0, 1, 0.4], ...instances];
    });
    for (const direction of [
      [1, 2, 5],
      [-1, -0.5, -5],
      [5, 1, -1],
      [-4, 1, 1],
      [1, 5, 0.5],
      [0.5, -5, 2],
    ]) {
      await page.evaluate((direction) => widget.fit(undefined, { direction }), direction);
      const { wrong, deep } = await page.evaluate(compareWithRays, looks);
      // Depths are compared to within half a pixel, and a tip can pass between the rays.
      assert.ok(wrong.length <= 12 && deep > 100, `${direction}: ${deep} deep, and ${wrong.join("; ")}`);
    }
  });
}

pageTest("a ghost shows the parts within, and lets picks, paint and labels through", async (page) => {
  await mountForLooks(page);
  const steps = await page.evaluate(async () => {
    const housing = scene.add({ ...cube(), color: "blue" });
    scene.add({ ...cube(), color: "#00ff00", transform: placement([0, 0, 0], [0.5, 0.5, 0.5]) });
    const steps = [];
    for (const change of [{}, { opacity: 0.2 }, { pickable: false }, { opacity: 0 }, { opacity: 1 }]) {
      scene.update(housing, change);
      await frames();
      const picked = widget.pick({ clientX: 100, clientY: 100 }).object;
      steps.push([colorAt(100, 100), pixel(60, 70)[3], picked, widget.locate([0, 0, 0.5]).visible]);
    }
    scene.update(housing, { opacity: 0.2 });
    widget.selection = [{ object: 1 }];
    await frames();
    return [...steps, colorAt(100, 100)];
  });
  assert.deepEqual(steps, [
    ["blue", 255, 0, false],
    ["green", 92, 0, true],
    ["green", 92, 1, true],
    ["green", 0, 1, true],
    ["blue", 255, 1, false],
    "red",
  ]);
});

pageTest("glass is translucent and picked, and an opaque material ignores its alpha", async (page) => {
  await mountForLooks(page);
  const found = await page.evaluate(async () => {
    const found = [];
    for (const material of [
      {
        pbrMetallicRoughness: { metallicFactor: 0 },
        extensions: { KHR_materials_transmission: { transmissionFactor: 1 } },
      },
      { pbrMetallicRoughness: { baseColorFactor: [1, 1, 1, 0] } },
      { pbrMetallicRoughness: { baseColorFactor: [1, 1, 1, 0.6] }, alphaMode: "MASK" },
      { pbrMetallicRoughness: { baseColorFactor: [1, 1, 1, 0.4] }, alphaMode: "MASK" },
      { pbrMetallicRoughness: { baseColorFactor: [1, 1, 1, 0] }, alphaMode: "BLEND" },
    ]) {
      await show(gltfOf([{ ...quad(), material }]));
      found.push([pixel(110, 120)[3] / 255, Number(widget.pick({ clientX: 110, clientY: 120 }) !== null)]);
    }
    return found;
  });
  assertNear(
    found,
    [
      [0.25, 1],
      [1, 1],
      [1, 1],
      [0, 0],
      [0, 0],
    ],
    0.01,
  );
});

pageTest(
  "light passes only where a material is no metal, and where its transmission's texture lets it",
  async (page) => {
    await mountForLooks(page);
    const found = await page.evaluate(async () => {
      const glass = (pbrMetallicRoughness, transmissionTexture) => ({
        pbrMetallicRoughness,
        extensions: { KHR_materials_transmission: { transmissionFactor: 1, transmissionTexture } },
      });
      const found = [];
      for (const material of [
        glass({}),
        glass({ metallicFactor: 0.5 }),
        glass({ metallicFactor: 0 }, { index: 0 }),
        glass({ metallicFactor: 0, baseColorTexture: { index: 0 } }, { index: 0 }),
        glass({ metallicRoughnessTexture: { index: 0 } }),
      ]) {
        await show(gltfOf([{ ...mapped(quad()), material }], [imageOf(16, 16, (x) => (x < 8 ? BLACK : WHITE))]));
        found.push([75, 125].map((x) => pixel(x, 110)[3] / 255));
      }
      return found;
    });
    assertNear(found, [1, 1, 0.625, 0.625, 1, 0.25, 1, 0.25, 0.25, 1], 0.01);
  },
);
