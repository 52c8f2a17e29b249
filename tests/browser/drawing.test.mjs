// What the widget draws, and how little it draws again.

import assert from "node:assert/strict";
import { assertNear, colorsAt, pageTest, read, selected, settled, takePicks } from "../support/browser.mjs";
import { drag } from "../support/browser-input.mjs";

pageTest("later highlights cover earlier ones, the selection covers all, and alpha counts", async (page) => {
  await page.evaluate(async () => {
    await mount({ selectionColor: "cyan", background: "rgb(10 20 30)" });
    window.lower = [{ object: 0, triangles: [0] }];
    widget.highlight("first", [{ object: 0, triangles: [1, 0] }], "blue");
    widget.highlight("second", lower, "magenta");
    widget.highlight("first", [{ object: 0, triangles: [0, 1] }]);
  });
  const both = () => colorsAt(page, [125, 125], [75, 75]);
  assert.deepEqual(await both(), ["magenta", "blue"]);
  await page.evaluate(() => Object.assign(widget, { selection: lower }));
  assert.deepEqual(await both(), ["cyan", "blue"]);
  await page.evaluate(() => [Object.assign(widget, { selection: [] }), widget.highlight("first", null)]);
  assert.deepEqual(await both(), ["magenta", "green"]);
  await page.evaluate(() => widget.highlight("second", lower, "rgba(0, 0, 0, 0.25)"));
  const [veiled, bare, background] = await read(page, () => [pixel(125, 125), pixel(75, 75), pixel(5, 5)]);
  assertNear(veiled, [0, bare[1] * 0.75, 0, 255], 2);
  assert.deepEqual(background, [10, 20, 30, 255]);
});

pageTest("model, paint, hover and edges all survive being drawn in one frame", async (page) => {
  await page.evaluate(async () => {
    const small = { ...quad(), transform: placement([1.6, 0, 0], [0.3, 0.3, 1]) };
    await mount({ hoverColor: "blue", selectionColor: "red", edges: true, objects: [quad(), small] });
    widget.selection = [{ object: 0, triangles: [0] }];
  });
  await page.mouse.move(75, 75);
  await settled(page);
  await page.evaluate(() => Object.assign(widget, { camera: { position: [0, 0, 5.001] } }));
  assert.deepEqual(await colorsAt(page, [125, 125], [75, 75], [187, 107]), ["red", "blue", "green"]);
  const edgeDarkness = () => read(page, () => pixel(187, 107)[1] - pixel(180, 99)[1]);
  assert.ok((await edgeDarkness()) > 30);
  await page.evaluate(() => widget.configure({ edges: false }));
  assert.equal(await edgeDarkness(), 0);
});

pageTest("paint stays behind what hides it, and goes with a removed object", async (page) => {
  await page.evaluate(async () => {
    await mount({ objects: [quad(), { ...quad(1), transform: placement([1, 0, 0]) }] });
    widget.selection = [{ object: 0, triangles: [0, 1] }];
    widget.highlight(
      "kept",
      [
        { object: 0, triangles: [0] },
        { object: 1, triangles: [0] },
      ],
      "blue",
    );
  });
  assert.deepEqual(await colorsAt(page, [75, 100], [110, 70], [180, 130]), ["red", "green", "blue"]);
  await page.evaluate(() => scene.remove(0));
  assert.deepEqual([await colorsAt(page, [75, 100], [180, 130]), await selected(page)], [["clear", "blue"], []]);
});

pageTest("the picture follows colours, positions and visibility, and picks pass an unpickable object", async (page) => {
  await page.evaluate(() => {
    const colors = new Uint8Array([255, 0, 255, 255, 0, 255, 255, 0, 255, 255, 0, 255]);
    return mount({ tool: "none", objects: [quad(), { ...quad(1), colors, color: "white", pickable: false }] });
  });
  await page.mouse.click(125, 125);
  assert.deepEqual(
    [await read(page, () => events.pick[0].hit.object), await colorsAt(page, [75, 75])],
    [0, ["magenta"]],
  );
  await page.evaluate(() => {
    scene.update(1, { visible: false });
    scene.update(0, { color: "blue", positions: quad().positions.map((value, at) => value + (at % 3 ? 0 : 1)) });
  });
  assert.deepEqual(await colorsAt(page, [75, 75], [175, 75]), ["clear", "blue"]);
});

