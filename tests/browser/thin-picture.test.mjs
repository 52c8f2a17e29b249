// Points and lines in the widget's picture and paint.

import assert from "node:assert/strict";
import { colorsAt, pageTest, read } from "../support/browser.mjs";

/**
 * Mounts triangles, lines, points and an instance of those, about `origin`. Each element has one of three colours by its
 * number. `compare` adds to `results` how the picture agrees with the picks.
 */
const mountMixed = (page, origin = [0, 0, 0]) =>
  page.evaluate(async (origin) => {
    const { comparePicksAtCentres } = await import("/tests/support/browser-ids.mjs");
    const moved = (values) => Float64Array.from(values, (value, at) => value + origin[at % 3]);
    const [camera, side] = [{ position: [...moved([1, 2, 5])], target: origin }, 140 / devicePixelRatio];
    await mount({ objects: [], style: `width:${side + 20}px;height:${side}px`, camera });
    const random = seeded(7);
    const scatter = (count, size) => moved(Array.from({ length: count * 3 }, () => (random() - 0.5) * size));
    const colors = (count) =>
      Uint8Array.from({ length: count * 3 }, (_, at) => (at % 3 === Math.floor(at / 3) % 3) * 255);
    const [points, lines] = [scatter(300, 5), scatter(40, 9)];
    points[4] = lines[7] = Number.NaN;
    scene.add({ primitive: "points", positions: points, colors: colors(300), size: 7 / devicePixelRatio });
    scene.add({ positions: scatter(12, 4), triangleColors: colors(4) });
    scene.add({ primitive: "lines", positions: lines, triangleColors: colors(20), size: 6 / devicePixelRatio });
    scene.update(scene.instance(0, { transform: placement([0.2, 0.1, 0.3]) }), { size: 0.1 });
    const results = {};
    const ownColor = (hit) => ["red", "green", "blue"][hit.triangle % 3];
    const compare = async (name, colorOf = ownColor, filter = {}) => {
      await idle();
      results[name] = comparePicksAtCentres(widget, colorOf, filter);
    };
    Object.assign(window, { results, compare, ownColor, scatter, colors });
  }, origin);

async function assertAgreement(page) {
  for (const [name, counts] of Object.entries(await page.evaluate(() => results))) {
    const { points, lines, triangles, wrong } = counts;
    assert.ok(wrong === 0 && Math.min(points, lines, triangles) > 40, `${name}: ${JSON.stringify(counts)}`);
  }
}

for (const [name, origin, options] of [
  ["near the origin", [0, 0, 0], {}],
  ["far from the origin, at density 2", [637_000, 4_851_000, 400], { deviceScaleFactor: 2 }],
]) {
  pageTest(`each pixel shows the triangle, line or point that is picked there: ${name}`, options, async (page) => {
    await mountMixed(page, origin);
    await page.evaluate(async ([x]) => {
      await compare("plain");
      const cut = { clip: [[-1, 0, 0, x + 0.8]], cap: true };
      widget.configure(cut);
      await compare("clipped", ownColor, cut);
      widget.configure({ clip: [] });
      widget.camera = { projection: "orthographic" };
      scene.update(0, { positions: scatter(300, 4) });
      scene.update(2, { positions: scatter(40, 7) });
      await compare("moved, in a parallel view");

      scene.labels.define(1, { color: "yellow" });
      scene.labels.define(2, { visible: false });
      for (const { id, triangles } of scene.objects().slice(0, 3)) {
        scene.labels.setArray(
          id,
          Array.from({ length: triangles }, (_, at) => [0, 0, 1, 2][at % 4]),
        );
      }
      const labelled = (hit) => (scene.labels.at(hit) ? "yellow" : ownColor(hit));
      await compare("labelled", labelled);
      await loseAndRestoreContext();
      await compare("labelled and restored", labelled);

      const odd = (count) => [...Array(count).keys()].filter((at) => at % 2);
      const set = scene.objects().map(({ id, triangles }) => ({ object: id, triangles: odd(triangles) }));
      // Where red and blue share a pixel, magenta paint would be like them, and get a rim.
      scene.labels.define(0, { color: "lime" });
      widget.highlight("odd", set, "magenta");
      const painted = (hit) => (hit.triangle % 2 ? "magenta" : scene.labels.at(hit) ? "yellow" : "green");
      await compare("painted", painted);

      await loseAndRestoreContext();
      await compare("restored", painted);
    }, origin);
    await assertAgreement(page);
  });
}

