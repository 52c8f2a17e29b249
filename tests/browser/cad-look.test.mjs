// What `edges: "faces"`, painted edges, `xray` and a cap's hatching look like.

import assert from "node:assert/strict";
import { assertNear, colorsAt, pageTest, read } from "../support/browser.mjs";
import { roundedPlate, turned } from "../support/solids.mjs";

const mountSolid = (page, triangles, options) =>
  page.evaluate(
    async ([positions, options]) => {
      await mount({ objects: [{ positions, color: "white" }], ...options });
      await idle();
    },
    [triangles.flat(2), options],
  );

/** How many CSS pixels of full ink `edges` add to each stretch of the middle row. The background must be opaque. */
const inkOf = (page, edges, stretches) =>
  page.evaluate(
    async ([edges, stretches]) => {
      const rows = [];
      for (const shown of [false, edges]) {
        widget.configure({ edges: shown });
        await idle();
        rows.push(picture().subarray((canvas.height / 2 + 9) * canvas.width * 4));
      }
      return stretches.map(([from, to]) => {
        let ink = 0;
        for (let x = from * devicePixelRatio; x < to * devicePixelRatio; x++) {
          ink += (rows[0][x * 4] - rows[1][x * 4]) / (rows[0][x * 4] - 20);
        }
        return ink / devicePixelRatio;
      });
    },
    [edges, stretches],
  );

const around = (...columns) => columns.map((x) => [x - 4, x + 4]);

for (const deviceScaleFactor of [1, 2, 3]) {
  pageTest(
    `lines are one CSS pixel wide at a pixel ratio of ${deviceScaleFactor}`,
    { deviceScaleFactor },
    async (page) => {
      const camera = { projection: "orthographic", position: [0.003, 0, 5], target: [0.003, 0, 0], fov: 43.6028 };
      await mountSolid(page, roundedPlate(1), { background: "white", selectionColor: "blue", camera });
      for (const edges of ["creases", "faces"]) {
        const [ink] = await inkOf(page, edges, around(25));
        assert.ok(ink > 0.9 && ink < 1.3, `${edges}: ${ink}`);
      }
      const painted = await page.evaluate(async () => {
        widget.selection = [{ object: 0, edges: scene.topology(0).edges.map(({ id }) => id) }];
        await idle();
        const row = picture().subarray((canvas.height / 2) * canvas.width * 4);
        const columns = Array.from({ length: 10 * devicePixelRatio }, (_, x) => (x + 20 * devicePixelRatio) * 4);
        return columns.reduce((sum, at) => sum + (row[at + 2] - row[at]) / 255, 0);
      });
      assertNear(painted, deviceScaleFactor + 1, 0.7);
    },
  );
}

pageTest("tangent edges are fainter, silhouettes follow the camera, and facets have no lines", async (page) => {
  // From the side, a wall lies between two rounded corners, whose far ends are the outline.
  const standing = roundedPlate(2).map((triangle) => triangle.map(([x, y, z]) => [x, z + 1, -y]));
  await mountSolid(page, standing, { background: "white" });
  const [tangent, blend, wall] = await inkOf(page, "faces", [...around(50), [30, 46], [54, 146]]);
  assert.ok(tangent > 0.25 && tangent < 0.5, `${tangent}`);
  assertNear([blend, wall], [0, 0], 0.02);

  const profile = [
    [0, -1],
    [1, -1],
    [1, 1],
    [0, 1],
  ];
  await page.evaluate((positions) => {
    scene.remove(0);
    scene.add({ positions, color: "white" });
  }, turned(profile, 64).flat(2));
  for (const position of [
    [5, 0.3, 0],
    [-2, 4.6, 0],
  ]) {
    await page.evaluate((position) => void Object.assign(widget, { camera: { position, up: [0, 0, 1] } }), position);
    const [left, right, between] = await inkOf(page, "faces", [...around(50, 150), [56, 144]]);
    assertNear([left, right, between], [1, 1, 0], 0.25);
    assertNear(await inkOf(page, "creases", around(50)), [0], 0.1);
  }
});

pageTest("edges are tinted and painted, hidden paint shows with xray, and a cap is hatched", async (page) => {
  await page.evaluate(async () => {
    const behind = { ...quad(), transform: placement([1, 0, -2], [0.5, 0.5, 1]) };
    await mount({ tool: "edge", hoverColor: "blue", selectionColor: "red", objects: [cube(), behind] });
  });
  await page.mouse.move(100, 44);
  assert.deepEqual(await colorsAt(page, [70, 50], [70, 54], [50, 100]), ["blue", "green", "green"]);
  await page.mouse.click(100, 44);
  await page.mouse.move(100, 100);
  await page.evaluate(() => {
    widget.configure({ tool: "none" });
    widget.highlight(
      "behind",
      [{ object: 1, triangles: [0, 1], edges: scene.topology(1).edges.map(({ id }) => id) }],
      "blue",
    );
  });
  assert.deepEqual(await colorsAt(page, [70, 50], [160, 100], [175, 100]), ["red", "blue", "blue"]);
  const hiddenBlue = () => read(page, () => [pixel(140, 100)[2], pixel(124, 100)[2], pixel(110, 100)[2]]);
  assert.deepEqual(await hiddenBlue(), [0, 0, 0]);
  await page.evaluate(() => widget.configure({ xray: true }));
  const [face, edge, beside] = await hiddenBlue();
  assert.ok(face > 40 && face < 100 && edge > 40 && beside === 0, `${[face, edge, beside]}`);

  const contrast = (cap) =>
    page.evaluate(async (cap) => {
      widget.configure({ clip: [[0, 0, -1, 0]], cap });
      await idle();
      const greens = Array.from({ length: 20 }, (_, x) => pixel(70 + x, 100)[1]);
      return Math.max(...greens) - Math.min(...greens);
    }, cap);
  assert.equal(await contrast(false), 0);
  assert.ok((await contrast(true)) > 40);
});

pageTest("an edge is picked and painted over another renderer", async (page) => {
  await page.evaluate(() => overThree({ tool: "edge" }));
  await page.mouse.click(44, 100);
  const colors = await read(page, () => [50, 56].map((x) => colorAt(x, 120, overlay())));
  assert.deepEqual(colors, ["red", "clear"]);
});

pageTest(
  "a large mesh's lines, painted or not, come over several frames after its vertices have moved",
  async (page) => {
    const [painted, moved] = await page.evaluate(async () => {
      const sheetOf = (size) => sheet(200, 200, (x, y) => [(x / 100 - 1) * size, (y / 100 - 1) * size, 0]);
      await mount({ objects: [{ ...sheetOf(1), color: "white" }], background: "white", selectionColor: "blue" });
      const darkestAfter = async (x, change) => {
        const darkest = () => Math.min(...[x - 1, x].map((column) => pixel(column, 100)[0]));
        await idle();
        change();
        await new Promise(requestAnimationFrame);
        const first = darkest();
        await idle();
        return [first, darkest()];
      };
      widget.selection = [{ object: 0, edges: scene.topology(0).edges.map(({ id }) => id) }];
      const painted = await darkestAfter(75, () => scene.update(0, { positions: sheetOf(0.5).positions }));
      widget.selection = [];
      widget.configure({ edges: "faces" });
      return [painted, await darkestAfter(25, () => scene.update(0, { positions: sheetOf(1.5).positions }))];
    });
    for (const [first, last] of [painted, moved]) assert.ok(first > 190 && last < 160, `${[first, last]}`);
  },
);
