// Pick equals picture: at every pixel, the GPU and `pick` name the same triangle.

import assert from "node:assert/strict";
import { needsData } from "../../scripts/lib/data.mjs";
import { mountForLooks, pageTest } from "../support/browser.mjs";

const SCENES = {
  "the bunny": () => scene.load("/models/bench/stanford-bunny.ply"),
  "a knot": () => scene.add(knot(3000)),
  "instances and mirrors that cut through each other": () => {
    const first = scene.add(knot(600));
    scene.instance(first, { transform: placement([1, 0.5, 0], [-1, 1, 1]) });
    scene.instance(first, { transform: [0, 0.6, 0.2, 0, 1.1, 0, 0.3, 0, 0.2, 0, 2, 0, -1, -1, 0.5, 1] });
  },
  "doubles far from the origin": () => {
    const { positions, indices } = knot(1500);
    const far = Float64Array.from(positions, (value, at) => value / 100 + [500_000, 5_000_000, 100][at % 3]);
    scene.instance(scene.add({ positions: far, indices }), { transform: placement([1_000_000.03, 0, 0], [-1, 1, 1]) });
  },
};

async function show(page, fill, projection) {
  await page.evaluate(async (projection) => {
    Object.assign(window, await import("/tests/support/browser-ids.mjs"));
    await mount({ objects: [], style: "width:241px;height:180px", camera: { position: [1, 2, 6], projection } });
  }, projection);
  const result = await page.evaluate(fill);
  await page.evaluate(() => widget.fit());
  return result;
}

for (const [name, fill] of Object.entries(SCENES)) {
  for (const projection of ["perspective", "orthographic"]) {
    const isBunny = name === "the bunny";
    pageTest(`${name}, ${projection}`, isBunny ? needsData : {}, async (page, context) => {
      await show(page, fill, projection);
      const { covered, onEdge, tied, unexplained, step } = await page.evaluate(() => comparePicksWithIds(widget));
      context.diagnostic(
        `of ${covered} pixels, ${onEdge} differ within ${step} px of an edge and ${tied} in a depth tie`,
      );
      assert.equal(unexplained, 0);
      assert.ok(covered > 4000);
      // Hardly any of the bunny's triangles holds a whole pixel.
      if (isBunny) return;
      const { painted, wrong } = await page.evaluate(() => comparePicksWithPaint(widget));
      assert.equal(wrong, 0);
      assert.ok(painted > 500, `${painted} painted pixels`);
    });
  }
}

pageTest("the comparison notices picks that are a quarter of a pixel off", async (page) => {
  await show(page, SCENES["a knot"], "perspective");
  assert.ok((await page.evaluate(() => comparePicksWithIds(widget, 0.25))).unexplained > 100);
});

/** Each sets the scene and returns the planes. Objects are named for their colours as `nameOf` is. */
const SECTIONS = {
  "mirrored instances that overlap, one of them inside out, and an open mesh": () => {
    const first = scene.add({ ...knot(600), color: "red" });
    scene.instance(first, { color: "blue", transform: placement([0.4, 0.3, 0], [-1, 1, 1]) });
    const { positions, indices } = cube();
    scene.add({ positions, indices: indices.toReversed(), color: "yellow", transform: placement([2, 0, 0]) });
    scene.add({ positions, indices: indices.slice(3), color: "cyan", transform: placement([-2, -1, 0]) });
    return [[0.1, 0.05, -1, 0.1]];
  },
  "three planes through objects that touch, one with colours and a triangle turned over": () => {
    const turned = cube();
    turned.indices.subarray(6, 9).reverse();
    scene.add({ ...cube(), color: "red", transform: placement([-1, 0, 0]) });
    scene.add({ ...turned, triangleColors: new Uint8Array(36), color: "blue", transform: placement([1, 0, 0]) });
    scene.add({ ...cube(), color: "yellow", transform: placement([0, -2, 0], [2, 1, 1]) });
    return [
      [0, 0, -1, 0.5],
      [0, -2, -2, 2],
      [-1, 0, -1, 1.5],
    ];
  },
  "a large mesh among many instances, far from the origin": () => {
    const far = [500_000, 5_000_000, 100];
    const { positions, indices } = knot(40_000);
    scene.add({ positions: Float64Array.from(positions, (value, at) => value + far[at % 3]), indices, color: "red" });
    const first = scene.add({ ...cube(), visible: false });
    for (let at = 0; at < 49; at++) {
      const transform = placement([far[0] + (at % 7) - 3, far[1] + Math.floor(at / 7) - 3, far[2]], [0.55, -0.3, 0.5]);
      scene.instance(first, { color: at % 2 ? "blue" : "yellow", transform });
    }
    return [[0, 0, -1, far[2] + 0.2]];
  },
};