pageTest("points that are larger than the GPU's sprites are drawn all the same", async (page) => {
  await page.evaluate(() => {
    const { getParameter } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.getParameter = function (name) {
      return name === this.ALIASED_POINT_SIZE_RANGE ? Float32Array.of(1, 1) : getParameter.call(this, name);
    };
    window.calls = spyOnGl("drawArraysInstanced");
  });
  await mountMixed(page);
  await page.evaluate(() => compare("as capsules"));
  await assertAgreement(page);
  assert.ok(await page.evaluate(() => calls.every(([mode]) => mode !== WebGL2RenderingContext.POINTS)));
});

pageTest("linked points and lines are cut by their materials' planes, by either rule", async (page) => {
  await mountMixed(page);
  await page.evaluate(async () => {
    const [THREE, { link }] = await Promise.all([import("three"), import("/dist/three.js")]);
    const clippingPlanes = [
      new THREE.Plane(new THREE.Vector3(1, 0, 0), -0.4),
      new THREE.Plane(new THREE.Vector3(0, 1, 0), -0.2),
    ];
    const material = new THREE.PointsMaterial({ clippingPlanes });
    const geometry = (count) =>
      new THREE.BufferGeometry().setAttribute("position", new THREE.Float32BufferAttribute(scatter(count, 5), 3));
    const world = new THREE.Scene().add(
      new THREE.Points(geometry(900), material),
      new THREE.LineSegments(geometry(60), material),
      new THREE.Mesh(geometry(9)),
    );
    const camera = widget.camera;
    for (const clipIntersection of [false, true]) {
      Object.assign(material, { clipIntersection, size: 5, sizeAttenuation: false });
      const { scene } = await link(world, { primitives: "all" });
      await mount({ scene, objects: [], camera, style: "width:160px;height:140px" });
      for (const { id } of scene.objects()) scene.update(id, { color: "red", size: 5 });
      await compare(`clipIntersection: ${clipIntersection}`, () => "red");
    }
  });
  await assertAgreement(page);
});

const DOTS = { primitive: "points", positions: [-1, 0, 0, 0, 0, 0, 1.5, 0, -1, 0.5, 0.5, -1], size: 12 };
const DASH = { primitive: "lines", positions: [-1.5, 0, 0, -0.5, 0, 0], size: 6 };
const mountOnQuad = (page, options) =>
  page.evaluate(
    async ([dots, dash, options]) => {
      const typed = (mesh, color) => ({ ...mesh, positions: Float32Array.from(mesh.positions), color });
      await mount({ objects: [quad(), typed(dash, "yellow"), typed(dots, "blue")], ...options });
    },
    [DOTS, DASH, options],
  );

pageTest("what lies in a surface shows on it, the lower object first, with any edges", async (page) => {
  await mountOnQuad(page);
  for (const edges of [false, true, "creases", "faces"]) {
    await page.evaluate((edges) => widget.configure({ edges }), edges);
    await page.evaluate(() => idle());
    assert.deepEqual(await colorsAt(page, [53, 100], [53, 104], [104, 100], [125, 69]), [
      "yellow",
      "blue",
      "blue",
      "green",
    ]);
  }
});

pageTest("a point takes the hover tint, shows through with xray, and follows its colours and opacity", async (page) => {
  await mountOnQuad(page, { hoverColor: "cyan", selectionColor: "red" });
  await page.mouse.move(175, 100);
  assert.deepEqual(await colorsAt(page, [175, 100], [104, 100]), ["cyan", "blue"]);
  await page.mouse.move(199, 199);
  await page.evaluate(() => Object.assign(widget, { selection: [{ object: 2, triangles: [3] }] }));
  const [hidden] = await read(page, () => pixel(127, 77));
  await page.evaluate(() => widget.configure({ xray: true }));
  assert.ok((await read(page, () => pixel(127, 77)))[0] > hidden + 50);

  await page.evaluate(() => scene.update(2, { colors: new Uint8Array(12).fill(200), color: "white" }));
  assert.deepEqual(await read(page, () => pixel(175, 100)), [200, 200, 200, 255]);
  await page.evaluate(() => scene.update(2, { colors: new Uint8Array(12).fill(255), opacity: 0.6 }));
  assert.deepEqual(await read(page, () => pixel(175, 100)), [255, 255, 255, 153]);
});