for (const projection of ["perspective", "orthographic"]) {
  pageTest(`${projection}: clip planes cut the picture and the picks at the same pixel`, async (page) => {
    const { differing, counts } = await page.evaluate(async (projection) => {
      const clip = [
        [-3, 0, -3, 3.6],
        [0, 2, 0, 1],
      ];
      const camera = { ...FRONT, projection, position: [0, 0, 6], fov: (Math.atan(2 / 6) * 360) / Math.PI };
      await mount({ camera, clip, tool: "box", objects: [quad(), { ...quad(1), color: "blue" }] });
      const [data, counts] = [picture(), { green: 0, blue: 0, clear: 0 }];
      let differing = 0;
      for (const line of [
        Array.from({ length: 200 }, (_, x) => [x, 90]),
        Array.from({ length: 200 }, (_, y) => [80, y]),
      ]) {
        for (const [x, y] of line) {
          const picked = ["green", "blue"][widget.pick({ clientX: x + 0.5, clientY: y + 0.5 })?.object] ?? "clear";
          counts[picked]++;
          differing += nameOf([...data.subarray((y * 200 + x) * 4).subarray(0, 4)]) !== picked;
        }
      }
      return { differing, counts };
    }, projection);
    assert.equal(differing, 0);
    assert.equal(counts.green, projection === "orthographic" ? 40 : 38);
    await drag(page, [
      [120, 60],
      [145, 120],
    ]);
    assert.deepEqual(await selected(page), ["0:0", "0:1"]);
  });
}

pageTest("nothing is drawn while idle, and a hover or a click does not draw the model again", async (page) => {
  await page.evaluate(async () => {
    window.draws = spyOnDraws();
    await mount({ objects: [sheet(20, 20, (x, y) => [x / 10 - 1, y / 10 - 1, 0])] });
  });
  const takeCounts = () =>
    read(page, () => draws.splice(0).flatMap(({ isSquare, count }) => (isSquare ? [] : [count])));
  assert.deepEqual(await takeCounts(), [2400]);
  await page.mouse.move(10, 10);
  const idle = await page.evaluate(async () => {
    await frames(3);
    const request = requestAnimationFrame;
    let requests = 0;
    window.requestAnimationFrame = (callback) => requests++ && request(callback);
    for (let left = 10; left > 0; left--) await new Promise(request);
    window.requestAnimationFrame = request;
    return [draws.length, requests];
  });
  assert.deepEqual(idle, [0, 0]);
  await page.mouse.move(126, 127);
  assert.deepEqual(await takeCounts(), [3]);
  await page.mouse.click(126, 127);
  assert.deepEqual(await takeCounts(), [3]);
});

pageTest("a thousand instances take one draw call", async (page) => {
  const draws = await page.evaluate(async () => {
    await mount({ objects: [{ ...quad(), visible: false }] });
    const draws = spyOnDraws();
    for (let place = 0; place < 1000; place++) {
      const at = [((place % 40) - 19.5) / 10, (Math.floor(place / 40) - 12.5) / 10, 0];
      scene.instance(0, { transform: placement(at, [0.05, 0.05, 1]), color: place % 2 ? "blue" : "yellow" });
    }
    await frames();
    return draws.filter(({ isSquare }) => !isSquare);
  });
  assert.deepEqual(draws, [{ isSquare: false, count: 6, instances: 1000 }]);
  await page.mouse.click(7, 162);
  assert.equal(await read(page, () => events.pick[0].hit.object), 2);
  assert.deepEqual(await colorsAt(page, [2, 162], [197, 42]), ["yellow", "blue"]);
});

pageTest("a triangle past index 2^24 is picked and painted, and its mesh is drawn in chunks", async (page) => {
  const last = 2 ** 24 + 1;
  const counts = await page.evaluate(async (last) => {
    const draws = spyOnDraws();
    // Software rendering takes long over 50M indices, even of no area. Those that are all zero draw nothing anyway.
    const { prototype } = WebGL2RenderingContext;
    const [draw, skipped] = [prototype.drawElementsInstanced, []];
    prototype.drawElementsInstanced = function (mode, count, type, offset, instances) {
      const zeros = count > 3 ? Math.min(count, (last - 1) * 3 - offset / 4) : 0;
      skipped.push(zeros);
      draw.call(this, mode, count - zeros, type, offset + zeros * 4, instances);
    };
    const indices = new Uint32Array((last + 1) * 3);
    indices.set([0, 2, 3, 0, 1, 2], (last - 1) * 3);
    await mount({ objects: [{ positions: quad().positions, indices }] });
    await until(() => skipped.length > 0);
    return draws.filter(({ isSquare }) => !isSquare).map(({ count }, place) => count + skipped[place]);
  }, last);
  assert.equal(
    counts.reduce((sum, count) => sum + count),
    (last + 1) * 3,
  );
  assert.ok(counts.every((count) => count <= 30e6 && count % 3 === 0));
  await page.mouse.click(125, 125);
  assert.deepEqual([await takePicks(page), await selected(page)], [[last], [`0:${last}`]]);
  assert.deepEqual(await colorsAt(page, [140, 110], [75, 75]), ["red", "green"]);
});

