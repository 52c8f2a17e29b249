// Scenes of many objects: how many calls they take, what is left out, and that the picture is still what picks find.

import assert from "node:assert/strict";
import { pageTest } from "../support/browser.mjs";

const start = (page, options) =>
  page.evaluate(async (options) => {
    Object.assign(window, await import("/tests/support/browser-crowds.mjs"));
    window.costOf = await mountCounting(options);
  }, options);

function assertMatches({ compared, wrong }, least = 500) {
  assert.ok(wrong === 0 && compared > least, `${wrong} of ${compared} pixels are wrong`);
}

for (const hasMultiDraw of [true, false]) {
  for (const [name, count, areInstances] of [
    ["20,000 different meshes", 20_000, false],
    ["10,000 instances", 10_000, true],
  ]) {
    const title = `${name}, ${hasMultiDraw ? "with" : "without"} multi-draw`;
    pageTest(`${title}: few calls, whatever is selected and in view`, async (page, context) => {
      await start(page, { hasMultiDraw, edges: true });
      const { costs, matches } = await page.evaluate(
        async ([count, areInstances]) => {
          const [costs, matches] = [{}, []];
          let ids;
          costs.first = await costOf(() => {
            ids = addSquares(count, { areInstances });
          });
          const painted = (object) => [[0, 1], [0], [1], []][(object >> 2) % 4];
          const colorOf = ({ object, triangle }) => (painted(object).includes(triangle) ? "red" : COLORS[object % 4]);
          widget.selection = ids.map((object) => ({ object, triangles: [0, 1] }));
          costs.selected = await costOf(() => zoomTo(1.01));
          costs.near = await costOf(() => zoomTo(0.05, [1, -1]));
          matches.push(compareColorsWithPicks(() => "red"));
          widget.selection = ids.map((object) => ({ object, triangles: painted(object) }));
          costs.partlySelected = await costOf(() => zoomTo(1.01));
          costs.half = await costOf(() => zoomTo(1, [2, 0]));
          costs.partlyNear = await costOf(() => zoomTo(0.05, [-1, 0.5]));
          matches.push(compareColorsWithPicks(colorOf));
          costs.away = await costOf(() => zoomTo(1, [9, 0]));
          return { costs, matches };
        },
        [count, areInstances],
      );
      context.diagnostic(JSON.stringify(costs));
      for (const match of matches) assertMatches(match);
      for (const { calls } of Object.values(costs)) assert.ok(calls < 120, `${calls} calls`);
      assert.ok(costs.first.frames <= 4 && costs.first.bytes < count * 300);
      // Surfaces, edges and paint.
      assert.equal(costs.selected.vertices, count * (6 + 12 + 6));
      assert.equal(costs.away.vertices, 0);
      // Without multi-draw, a few calls cannot leave out all that lies between scattered meshes.
      const share = hasMultiDraw || areInstances ? 0.01 : 0.7;
      assert.ok(costs.near.vertices < costs.selected.vertices * share);
    });
  }

  pageTest(`the picture follows random changes, ${hasMultiDraw ? "with" : "without"} multi-draw`, async (page) => {
    await start(page, { hasMultiDraw });
    const matches = await page.evaluate(async () => {
      const [random, colors, matches] = [seeded(5), new Map(), []];
      const below = (limit) => Math.floor(random() * limit);
      const anyOf = (list) => list[below(list.length)];
      const somewhere = () => placement([random() * 6 - 3, random() * 6 - 3, random()], [0.25, 0.25, 1]);
      const meshOf = (side) => sheet(side, side, (x, y) => [(x / side) * 2 - 1, (y / side) * 2 - 1, 0]);
      const put = (make) => {
        const color = anyOf(COLORS);
        const object = make({ transform: somewhere(), color });
        colors.set(object, color);
        return object;
      };
      const anyObject = () => anyOf([...colors.keys()]);
      const some = (count, change) => Array.from({ length: count }, change);
      const paints = { green: new Map(), red: new Map() };
      const repaint = (color) => {
        for (const { id, triangles } of scene.objects().filter(() => random() < 0.3)) {
          const share = anyOf([0, 0.2, 0.6, 1]);
          paints[color].set(id, new Set([...Array(triangles).keys()].filter(() => random() < share)));
        }
        const kept = [...paints[color]].filter(([object]) => colors.has(object));
        widget.highlight(
          color,
          kept.map(([object, triangles]) => ({ object, triangles: [...triangles] })),
          color === "red" ? color : "lime",
        );
      };
      const grow = () => {
        some(80, () => put((state) => scene.add({ ...meshOf(1 + below(3)), ...state })));
        const original = put((state) => scene.add({ ...meshOf(2), ...state }));
        some(40, () => put((state) => scene.instance(original, state)));
      };
      const changes = [
        () => some(3, () => scene.update(anyObject(), { transform: somewhere() })),
        () => some(1500, () => scene.update(anyObject(), { transform: somewhere() })),
        () => repaint("green"),
        () => repaint("red"),
        () => zoomTo(0.5 + random() / 2, [random() - 0.5, random() - 0.5]),
        () => some(20, () => scene.update(anyObject(), { visible: random() < 0.5 })),
        () =>
          some(5, () => {
            const [object, color] = [anyObject(), anyOf(COLORS)];
            scene.update(object, { color });
            colors.set(object, color);
          }),
        () =>
          some(10, () => {
            const object = anyObject();
            const positions = scene.geometry(object).positions.map((value) => -value);
            // The first corner is lost, or comes back opposite the last.
            positions[0] = random() < 0.3 ? Number.NaN : -positions.at(-3);
            scene.update(object, { positions });
          }),
        () =>
          some(Math.floor(colors.size * anyOf([0.1, 0.6])), () => {
            const object = anyObject();
            scene.remove(object);
            colors.delete(object);
          }),
        grow,
        () => repaint("red"),
      ];
      grow();
      repaint("green");
      for (let step = 0; step < changes.length * 4; step++) {
        await costOf(changes[step % changes.length]);
        const paintOf = ({ object, triangle }) => ["red", "green"].find((it) => paints[it].get(object)?.has(triangle));
        // Where red and green paint share a pixel over yellow, they have its colour, and so get a rim.
        matches.push(compareColorsWithPicks((hit) => paintOf(hit) ?? colors.get(hit.object), 1));
      }
      return matches;
    });
    for (const match of matches) assertMatches(match, 100);
  });
}

