// Queries pass through the holes that materials cut. picture.test.mjs compares those holes with the picture's.

import assert from "node:assert/strict";
import { assertNear, mountForLooks, pageTest } from "../support/browser.mjs";

/** Object 0 has a hole of radius 0.7 round its middle vertex, and 1 is a plate behind it. */
const mountFence = async (page) => {
  await mountForLooks(page);
  await page.evaluate(async () => {
    scene.add({ ...mapped(sheet(2, 2, (x, y) => [x - 1, y - 1, 0])), texture: holed(GREEN, 256) });
    scene.add({ ...quad(-1), transform: placement([0.2, 0.1, 0], [0.2, 0.2, 1]) });
    await frames();
  });
};

pageTest("rays and picks pass through a hole only with cutouts, which the widget has on", async (page) => {
  await mountFence(page);
  const found = await page.evaluate(() => {
    const ray = down(0.3, 0.05);
    const objects = (options) => [
      scene.raycast(ray, options).object,
      scene.raycastAll(ray, options)[0].object,
      scene.raycastMany(Float64Array.of(...ray.origin, ...ray.direction), options).object[0],
      scene.pick(115, 102.5, widget.view, options).object,
    ];
    return [
      objects(),
      objects({ cutouts: true }),
      objects({ cutouts: false }),
      widget.pick({ clientX: 115, clientY: 97.5 }).object,
    ];
  });
  assert.deepEqual(found, [[0, 0, 0, 0], [1, 1, 1, 1], [0, 0, 0, 0], 1]);
  await page.mouse.click(115, 97);
  assert.equal(await page.evaluate(() => widget.selection[0].object), 1);
});

pageTest("a resting hover follows a new texture and a new side", async (page) => {
  await mountFence(page);
  await page.mouse.move(115, 97);
  const hovered = await page.evaluate(async () => {
    const hovered = [];
    for (const change of [{}, { texture: quarters() }, { side: "back" }]) {
      scene.update(0, change);
      await frames(3);
      hovered.push(events.hover.at(-1).hit.object);
    }
    return hovered;
  });
  assert.deepEqual(hovered, [1, 0, 1]);
});

pageTest("snaps take a corner behind a hole and no vertex in it, and a near miss takes its rim", async (page) => {
  await mountFence(page);
  const found = await page.evaluate(() => {
    const pick = (x, y, options) => scene.pick(x, y, widget.view, { cutouts: true, ...options });
    return {
      plain: pick(101, 101, { snap: 8, cutouts: false }).snap.point,
      through: ["vertices", "features"].map((snapTo) => pick(101, 101, { snap: 8, snapTo }).snap.point),
      solid: pick(148, 148, { snap: 8 }).snap.point,
      miss: pick(70, 100, { radius: 3 }),
      rim: pick(70, 101, { radius: 8 }).point,
    };
  });
  assertNear(
    [found.plain, ...found.through, found.solid],
    [
      [0, 0, 0],
      [0, -0.1, -1],
      [0, -0.1, -1],
      [1, 1, 0],
    ],
  );
  assert.equal(found.miss, null);
  assertNear(found.rim, [-0.7, 0.02, 0], 0.05);
});

pageTest("the closest point to one over a hole is on its rim", async (page) => {
  await mountFence(page);
  const rows = await page.evaluate(() => {
    scene.update(0, { transform: placement([0, 0, 0], [-2, 2, 1]) });
    const random = seeded(3);
    return Array.from({ length: 40 }, () => {
      const [x, y, z] = [random() * 3 - 1.5, random() * 3 - 1.5, random()];
      const options = { cutouts: true, objects: [0] };
      const [hit, cut] = [{}, { clip: [[1, 0, 0, -1.9]] }].map((more) =>
        scene.closest([x, y, z], { ...options, ...more }),
      );
      const isSolid = scene.raycast(down(hit.point[0] * 1.0001, hit.point[1] * 1.0001), options) !== null;
      const expected = [Math.hypot(z, Math.max(1.4 - Math.hypot(x, y), 0)), Math.hypot(z, 1.9 - x), z, 1];
      return [
        [hit.distance, cut.distance, scene.closest([x, y, z], { objects: [0] }).distance, Number(isSolid)],
        expected,
      ];
    });
  });
  for (const [found, expected] of rows) assertNear(found, expected, 0.025);
});

pageTest("visible-only selection gives what rays at pixel centres and centroids see", async (page) => {
  await mountForLooks(page, { style: "width:90px;height:70px", camera: { projection: "perspective" } });
  const rounds = await page.evaluate(async () => {
    const grid = (cells, z) => sheet(cells, cells, (x, y) => [(x * 2) / cells - 1, (y * 2) / cells - 1, z]);
    const material = unlit({ baseColorTexture: { index: 0 } }, { alphaMode: "MASK" });
    const fences = [mapped(quad(0.6)), mapped(grid(23, 0.3), 2), mapped(grid(3, 0), 3)];
    await show(
      gltfOf(
        fences.map((mesh) => ({ ...mesh, material })),
        [holed(GREEN)],
      ),
    );
    scene.add(grid(70, -0.3));
    scene.add({ ...grid(9, -0.6), side: "back" });
    return [
      [0.1, 0.2, 1],
      [1, 0.7, 1],
      [0.3, -0.2, -1],
    ].map((direction) => {
      widget.fit(undefined, { direction });
      const [{ view }, options, seen] = [widget, { cutouts: true }, new Set()];
      for (let at = 0; at < 90 * 70; at++) {
        const hit = scene.pick((at % 90) + 0.5, Math.floor(at / 90) + 0.5, view, options);
        if (hit) seen.add(`${hit.object}:${hit.triangle}`);
      }
      for (const { id, triangles } of scene.objects()) {
        for (let triangle = 0; triangle < triangles; triangle++) {
          const [x, y] = project(scene.pointAt({ object: id, triangle, barycentric: [1, 1, 1] }), view);
          const hit = scene.pick(x, y, view, options);
          if (hit?.object === id && hit.triangle === triangle) seen.add(`${id}:${triangle}`);
        }
      }
      const keys = (options) =>
        scene
          .select({ box: [0, 0, 90, 70] }, view, options)
          .flatMap(({ object, triangles }) => triangles.map((one) => `${object}:${one}`));
      return {
        differing: [...seen.symmetricDifference(new Set(keys(options)))],
        seen: seen.size,
        without: keys({}).length,
      };
    });
  });
  assert.deepEqual(
    rounds.map(({ differing }) => differing),
    [[], [], []],
  );
  assert.ok(rounds[0].seen > rounds[0].without + 300, JSON.stringify(rounds));
});