for (const projection of ["perspective", "orthographic"]) {
  pageTest(`a close-up is the same after any way there, ${projection}`, async (page) => {
    const { changed, covered } = await page.evaluate(async (projection) => {
      const [x, y, z] = [500_000, 5_000_000, 100];
      const pointAt = (column, row) => [x + column / 100, y + row / 100, z + ((column * row) % 3) / 300];
      const cameraAt = ([across, up, back], shift = 0) => ({
        projection,
        target: [x + 0.04, y + 0.04 + shift, z],
        position: [x + across, y + up + shift, z + back],
      });
      const ways = [
        [],
        [cameraAt([0.1, 0.1, -0.1])],
        [cameraAt([0.01, -0.04, 0.1], 3000)],
        [7000, 700, 70, 7, 0.7].map((away) => cameraAt([away, -away, away])),
      ];
      const pictures = [];
      for (const way of ways) {
        const cameras = [...way, cameraAt([0.01, -0.04, 0.1])];
        await mount({ camera: cameras[0], edges: true, objects: [sheet(8, 8, pointAt, { Type: Float64Array })] });
        for (const camera of cameras) {
          widget.camera = camera;
          await frames();
        }
        pictures.push(picture());
      }
      const [first] = pictures;
      const changed = pictures.map((data) => data.filter((value, at) => Math.abs(value - first[at]) > 2).length);
      return { changed, covered: first.filter((value, at) => at % 4 === 3 && value).length };
    }, projection);
    assert.ok(covered > 10_000 && Math.max(...changed) < 20, `${changed} of ${covered}`);
  });
}

pageTest("a centimetre grid in doubles looks the same far from the origin as at it", async (page) => {
  const worst = await page.evaluate(async () => {
    const film = async ([x, y, z]) => {
      const pointAt = (column, row) => [x + column / 100, y + row / 100, z + ((column * row) % 3) / 300];
      await mount({ objects: [sheet(8, 8, pointAt, { Type: Float64Array })] });
      const pictures = [];
      for (let step = 0; step < 6; step++) {
        const shift = 0.04 + step * 0.0013;
        widget.camera = {
          projection: "perspective",
          target: [x + shift, y + 0.04, z],
          position: [x + 0.01, y - shift, z + 0.1],
        };
        await frames();
        pictures.push(picture());
      }
      return pictures;
    };
    const [near, far] = [await film([0, 0, 0]), await film([500_000, 5_000_000, 100])];
    const changed = near.map((data, step) => data.filter((value, at) => Math.abs(value - far[step][at]) > 2).length);
    return { changed: Math.max(...changed), covered: far[0].filter((value, at) => at % 4 === 3 && value).length };
  });
  assert.ok(worst.covered > 10_000 && worst.changed < 20, JSON.stringify(worst));
});

pageTest("a model looks the same at any scale", async (page) => {
  const changed = await page.evaluate(async () => {
    const pictures = [];
    for (const scale of [1, 2 ** -40, 2 ** 40]) {
      const objects = [{ ...cube(), positions: cube().positions.map((value) => value * scale) }];
      await mount({ objects, camera: { position: [3 * scale, 2 * scale, 5 * scale] } });
      pictures.push(picture());
    }
    const differing = pictures.map((data) => data.filter((value, at) => Math.abs(value - pictures[0][at]) > 2).length);
    return [colorAt(100, 100), ...differing];
  });
  assert.deepEqual(changed, ["green", 0, 0, 0]);
});