for (const [areInstances, hasMultiDraw] of [
  [false, true],
  [false, false],
  [true, true],
]) {
  const title = `10,000 ${areInstances ? "instances" : "meshes"}, ${hasMultiDraw ? "with" : "without"} multi-draw`;
  pageTest(`${title}: one image takes few calls, also painted and as ghosts`, async (page, context) => {
    await start(page, { hasMultiDraw, style: "width:100px;height:100px" });
    const { opaque, ghosts, matches } = await page.evaluate(async (areInstances) => {
      const texture = await createImageBitmap(new ImageData(Uint8ClampedArray.of(0, 0, 255, 255, 255, 255, 0, 255), 2));
      const meshOf = (square) => ({ ...quad(), uvs: Array(8).fill(square % 2 ? 0.75 : 0.25), texture });
      const imageOf = ({ object }) => (object % 2 && !areInstances ? "yellow" : "blue");
      const ids = addSquares(10_000, { areInstances, meshOf });
      await costOf(() => ids.map((id) => scene.update(id, { color: "white" })));
      const callsOf = async (...view) => (await costOf(() => zoomTo(...view))).calls;
      const opaque = [await callsOf(1.01), await callsOf(1, [2, 0]), await callsOf(0.05)];
      const matches = [compareColorsWithPicks(imageOf)];
      widget.selection = ids.map((object) => ({ object, triangles: [0] }));
      opaque.push(await callsOf(1.01));
      await callsOf(0.03);
      // Over an image, paint has an outline.
      matches.push(compareColorsWithPicks((hit) => (hit.triangle === 0 ? "red" : imageOf(hit)), 3));
      for (const id of ids) scene.update(id, { opacity: 0.5 });
      return { opaque, ghosts: [await callsOf(1.01), await callsOf(0.2)], matches };
    }, areInstances);
    context.diagnostic(`${opaque}; as ghosts ${ghosts}`);
    for (const match of matches) assertMatches(match, 100);
    assert.ok(Math.max(...opaque) < 60 && Math.max(...ghosts) < 200);
  });
}