async function compareCaps(page, clip, options) {
  return page.evaluate(
    async ([clip, options]) => {
      widget.configure({ clip, cap: true });
      return (await import("/tests/support/browser-caps.mjs")).comparePicksWithCaps(widget, options);
    },
    [clip, options],
  );
}

for (const [name, fill] of Object.entries(SECTIONS)) {
  for (const projection of ["perspective", "orthographic"]) {
    pageTest(`caps of ${name}, ${projection}`, async (page, context) => {
      const counts = await compareCaps(page, await show(page, fill, projection));
      context.diagnostic(JSON.stringify(counts));
      assert.equal(counts.wrong, 0);
      for (const color of ["red", "blue", "yellow", "grey"]) assert.ok(counts[color] > 100, color);
      assert.equal(counts.cyan, undefined);
    });
  }
}

pageTest("a cap stays before a camera that is inside the part that is cut away", async (page) => {
  await show(page, () => scene.add({ ...cube(), color: "red" }), "perspective");
  await page.evaluate(() => {
    widget.camera = { position: [0.1, 0.1, 0.9], target: [0, 0, 0] };
  });
  assert.deepEqual(await compareCaps(page, [[0, 0, -1, 0.8]]), { wrong: 0, red: 241 * 180 });
});

pageTest("caps that reach behind a camera just above them", async (page) => {
  const clip = await show(page, Object.values(SECTIONS)[0], "perspective");
  await page.evaluate(() => {
    widget.camera = { position: [2, 0.3, 0.5], target: [0, 0, 0], up: [0, 0, 1] };
  });
  const { wrong, red, blue } = await compareCaps(page, clip);
  assert.deepEqual([wrong, red > 100, blue > 100], [0, true, true]);
});

pageTest("the comparison notices picks that know no caps", async (page) => {
  const clip = await show(page, Object.values(SECTIONS)[1], "perspective");
  assert.ok((await compareCaps(page, clip, { cap: false })).wrong > 1000);
});

