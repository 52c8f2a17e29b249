// What each tool and mode makes of real input.

import assert from "node:assert/strict";
import { needsData } from "../../scripts/lib/data.mjs";
import { assertNear, colorsAt, pageTest, read, selected, takePicks } from "../support/browser.mjs";
import { drag, holding, penStroke, touchscreen } from "../support/browser-input.mjs";

/** Objects 0 to 2 are 20 px squares at x = 50, 100 and 150 and y = 100. Object 3 hides behind object 0. */
const mountRow = (page, options) =>
  page.evaluate((options) => {
    const places = [
      [-1, 0, 0],
      [0, 0, 0],
      [1, 0, 0],
      [-1, 0, -1],
    ];
    return mount({ ...options, objects: places.map((at) => ({ ...quad(), transform: placement(at, [0.2, 0.2, 1]) })) });
  }, options);
const whole = (...objects) => objects.flatMap((object) => [`${object}:0`, `${object}:1`]);
const configure = (page, options) => page.evaluate((options) => widget.configure(options), options);
const selectCount = (page) => read(page, () => events.select.length);
const isInked = (page, x, y) => read(page, ([x, y]) => pixel(x, y)[3] > 200, [x, y]);

pageTest("Shift adds, Alt removes, and the mode option does the same", async (page) => {
  await page.evaluate(() => mount());
  await page.mouse.click(125, 125);
  await holding(page, "Shift", () => page.mouse.click(75, 75));
  await holding(page, "Alt", () => page.mouse.click(125, 125));
  await configure(page, { mode: "add" });
  await page.mouse.click(125, 125);
  await page.mouse.click(10, 10);
  await configure(page, { mode: "remove" });
  await page.mouse.click(75, 75);
  await page.evaluate(() => Object.assign(widget, { selection: [] }));
  const trianglesOf = (set) => set[0]?.triangles ?? [];
  const sent = await read(page, () => events.select);
  assert.deepEqual(
    sent.map(({ mode, gesture, selection }) => [mode, trianglesOf(gesture), trianglesOf(selection)]),
    [
      ["replace", [0], [0]],
      ["add", [1], [0, 1]],
      ["remove", [0], [1]],
      ["add", [0], [0, 1]],
      ["add", [], [0, 1]],
      ["remove", [1], [0]],
    ],
  );
});

pageTest("surface takes a face up to its angle, object takes all, and none only reports", async (page) => {
  await page.evaluate(() => mount({ tool: "none", objects: [cube()] }));
  await page.mouse.click(125, 125);
  assert.deepEqual([await takePicks(page), await selectCount(page)], [[0], 0]);
  assert.ok(await read(page, () => events.hover.length === 1 && String(pixel(125, 125)) === String(pixel(75, 75))));
  for (const [options, count] of [
    [{ tool: "surface" }, 2],
    [{ angle: 91 }, 12],
    [{ tool: "triangle" }, 1],
    [{ tool: "object" }, 12],
  ]) {
    await configure(page, options);
    await page.mouse.click(125, 125);
    assert.equal((await selected(page)).length, count, JSON.stringify(options));
  }
});

pageTest("a box shows its outline, and takes what is seen or, with through, all", async (page) => {
  await mountRow(page, { tool: "box" });
  await drag(
    page,
    [
      [20, 60],
      [120, 140],
    ],
    { release: false },
  );
  assert.deepEqual([await isInked(page, 70, 60), await selectCount(page)], [true, 0]);
  await page.mouse.up();
  assert.deepEqual([await selected(page), await isInked(page, 70, 60)], [whole(0, 1), false]);
  assert.deepEqual(await colorsAt(page, [50, 100], [100, 100], [150, 100]), ["red", "red", "green"]);
  await configure(page, { through: true });
  await drag(page, [
    [70, 140],
    [-50, 60],
  ]);
  assert.deepEqual([await selected(page), await selectCount(page), await takePicks(page)], [whole(0, 3), 2, []]);
  await drag(
    page,
    [
      [100, 100],
      [150, 100],
    ],
    { button: "right" },
  );
  assertNear(await read(page, () => widget.camera.position[0]), -5 * Math.SQRT1_2);
});