pageTest("pooled meshes keep their own images and holes, which may come late", async (page) => {
  await start(page);
  const matches = await page.evaluate(async () => {
    const imageOf = (...bytes) => createImageBitmap(new ImageData(Uint8ClampedArray.from(bytes), 1));
    const images = { blue: await imageOf(0, 0, 255, 255), cyan: await imageOf(0, 255, 255, 255) };
    images.clear = await imageOf(0, 0, 0, 0);
    const ids = addSquares(16, { meshOf: () => ({ ...quad(), uvs: [0, 0, 1, 0, 1, 1, 0, 1] }) });
    const matches = [];
    for (const [run, painted] of [[0], [1], [4], [3, "red"]]) {
      const nameFor = (object) => (run ? ["blue", "green", "clear", "cyan"][Math.floor(object / run) % 4] : "green");
      await costOf(() => {
        for (const id of ids) {
          const texture = images[nameFor(id)] ?? null;
          scene.update(id, { texture, color: texture ? "white" : "lime" });
        }
        widget.selection = painted ? ids.map((object) => ({ object, triangles: [0, 1] })) : [];
      });
      matches.push(
        compareColorsWithPicks(
          ({ object }) => (nameFor(object) !== "clear" && painted) || nameFor(object),
          painted ? 6 : 0,
        ),
      );
    }
    return matches;
  });
  for (const match of matches) assertMatches(match);
});

pageTest("meshes that fill several pools go up once, and keep their own colours", async (page) => {
  await start(page, { style: "width:60px;height:60px" });
  const { cost, match } = await page.evaluate(async () => {
    // Unused vertices fill a pool without giving a software GPU much to draw.
    const positions = new Float32Array(30_000 * 3);
    positions.set(quad().positions, positions.length - 12);
    const indices = quad().indices.map((index) => index + 29_996);
    const colors = Uint8Array.from(positions, (_, at) => (at % 3 === 1 ? 255 : 0));
    const cost = await costOf(() => {
      for (let object = 0; object < 81; object++) {
        const transform = placement(
          [((object % 9) - 4) * 0.44, (Math.floor(object / 9) - 4) * 0.44, 0],
          [0.22, 0.22, 1],
        );
        scene.add({ positions, indices, ...(object % 2 && { colors }), transform, color: "yellow" });
      }
    });
    return { cost, match: compareColorsWithPicks(({ object }) => (object % 2 ? "green" : "yellow")) };
  });
  assertMatches(match, 100);
  assert.ok(cost.frames > 1 && cost.calls < 20 && cost.bytes < 81 * 30_000 * 20 * 1.01, JSON.stringify(cost));
});

pageTest("of coincident objects the first is drawn, whether it is pooled or not", async (page) => {
  const colors = await page.evaluate(async () => {
    const large = { positions: [...quad().positions, ...Array(3 << 16).fill(0)], indices: quad().indices };
    const at = (x) => placement([x, 0, 0], [0.5, 0.5, 1]);
    await mount({
      objects: [
        { ...quad(), transform: at(-1), color: "blue" },
        { ...large, transform: at(-1), color: "yellow" },
        { ...large, transform: at(1), color: "cyan" },
        { ...quad(), transform: at(1), color: "magenta" },
      ],
    });
    return [colorAt(50, 100), colorAt(150, 100)];
  });
  assert.deepEqual(colors, ["blue", "cyan"]);
});