pageTest("points and lines from a file have their material's colour, unlit", async (page) => {
  const shown = await page.evaluate(async () => {
    const { gltfOf, show } = await import("/tests/support/browser-looks.mjs");
    await mount({ objects: [] });
    const material = (...color) => ({ pbrMetallicRoughness: { baseColorFactor: [...color, 1] } });
    const parts = [
      { positions: [-1, 1, 0], material: material(1, 0.216, 0) },
      { positions: [0, 0, 0, 1, 0, 0], material: material(0, 1, 0.216) },
    ];
    const file = JSON.parse(await gltfOf(parts).text());
    for (const mode of [0, 1]) file.meshes[mode].primitives[0].mode = mode;
    await show(new Blob([JSON.stringify(file)]));
    return [pixel(50, 50), pixel(125, 100)];
  });
  assert.deepEqual(shown, [
    [255, 128, 0, 255],
    [0, 255, 128, 255],
  ]);
});

pageTest("over a host, only the paint of points is drawn, and only where they are in front", async (page) => {
  const colors = await page.evaluate(
    async (dots) => {
      await overRaw();
      const object = scene.add({ ...dots, positions: Float32Array.from(dots.positions) });
      widget.selection = [{ object, triangles: [1, 3] }];
      await idle();
      return [
        [100, 100],
        [50, 100],
        [121, 79],
      ].map(([x, y]) => colorAt(x, y, overlay()));
    },
    { ...DOTS, positions: DOTS.positions.with(5, 0.1) },
  );
  assert.deepEqual(colors, ["red", "clear", "clear"]);
});

pageTest("a cloud without colours is darker where it is steep, and a mesh beside it is as it was", async (page) => {
  const { flat, steep, before, after, programs } = await page.evaluate(async () => {
    const links = spyOnGl("linkProgram");
    await mount({ objects: [{ ...quad(), transform: placement([0, 2, 0]) }] });
    const [before, plainPrograms] = [pixel(100, 40), links.length];
    const { positions } = sheet(100, 50, (x, y) => [x / 25 - 2, y / 25 - 1, Math.max(x / 25 - 2, 0) * 1.5]);
    scene.add({ primitive: "points", positions, size: 4 });
    await idle();
    const programs = [plainPrograms, links.length];
    return { flat: pixel(50, 100), steep: pixel(150, 100), before, after: pixel(100, 40), programs };
  });
  assert.deepEqual([flat, after, programs], [[0xb9, 0xc2, 0xcf, 255], before, [3, 5]]);
  assert.ok(steep[0] < flat[0] * 0.9, `${steep}`);
});

pageTest("a huge cloud and its selection are sampled while the camera moves, and whole at rest", async (page) => {
  const COUNT = 3_150_000;
  const { bytes, moving, resting, colors } = await page.evaluate(async (count) => {
    await mount({ objects: [], selectionColor: "red" });
    // Only the last two are in view. The long calls before theirs are counted but not made, to spare a software GPU.
    const { drawArraysInstanced } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.drawArraysInstanced = function (...args) {
      if (args[2] < 500_000) drawArraysInstanced.apply(this, args);
    };
    const positions = Float32Array.from({ length: count * 3 }, (_, at) => 10 + ((at * 0.618) % 7));
    positions.set([-1, 0, 0, 1, 0, 0], count * 3 - 6);
    const [uploaded, draws] = [spyOnUploads(), spyOnDraws()];
    scene.add({ primitive: "points", positions, colors: new Uint8Array(count * 3), size: 9 });
    await idle();
    const bytes = uploaded() / count;
    const drawn = () => draws.splice(0).reduce((sum, draw) => sum + (draw.isSquare ? 0 : draw.count), 0);
    const shown = () => [colorAt(50, 100), colorAt(150, 100)];
    drawn();
    widget.selection = [{ object: 0 }];
    widget.camera = { position: [0, 0.01, 5] };
    await frames();
    const [moving, sampled] = [drawn(), shown()];
    await idle();
    return { bytes, moving, resting: drawn(), colors: [sampled, shown()] };
  }, COUNT);
  assert.ok(bytes >= 16 && bytes < 16.1, `${bytes}`);
  assert.deepEqual([moving, resting], [COUNT, 2 * COUNT]);
  assert.deepEqual(colors, [
    ["red", "clear"],
    ["red", "red"],
  ]);
});