pageTest("a lasso takes what it encloses and not what it goes round", async (page) => {
  await mountRow(page, { tool: "lasso" });
  const horseshoe = [
    [30, 40],
    [170, 40],
    [170, 130],
    [130, 130],
    [130, 70],
    [70, 70],
    [70, 130],
    [30, 130],
  ];
  await drag(page, horseshoe, { release: false });
  assert.equal(await isInked(page, 100, 70), true);
  await page.mouse.up();
  assert.deepEqual(await selected(page), whole(0, 2));
});

pageTest("a brush paints as it goes, as wide as its radius, and selects once", async (page) => {
  await mountRow(page, { tool: "brush", brushRadius: 30 });
  await drag(
    page,
    [
      [40, 80],
      [100, 80],
    ],
    { release: false },
  );
  assert.deepEqual(await colorsAt(page, [50, 100], [100, 100], [150, 100]), ["red", "red", "green"]);
  assert.deepEqual([await selected(page), await isInked(page, 100, 50)], [[], true]);
  await page.mouse.up();
  assert.deepEqual([await selected(page), await selectCount(page)], [whole(0, 1), 1]);
  await configure(page, { brushRadius: 5 });
  await drag(page, [
    [40, 80],
    [100, 80],
  ]);
  assert.deepEqual(await selected(page), []);
});

for (const tool of ["box", "lasso", "brush"]) {
  pageTest(
    `${tool}: Escape, pointercancel, a second finger and a change of tool void it`,
    { hasTouch: true },
    async (page) => {
      await mountRow(page, { tool });
      await page.mouse.click(150, 100);
      const before = await selected(page);
      const assertUntouched = async () => {
        assert.deepEqual([await selected(page), await selectCount(page)], [before, 1]);
        assert.deepEqual(await colorsAt(page, [50, 100]), ["green"]);
      };
      const path = [
        [20, 80],
        [60, 95],
        [70, 130],
        [20, 130],
      ];
      await drag(page, path, { release: false });
      await page.keyboard.press("Escape");
      await page.mouse.up();
      await assertUntouched();

      const screen = await touchscreen(page);
      await screen.swipe(
        [
          [
            [30, 80],
            [70, 120],
          ],
        ],
        "touchCancel",
      );
      await assertUntouched();
      await screen.swipe(
        [
          [
            [30, 80],
            [70, 120],
          ],
        ],
        null,
      );
      await screen.send("touchStart", [
        [70, 120],
        [150, 150],
      ]);
      await screen.send("touchEnd");
      await assertUntouched();

      await drag(page, path, { release: false });
      await configure(page, { tool: "triangle" });
      await page.mouse.up();
      await assertUntouched();
    },
  );
}

pageTest(
  "a finger draws and two orbit, until a pen is seen; then one finger orbits",
  { hasTouch: true },
  async (page) => {
    await mountRow(page, { tool: "box" });
    const screen = await touchscreen(page);
    const turn = () => read(page, () => widget.camera.position[0]);
    await screen.swipe([
      [
        [20, 60],
        [70, 140],
      ],
    ]);
    assert.deepEqual([await selected(page), await turn()], [whole(0), 0]);
    await screen.swipe([
      [
        [50, 40],
        [80, 40],
      ],
      [
        [50, 160],
        [80, 160],
      ],
    ]);
    assert.ok((await turn()) < -1);
    await page.evaluate(() => Object.assign(widget, { camera: FRONT }));
    await penStroke(page, [
      [130, 60],
      [150, 100],
      [170, 140],
    ]);
    assert.deepEqual([await selected(page), await turn()], [whole(2), 0]);
    await screen.swipe([
      [
        [20, 60],
        [70, 60],
      ],
    ]);
    assert.deepEqual(await selected(page), whole(2));
    assertNear(await turn(), -5 * Math.SQRT1_2);
  },
);

pageTest("toggle flips what is clicked, and the widget takes whole objects and typed arrays", async (page) => {
  await mountRow(page, { tool: "object", mode: "toggle" });
  await page.evaluate(() => {
    widget.selection = [{ object: 0 }, { object: 1, triangles: Uint16Array.of(1) }];
    widget.highlight("last", [{ object: 2 }], "blue");
  });
  for (const x of [50, 100, 75]) await page.mouse.click(x, 100);
  assert.deepEqual(await selected(page), ["1:0"]);
  assert.deepEqual(await read(page, () => events.select.map(({ mode }) => mode)), Array(3).fill("toggle"));
  assert.deepEqual(await colorsAt(page, [153, 104]), ["blue"]);
});