pageTest("what a clip plane cuts off, or lies behind the camera, is not drawn", async (page) => {
  await start(page);
  const [all, clipped, behind] = await page.evaluate(async () => [
    await costOf(() => addSquares(400)),
    await costOf(() => widget.configure({ clip: [[1, 0, 0, -1]] })),
    await costOf(() => Object.assign(widget, { camera: { projection: "perspective", target: [0, 0, 9] } })),
  ]);
  assert.deepEqual([all.vertices, clipped.vertices, behind.vertices], [2400, 600, 0]);
});

for (const areInstances of [false, true]) {
  pageTest(`a change to one of many ${areInstances ? "instances" : "meshes"} uploads one record`, async (page) => {
    await start(page);
    const found = await page.evaluate(async (areInstances) => {
      await costOf(() => addSquares(10_000, { areInstances }));
      const moved = await costOf(() => scene.update(5001, { transform: placement([0, 0, 1]) }));
      const shown = colorAt(120, 120);
      const recolored = await costOf(() => scene.update(5001, { color: "red" }));
      return [moved.bytes, shown, recolored.bytes, colorAt(120, 120)];
    }, areInstances);
    assert.deepEqual(found, [64, "yellow", 64, "red"]);
  });
}

for (const areInstances of [false, true]) {
  pageTest(`a camera move among 100,000 ${areInstances ? "instances" : "meshes"} seldom uploads`, async (page) => {
    await start(page, { style: "width:60px;height:60px" });
    const { orbit, pan, zoom, match } = await page.evaluate(async (areInstances) => {
      widget.camera = { projection: "perspective", position: [0, 0, 9] };
      await costOf(() => addSquares(100_000, { areInstances }));
      const bytesOf = async (steps, move) => {
        const all = [];
        for (const step of steps) all.push((await costOf(() => move(step))).bytes);
        return all;
      };
      const orbit = await bytesOf([1.5, 3], (angle) => {
        widget.camera = { position: [9 * Math.sin(angle), 1, 9 * Math.cos(angle)] };
      });
      const zoom = await bytesOf([1 / 50, 1 / 64, 1 / 80, 1 / 100], (share) => zoomTo(share));
      const pan = await bytesOf([0.01, 0.02, 0.03], (x) => zoomTo(1 / 100, [x, 0]));
      return { orbit, pan, zoom, match: compareColorsWithPicks(({ object }) => COLORS[object % 4]) };
    }, areInstances);
    assert.deepEqual(orbit, [0, 0]);
    // Instances take four bytes each, of those in view. Zooming far in writes the records again, once.
    assert.ok(Math.max(...pan) <= (areInstances ? 100 : 0), `${pan}`);
    assert.equal(zoom.filter((bytes) => bytes > 4 * 100_000).length, 1, `${zoom}`);
    assertMatches(match, 100);
  });
}

pageTest("two widgets follow one scene's changes, each at its own pace", async (page) => {
  const colors = await page.evaluate(async () => {
    await mount({ objects: [quad(), quad(1)] });
    const first = canvas;
    await mount({ scene, objects: [] });
    scene.update(1, { color: "blue" });
    await frames();
    const colors = [colorAt(75, 75, first), colorAt(75, 75)];
    first.style.display = "none";
    await frames();
    scene.update(1, { color: "yellow" });
    for (let left = 3; left > 0; left--) {
      scene.update(0, { color: "cyan" });
      await frames();
    }
    first.style.display = "block";
    await frames(3);
    return [...colors, colorAt(75, 75, first), colorAt(75, 75)];
  });
  assert.deepEqual(colors, ["blue", "blue", "yellow", "yellow"]);
});