/** Each sets the scene and returns the colour of each object. */
const LOOKS = {
  "masks with samplers, a transform and vertex alpha": async () => {
    const masked = (index, extensions) =>
      unlit({ baseColorTexture: { index, extensions } }, { alphaMode: "MASK", alphaCutoff: 0.3 + index * 0.4 });
    const transform = { KHR_texture_transform: { rotation: 0.4, offset: [0.2, -0.3], scale: [1.5, -1] } };
    const rgba = [0, 1, 0.2, 1].flatMap((alpha) => [1, 1, 0, alpha]);
    const parts = [
      { ...mapped(quad(0.5), 2), material: masked(0, transform) },
      { ...mapped(quad(), 2), material: masked(1) },
      { ...quad(-0.5), rgba, material: unlit({}, { alphaMode: "MASK" }) },
    ];
    const faint = (color) => imageOf(8, 8, (x, y) => [...color.slice(0, 3), x < 4 === y < 4 ? 255 : 10]);
    await scene.load(gltfOf(parts, [faint(RED), faint(BLUE)], [{ wrapS: 33648, wrapT: 33071 }, { magFilter: 9728 }]));
    return ["red", "blue", "yellow"];
  },
  "an OBJ whose materials alternate, one with an alpha map, and its mirrored instance": async () => {
    const strip = (x) => `v ${x - 2} -1 0\nv ${x - 2} 1 0\nvt ${x} 0\nvt ${x} 2\n`;
    const face = (x) =>
      `usemtl ${"ab"[x % 2]}\nf ${[1, 3, 4, 2].map((at) => `${2 * x + at}/${2 * x + at}`).join(" ")}\n`;
    const text = `mtllib m.mtl\n${[0, 1, 2, 3, 4].map(strip).join("")}${[0, 1, 2, 3].map(face).join("")}`;
    const library = "newmtl a\nKd 1 1 1\nmap_d holes.png\nnewmtl b\nKd 1 1 1\n";
    const mask = imageOf(256, 256, (x, y) => (x < 128 === y < 128 ? WHITE : BLACK));
    const files = { "m.mtl": new Blob([library]), "holes.png": await pngOf(mask) };
    const [first] = await scene.load(new Blob([text]), { format: "obj", files });
    scene.update(first, { color: "red" });
    scene.instance(first, { color: "blue", transform: placement([0.3, 2.5, 0], [-1, 1, 1]) });
    return ["red", "blue"];
  },
  "single-sided objects, pooled, large and mirrored": () => {
    scene.add({ ...cube(), side: "back", color: "red", transform: placement([0, 0, 0], [3, 2, 3]) });
    scene.instance(0, { side: "front", color: "blue", transform: placement([-1.5, 0, 0], [-0.7, 0.7, 0.7]) });
    const bent = sheet(200, 90, (x, y) => [1 + Math.sin(x / 32), y / 30 - 1.5 + x / 200, Math.cos(x / 32)]);
    scene.add({ ...bent, side: "front", color: "yellow" });
    scene.instance(2, { side: "back", color: "cyan", transform: placement([0, 0, -1.5], [1, -1, 1]) });
    return ["red", "blue", "yellow", "cyan"];
  },
};

for (const [name, fill] of Object.entries(LOOKS)) {
  pageTest(`${name}, from both sides and painted`, async (page) => {
    await mountForLooks(page, { style: "width:201px;height:150px" });
    const colors = await page.evaluate(fill);
    for (const [projection, direction] of [
      ["perspective", [1, 2, 6]],
      ["orthographic", [-2, 1, -5]],
    ]) {
      const [bare, painted, blind] = await page.evaluate(
        async ([colors, projection, direction]) => {
          widget.camera = { projection };
          widget.fit(undefined, { direction });
          const bare = await comparePicksWithPicture(({ object }) => colors[object], { cutouts: true });
          const blind = await comparePicksWithPicture(({ object }) => colors[object], { side: "front" });
          widget.highlight("first", [{ object: 0 }], "lime");
          // Over textures, the lines round paint take two pixels.
          const painted = await comparePicksWithPicture(({ object }) => (object === 0 ? "green" : colors[object]), {
            cutouts: true,
            margin: 2,
          });
          widget.highlight("first", null);
          return [bare, painted, blind];
        },
        [colors, projection, direction],
      );
      // The tip of a silhouette can reach into a pixel between its corners.
      assert.ok(bare.wrong.length + painted.wrong.length <= 2, [...bare.wrong, ...painted.wrong].join("; "));
      for (const color of colors) assert.ok(bare[color] > 20, `${color} in ${JSON.stringify(bare)}`);
      assert.ok(blind.wrong.length > 100, "the comparison notices picks of other surfaces");
      assert.ok(painted.green > 20);
    }
  });
}

pageTest("each side of a wall of two single-sided materials shows and picks its own", needsData, async (page) => {
  await mountForLooks(page);
  const found = await page.evaluate(async () => {
    await show("/cases/gltf-two-sided-wall.gltf", { sides: "file" });
    const found = [];
    for (const z of [1, -1]) {
      widget.fit(undefined, { direction: [0, 0, z] });
      await frames();
      found.push(colorAt(90, 105), scene.object(widget.pick({ clientX: 90, clientY: 105 }).object).name);
    }
    return found;
  });
  assert.deepEqual(found, ["red", "front-red", "green", "back-green"]);
});