pageTest("triangles with a NaN or infinite corner are not drawn, painted or framed", async (page) => {
  const results = await page.evaluate(async () => {
    await mount({ camera: null, edges: true });
    const [clean, results] = [String(picture()), []];
    for (const bad of [Number.NaN, Number.POSITIVE_INFINITY]) {
      const corners = [-9, -9, 1, 9, -9, 1, 0, bad, 1];
      const indexed = { positions: [...quad().positions, ...corners], indices: [4, 5, 6, ...quad().indices] };
      for (const mesh of [indexed, { positions: [...corners, ...unwelded(quad()).positions] }]) {
        widget.dispose();
        await mount({ camera: null, edges: true, objects: [mesh] });
        widget.selection = [{ object: 0, triangles: [0] }];
        await frames();
        results.push(String(picture()) === clean);
      }
    }
    return results;
  });
  assert.deepEqual(results, [true, true, true, true]);
});

pageTest("the three faces of a cube's corner differ in light, and none is dark", async (page) => {
  const shades = await page.evaluate(async () => {
    await mount({ objects: [cube()], camera: { position: [4, 3, 4] } });
    const places = [
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ].map((middle) => widget.locate(middle));
    return places.map(({ x, y }) => pixel(x, y)[1]).sort((a, b) => a - b);
  });
  assert.ok(shades[0] > 150 && shades[1] - shades[0] > 15 && shades[2] - shades[1] > 15, String(shades));
});

pageTest("every edge of a slanted surface shows", async (page) => {
  const faintest = await page.evaluate(async () => {
    await mount({
      edges: true,
      objects: [sheet(4, 4, (x, y) => [x / 2 - 1, y / 2 - 1, 0])],
      camera: { position: [2, -2, 3] },
    });
    const { positions, indices } = scene.geometry(0);
    const [data, plain] = [picture(), Math.max(...picture().filter((_, at) => at % 4 === 1))];
    const darkness = Array.from(indices, (vertex, at) => {
      const next = indices[at % 3 === 2 ? at - 2 : at + 1];
      const { x, y } = widget.locate(
        [0, 1, 2].map((axis) => (positions[vertex * 3 + axis] + positions[next * 3 + axis]) / 2),
      );
      return plain - data[(Math.floor(y) * 200 + Math.floor(x)) * 4 + 1];
    });
    return Math.min(...darkness);
  });
  assert.ok(faintest > 15, `${faintest}`);
});

for (const targetDistance of [3, 0.3]) {
  pageTest(
    `of two plates 5 mm apart at 30 m the near one is drawn, with the target at ${targetDistance} m`,
    async (page) => {
      const wrong = await page.evaluate(async (targetDistance) => {
        const plate = (z, color) => ({
          ...quad(),
          color,
          transform: [5, 0, 1, 0, 0, 5, 0.5, 0, 0, 0, 1, 0, 0, 0, z, 1],
        });
        const floor = { positions: [-40, -6, 40, 40, -6, 40, 0, -6, -60], color: "yellow" };
        const camera = { position: [0, 0, 0], target: [0, 0, -targetDistance], fov: 40 };
        await mount({ camera, objects: [plate(-30.005, "red"), plate(-30, "lime"), floor] });
        const data = picture();
        const wrong = Array.from(
          { length: 60 * 60 },
          (_, at) => (70 + Math.floor(at / 60)) * 200 + 70 + (at % 60),
        ).filter((at) => nameOf([...data.subarray(at * 4, at * 4 + 4)]) !== "green");
        return [wrong.length, widget.pick({ clientX: 100, clientY: 100 }).object, colorAt(100, 198)];
      }, targetDistance);
      assert.deepEqual(wrong, [0, 1, "yellow"]);
    },
  );
}

pageTest("a clipped ball leaves no pixel beyond the cut", async (page) => {
  const [strays, kept] = await page.evaluate(async () => {
    const around = (u, v) =>
      [Math.cos(u) * Math.sin(v), Math.cos(v), Math.sin(u) * Math.sin(v)].map((value) => value * 1.8);
    // What is kept lies behind z = -0.9, and so within 1.56 of the axis. The whole ball's rim is at 1.8.
    await mount({
      objects: [sheet(256, 128, (x, y) => around((x * Math.PI) / 128, (y * Math.PI) / 128))],
      clip: [[0, 0, -1, -0.9]],
    });
    const covered = [...picture()].flatMap((value, at) =>
      at % 4 === 3 && value ? [Math.hypot(((at >> 2) % 200) - 99.5, Math.floor(at / 800) - 99.5)] : [],
    );
    return [covered.filter((radius) => radius > 80).length, covered.length];
  });
  assert.ok(strays === 0 && kept > 18_000, `${strays} strays, ${kept} kept`);
});