pageTest("distance marks what would snap, measures between corners, and starts again on Escape", async (page) => {
  await page.evaluate(() => mount({ tool: "distance" }));
  await page.mouse.move(54, 146);
  assert.equal(await read(page, () => pixel(49, 150)[2] > 200), true);
  await page.mouse.click(100, 110);
  await page.keyboard.press("Escape");
  await page.mouse.click(54, 146);
  await page.mouse.click(153, 47);
  const [{ from, to, distance }, ...others] = await read(page, () => events.distance);
  assertNear([...from, ...to, distance], [-1, -1, 0, 1, 1, 0, Math.sqrt(8)]);
  assert.deepEqual([others, await selectCount(page), await colorsAt(page, [100, 99])], [[], 0, ["red"]]);
});

pageTest("a measurement goes with the object that it was made on", async (page) => {
  await page.evaluate(() => mount({ tool: "distance", hoverColor: "transparent" }));
  await page.mouse.click(50, 150);
  await page.mouse.click(150, 50);
  await page.evaluate(() => scene.add({ ...quad(-1), color: "blue" }));
  assert.deepEqual(await colorsAt(page, [100, 99]), ["red"]);
  await page.evaluate(() => scene.remove(0));
  assert.deepEqual(await colorsAt(page, [100, 99]), ["blue"]);
});

for (const file of ["fandisk.obj", "rear_case.stl"]) {
  pageTest(`the surface tool takes one whole face of ${file}`, needsData, async (page, context) => {
    // The face is found without the package: the largest patch of triangles that share a plane and are joined by
    // edges, among those that end in sharp edges all round.
    const face = await page.evaluate(async (file) => {
      await mount({ tool: "surface", objects: [], camera: null });
      await scene.load(`/models/bench/${file}`);
      const { positions, indices } = scene.geometry(0);
      const corner = (place) => [...positions.subarray(indices[place] * 3, indices[place] * 3 + 3)];
      const byEdge = new Map();
      const triangles = Array.from({ length: indices.length / 3 }, (_, index) => {
        const [a, b, c] = [0, 1, 2].map((side) => corner(index * 3 + side));
        const across = cross(subtract(b, a), subtract(c, a));
        const edges = [
          [a, b],
          [b, c],
          [c, a],
        ].map((ends) => ends.map(String).sort().join(" "));
        for (const edge of edges) byEdge.set(edge, [...(byEdge.get(edge) ?? []), index]);
        const middle = a.map((value, axis) => (value + b[axis] + c[axis]) / 3);
        return { edges, middle, normal: unit(across), area: Math.hypot(...across) };
      });
      const seen = new Set();
      let best = { area: 0 };
      for (const [seed, { normal }] of triangles.entries()) {
        if (seen.has(seed)) continue;
        const patch = new Set([seed]);
        let [area, isSharp] = [0, true];
        for (const index of patch) {
          seen.add(index);
          area += triangles[index].area;
          for (const other of triangles[index].edges.flatMap((edge) => byEdge.get(edge))) {
            const cosine = dot(normal, triangles[other].normal);
            if (cosine > 0.9999) patch.add(other);
            else isSharp &&= cosine < Math.cos(Math.PI / 8);
          }
        }
        if (isSharp && area > best.area) best = { area, normal, members: [...patch].sort((a, b) => a - b) };
      }
      const target = triangles[best.members.reduce((a, b) => (triangles[a].area > triangles[b].area ? a : b))].middle;
      const position = target.map((value, axis) => value + best.normal[axis] * Math.sqrt(best.area) * 0.01);
      widget.camera = { target, position };
      return best.members;
    }, file);
    await page.mouse.click(100, 100);
    assert.ok(face.length > 20);
    assert.deepEqual(await read(page, () => widget.selection), [{ object: 0, triangles: face }]);
    context.diagnostic(`the face has ${face.length} triangles`);
  });
}
